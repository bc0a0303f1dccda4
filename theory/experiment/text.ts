import { isScalar, LineCounter, parseDocument, visit } from "yaml";
import { InputError } from "../../lib/errors.js";

/** Reads YAML or JSON. `source` names the file or flag in messages. */
export function readExperimentText(saved: string, source: string): unknown {
  const text = saved.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false, logLevel: "error" });
  const fail = (offset: number, reason: string): never => {
    const { line, col } = lineCounter.linePos(offset);
    throw new InputError(`${source}, line ${line}, column ${col}: ${reason}.`);
  };
  for (const { pos, message } of document.errors) fail(pos[0], message);
  visit(document, {
    Map(_key, map) {
      const seen = new Set<unknown>();
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) fail(key.range?.[0] ?? 0, `${key.value} is a duplicate key`);
        seen.add(key.value);
      }
    },
    Pair(_key, { key, value }) {
      // In [0,5, 1,5] the commas without a space are decimal commas, but YAML would read four numbers.
      const [start, end] = (value as { range?: number[] } | null)?.range ?? [0, 0];
      const list = text.slice(start, end);
      if (/^\[[^.[]*\]\s*$/.test(list) && /\d,\d/.test(list) && /\d[,;] /.test(list)) {
        fail(start, `${key} seems to have decimal commas; use points, or a space after every comma`);
      }
    },
  });
  try {
    return document.toJS() ?? {};
  } catch (error) {
    return fail(0, (error as Error).message);
  }
}
