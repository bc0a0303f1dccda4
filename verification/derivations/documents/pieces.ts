// What a document of any format is cut into, and the helpers that cut it.
import type { FormulaError } from "../../../lib/formula/expression.js";

export interface Formula {
  kind: "formula";
  line: number;
  /** What is read. A column in it is the same column of `shown`. */
  text: string;
  shown: string;
  /** A `line` is a whole line of plain text, as in a worksheet. */
  style: "line" | "display" | "inline";
  /** The rows of one display share this. */
  display?: symbol;
  /** Where its row starts in the display. */
  row?: number;
  /** Whether it is written with an exclamation mark over its equals sign. */
  demanded?: boolean;
  /** Whether it stands under a brace, outside the chain that it is in. */
  aside?: boolean;
  /** Whether it stands for words such as "for large K", and so is never a claim. */
  spoken?: boolean;
  /** Why it cannot be read, if that shows from what stands around it. */
  fault?: FormulaError;
}

/**
 * A `gap` lies between two paragraphs, an `item` starts an entry of a list, and a `part` one such as (b). `missing`
 * stands for another file that the document takes in.
 */
export interface Words {
  kind: "prose" | "heading" | "comment" | "topic" | "gap" | "item" | "part" | "missing";
  line: number;
  text: string;
}

export type Piece = Formula | Words;

export const words = (kind: Words["kind"], line: number, text = ""): Words => ({ kind, line, text });

/** Spaces in place of `text`, which keep the lines and columns. */
export const blank = (text: string): string => text.replace(/[^\n]/gu, " ");

export const newlines = (text: string): number => text.split("\n").length - 1;

const anyOf = (signs: string, commands: string): string => `(?:${signs}|\\\\(?:${commands})(?![a-zA-Z]))`;

export const IMPLICATION = anyOf(
  "<=>|==?>|[⇒⟹⇔⟺]|\\bimpl(?:y|ies)\\b",
  "(?:Long)?[Rr]ightarrow(?<=Rightarrow|Longrightarrow)|implies|iff|Leftrightarrow|Longleftrightarrow",
);

/** Every sign by which a formula says something, also those that cannot be checked. */
export const RELATION = anyOf(
  "->|[=<>~≈≃≅≡≔≠≤≥≫≪≲≳∼→⟶∝∈≮≯≰≱]",
  "approx|sim|simeq|cong|equiv|coloneqq|triangleq|doteq|asymp|propto|in|n[lg]eq|nless|ngtr|neq?|[lg]eq?|[lg]eqslant|[lg]t|ll|gg|lesssim|gtrsim|to|rightarrow|longrightarrow|xrightarrow|stackrel|overset|underset",
);

export const OPERATOR = anyOf("[-+−–*/^·×±]", "cdot|times|pm|mp");

/** `text` with all that stands inside braces hidden by dots. With `brackets`, also inside ( ) and [ ]. */
export function outline(text: string, brackets = false): string {
  let depth = 0;
  return text.replace(/\\(?:begin|end)\b|\\(?:left|right)\s*[<>]|\\.|./gs, (sign) => {
    const opens = /^(\{|\\begin)$/.test(sign) || (brackets && /^([([⟨]|\\\{)$/.test(sign));
    const closes = /^(\}|\\end)$/.test(sign) || (brackets && /^([)\]⟩]|\\\})$/.test(sign));
    if (closes) depth = Math.max(0, depth - 1);
    const isHidden = depth > 0 || /^\\(left|right)/.test(sign);
    if (opens) depth++;
    return isHidden ? ".".repeat(sign.length) : sign;
  });
}

/** Whether a formula says something. The equals sign under a sum does not. */
export function hasRelation(text: string): boolean {
  const scripts = /[_^]\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:left|right)\s*[<>]/g;
  return new RegExp(RELATION).test(text.replace(scripts, ""));
}

/** The argument of a command that starts at `start`, in braces or as one token, and the index after it. */
export function argumentAt(text: string, start: number): { inside: string; end: number } {
  const [space] = /^\s*/.exec(text.slice(start, start + 200)) ?? [""];
  const open = start + space.length;
  if (text[open] !== "{") {
    const [token] = /^(?:\\[a-zA-Z]+|\\?.)?/su.exec(text.slice(open, open + 200)) ?? [""];
    return { inside: token, end: open + token.length };
  }
  let depth = 0;
  for (let i = open; i < text.length; i++) {
    if (text[i] === "\\") i++;
    else if (text[i] === "{") depth++;
    else if (text[i] === "}" && --depth === 0) return { inside: text.slice(open + 1, i), end: i + 1 };
  }
  return { inside: text.slice(open + 1), end: text.length };
}

/** `text` cut at the matches of `mark` in its `shape`, which is as long. Each part has the mark that ends it. */
export function cutAt(
  text: string,
  mark: string,
  shape = outline(text),
): { text: string; start: number; mark: string }[] {
  let start = 0;
  return [...shape.matchAll(new RegExp(mark, "g")), { index: text.length, 0: "" }].map((match) => {
    const part = { text: text.slice(start, match.index), start, mark: match[0] };
    start = match.index + match[0].length;
    return part;
  });
}
