import { isScalar, LineCounter, parseDocument, visit } from "yaml";
import { InputError } from "../../lib/errors.js";

const KEY_AND_VALUE = 'write "key: value", with a colon and a space';

/** Lines that people write, for which the parser's own message would not name the cause. */
const CAUSES: [line: RegExp, cause: string][] = [
  [/^(Note:|Wrote) /, "this message was saved along with the result; delete its line, and save without 2>&1"],
  [/^ *[\w-]+(:\S| *=)/, KEY_AND_VALUE],
  [/: +[|>*]\S/, "put a formula that starts with |, > or * in quotes"],
  [/^---/, "a second experiment starts here, and a file holds one"],
];

/** `//` on a line of its own, or after a number or JSON's punctuation. In a formula it is no comment. */
const SLASH_COMMENT = /(^|[,{["]|: +[-+.\de]+) *\/\//gm;

/** Text from a word processor or a web page, with plain characters, comments and line ends. */
const plain = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[\u00AD\u200B\u200E\u200F\u2060\uFEFF]/g, "")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(SLASH_COMMENT, "$1 #")
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'");

/** The text without a Markdown fence around it. The lines keep their numbers. */
function unfenced(text: string, source: string): string {
  const [before, inside, after, ...more] = text.split(/^ *(?:```|~~~).*$/m);
  if (inside === undefined) return text;
  const isBlank = (part = ""): boolean => /^\s*$/.test(part.replace(/^ *#.*$/gm, ""));
  if (more.length || [before, inside, after].filter((part) => !isBlank(part)).length > 1) {
    const line = before.split("\n").length;
    throw new InputError(
      `${source}, line ${line}: has a Markdown fence, with text on both sides. Keep only the experiment.`,
    );
  }
  return before + inside + (after ?? "");
}

/** Reads YAML or JSON. `source` names the file or flag in messages. */
export function readExperimentText(saved: string, source: string): unknown {
  const text = unfenced(plain(saved), source);
  const lineCounter = new LineCounter();
  // The core schema holds also under a %YAML 1.1 header, by which 2:4 would be 124 and the key N would be false.
  const document = parseDocument(text, {
    schema: "core",
    lineCounter,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const fail = (offset: number, reason: string): never => {
    const { line, col } = lineCounter.linePos(offset);
    throw new InputError(`${source}, line ${line}, column ${col}: ${reason}.`);
  };
  for (const { pos, message } of document.errors) {
    const line = text.split("\n")[lineCounter.linePos(pos[0]).line - 1] ?? "";
    const isUnclosed = pos[0] >= text.trimEnd().length && /must .* end with a [}\]]|Missing closing/.test(message);
    if (isUnclosed) fail(pos[0], "the text ends inside a bracket or a quote; is it cut short?");
    fail(pos[0], CAUSES.find(([pattern]) => pattern.test(line))?.[1] ?? message);
  }
  visit(document, {
    Alias(_key, alias, path) {
      const target = alias.resolve(document);
      if (target && path.includes(target)) fail(alias.range?.[0] ?? 0, `*${alias.source} stands inside its own value`);
    },
    Map(_key, map) {
      const seen = new Set<unknown>();
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        // In {R:0.1, S=0} YAML sees two keys without values.
        if (key.type === "PLAIN" && /[:=]/.test(String(key.value))) fail(key.range?.[0] ?? 0, KEY_AND_VALUE);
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
