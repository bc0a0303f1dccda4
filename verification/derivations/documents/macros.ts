// The commands that a document defines for itself, written out with every line left where it was.
import { InputError } from "../../../lib/errors.js";
import { CHECK_LIMITS } from "../limits.js";
import { argumentAt, blank, newlines } from "./pieces.js";

interface Macro {
  arity: number;
  /** The value of the first argument, if that is optional. */
  fallback?: string;
  body: string;
}

/** Macros use each other a few levels deep. One that is still there after this many passes uses itself. */
const MAX_PASSES = 12;
const MAX_GROWTH = 5;
const DEFINITION =
  /\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|(DeclareMathOperator)|[eg]?def)\*?\s*\{?\s*\\([a-zA-Z]+)\s*\}?\s*(?:\[(\d)\](?:\[([^\]]*)\])?|((?:#\d)+))?/y;

/** Those of the physics package, and others that documents take for granted. */
const COMMON: Record<string, Macro> = {
  abs: { arity: 1, body: "\\left|#1\\right|" },
  expval: { arity: 1, body: "\\langle #1\\rangle " },
  dd: { arity: 0, body: "\\mathrm{d}" },
  dv: { arity: 2, body: "\\frac{d #1}{d #2}" },
  pdv: { arity: 2, body: "\\frac{\\partial #1}{\\partial #2}" },
  order: { arity: 1, body: "O(#1)" },
};

/** What the macro whose name ends at `start` stands for, and the index after its arguments. */
function use({ arity, fallback, body }: Macro, text: string, start: number): { value: string; end: number } {
  const [option, given] = (fallback !== undefined && /^\[([^\]]*)\]/.exec(text.slice(start, start + 200))) || [""];
  const args = fallback === undefined ? [] : [given ?? fallback];
  let end = start + option.length;
  while (args.length < arity) {
    const argument = argumentAt(text, end);
    args.push(argument.inside);
    end = argument.end;
  }
  // TeX keeps `\eta` and a letter that comes after it apart.
  const apart = (part: string): string => part.replace(/\\[a-zA-Z]+(?=#|$)/g, "$& ");
  const value = apart(body).replace(/#(\d)/g, (_, number) => apart(args[number - 1] ?? ""));
  return { value: value.replaceAll("\n", " ") + "\n".repeat(newlines(text.slice(start, end))), end };
}

/** One pass over `text`, in which each definition holds from where it stands. */
function expandOnce(text: string): string {
  const macros = new Map(Object.entries(COMMON));
  let [result, done] = ["", 0];
  for (const { 0: command, 1: name, index } of text.matchAll(/\\(?:([a-zA-Z]+)|.)/g)) {
    if (index < done) continue;
    DEFINITION.lastIndex = index;
    const [head, operator, defined, arity, fallback, parameters = ""] = DEFINITION.exec(text) ?? [];
    const macro = macros.get(name);
    if (head) {
      const { inside, end } = argumentAt(text, index + head.length);
      const body = operator ? `\\operatorname{${inside}}` : inside;
      macros.set(defined, { arity: Number(arity ?? parameters.length / 2), fallback, body });
      [result, done] = [result + text.slice(done, end), end];
    } else if (macro) {
      const { value, end } = use(macro, text, index + command.length);
      [result, done] = [result + text.slice(done, index) + value, end];
    }
    if (result.length > MAX_GROWTH * CHECK_LIMITS.characters) {
      throw new InputError(
        `worksheet: with its macros written out, it is longer than ${MAX_GROWTH * CHECK_LIMITS.characters} characters.`,
      );
    }
  }
  return result + text.slice(done);
}

/** `source` with its macros written out, and their definitions blank. */
export function expandMacros(source: string): string {
  let text = source;
  for (let pass = 0, before = ""; pass < MAX_PASSES && text !== before; pass++)
    [before, text] = [text, expandOnce(text)];
  for (const { 0: head, index } of [...text.matchAll(new RegExp(DEFINITION.source, "g"))]) {
    const { end } = argumentAt(text, index + head.length);
    if (text[index] === "\\")
      text = text.slice(0, index) + blank(text.slice(index, end)).padEnd(end - index) + text.slice(end);
  }
  return text;
}
