// Running text, in which formulas stand between dollars or bare.
import { functionNamed } from "../../../lib/formula/functions.js";
import { GREEK } from "../../../lib/formula/spelling.js";
import { blank, hasRelation, IMPLICATION, newlines, OPERATOR, outline, type Piece, RELATION, words } from "./pieces.js";
import { DISPLAYS, mathPieces } from "./rows.js";

/** Within a paragraph, as dollars are in TeX. */
export const IN_PARAGRAPH = String.raw`(?:[^\n]|\n(?![ \t]*\n))`;

/** A display that is left open does not reach into the next one, whose claims it would hide. */
export const DISPLAY = new RegExp(
  [
    String.raw`\$\$(${IN_PARAGRAPH}+?)\$\$`,
    String.raw`(?<!\\)\\\[((?:(?!(?<!\\)\\\[)[\s\S])+?)\\\]`,
    String.raw`(\\begin\{((?:${DISPLAYS}|aligned)\*?)\}(?:(?!\\begin\{(?!aligned)\4\})[\s\S])+?\\end\{\4\})`,
  ].join("|"),
  "g",
);
export const INLINE = /(?<!\\)\$((?:[^$\n]|\n(?!\s*\n))+?)\$|\\\(([\s\S]+?)\\\)/g;

/** Words that would go on with a formula. After one, they are part of it, and so it cannot be read. */
export const OPERATOR_WORDS = /^(times|plus|minus|over|squared|cubed|divided|multiplied|mod)$/i;
const SHORT_WORDS = /^(a[mnst]|b[ey]|do|go|he|i[fnst]|m[ey]|no|o[fknr]|so|to|u[ps]|we|eq|cf|vs|zu|im|es|da)$/i;
/** Words that may follow a formula with no comma. Any other lone word there is more likely a slip in the formula. */
const FOLLOWERS =
  /^(and|for|with|where|when|then|thus|hence|since|because|but|while|which|gives|yields|holds|follows|from|using|too|again|there|here|exactly|only|until|are|into|correct|done|qed)$/i;
const SIGN = `(?:${OPERATOR}|${RELATION})`;

/** The words of `text` that are English, as against names. `names` are those that the document declares. */
export function proseWords(text: string, names: ReadonlySet<string> = new Set()): { word: string; start: number }[] {
  const shape = outline(text, true);
  const candidates = [
    ...text.matchAll(
      /(?<=^|[\s("“*_])(?<![\w}]_)(?:\p{Script=Latin}\p{Ll}*(?:['’-]\p{L}{2,}|['’][st])+|\p{Script=Latin}\p{Ll}+|i\.e|e\.g)(?=[.,;:!?)"”*]*(?:\s|$))/gu,
    ),
  ];
  const isName = (word: string): boolean =>
    names.has(word) ||
    GREEK.has(word) ||
    /^(?![tw]hat)(\w(hat|tilde|bar)|epsilon|inf|infinity|lim)$/.test(word) ||
    (word.length === 2 && !SHORT_WORDS.test(word));
  return candidates.flatMap(({ 0: word, index: start }, i) => {
    const end = start + word.length;
    const [before, after] = [text.slice(Math.max(0, start - 30), start), text.slice(end, end + 30)];
    const isPaired =
      /^[.,;:]?\s+$/.test(text.slice(end, candidates[i + 1]?.index ?? end)) || /\p{L}{2}\s$/u.test(before);
    const touchesSign =
      new RegExp(`${SIGN}\\s*$`).test(before.replace(/\*+$/, "")) || new RegExp(`^\\s*${SIGN}`).test(after);
    // An arrow before or after words is short for "so".
    const isByArrow =
      (/([-=]>|[→⇒]) $/.test(before) && /^ \p{L}{2}/u.test(after)) ||
      (/\p{L}{2} $/u.test(before) && /^ ([-=]>|[→⇒])/.test(after) && word.length > 4 && !hasRelation(before));
    const isCommon = SHORT_WORDS.test(word) || FOLLOWERS.test(word) || isByArrow;
    const isInside = shape[start] === "." && !isPaired && !isCommon;
    const isFunction =
      functionNamed(word) !== undefined && !/^\s+[a-z]{3}|^\s+of\b|^[.,:]/.test(after) && !/^step$/i.test(word);
    const trails =
      hasRelation(
        text
          .slice(0, start)
          .split(/\p{Ll}{3} /u)
          .at(-1) ?? "",
      ) && /[^\s.,;:] $/.test(before);
    const isSlip = trails && !isCommon && (!isPaired || OPERATOR_WORDS.test(word));
    return isName(word) || isInside || isFunction || isSlip || (touchesSign && !isCommon) ? [] : { word, start };
  });
}

/** Text with no dollars. Its formulas are what is left between the words. */
export function barePieces(text: string, line: number, names?: ReadonlySet<string>): Piece[] {
  if (!hasRelation(text)) return [words("prose", line, text)];
  const spans = proseWords(text, names).filter(({ word }) => !new RegExp(IMPLICATION).test(word));
  const ends = [...text.matchAll(/(?<!\.\.)[.:](?=\s)|[()]/g)].filter(({ 0: sign, index }) => {
    if (sign === "." || sign === ":") return true;
    // The brackets of a remark belong to the prose.
    const open = sign === "(" ? index : outline(text.slice(0, index), true).lastIndexOf("(");
    return spans.some(({ start }) => start === open + 1);
  });
  const marks = [
    ...spans,
    ...ends.map(({ 0: word, index: start }) => ({ word, start })),
    { word: "", start: text.length },
  ];
  let done = 0;
  return marks
    .sort((a, b) => a.start - b.start)
    .flatMap(({ word, start }): Piece[] => {
      const between = text.slice(done, start);
      const run = done > 0 ? between.replace(/^\s*(?:->|→)(?=.*=)|^\s*(?:=>|⇒)\s*$/, blank) : between;
      const at = line + newlines(text.slice(0, done));
      done = start + word.length;
      const bracketed = /^(\s*\()([^()]*[=<>][^()]*)(\)[\s,;]*)$/.exec(run);
      const [, lead, formula, tail] = bracketed ?? /^([\s,;"”]*)(.*?)((?:[\s,;"“]|->|→)*)$/s.exec(run) ?? [];
      const isMath = hasRelation(formula) || new RegExp(`^${OPERATOR}`).test(formula);
      const inside = isMath
        ? mathPieces(formula, at + newlines(lead), "line", () => [])
        : [words("prose", at, formula)];
      const inline = inside.map((piece) => (piece.kind === "formula" ? { ...piece, style: "inline" as const } : piece));
      return [words("prose", at, lead), ...inline, words("prose", at, tail + word)];
    });
}

/** `text` as the `inside` of each match of `pattern`, and the `outside` between them. */
export function alternate(
  text: string,
  line: number,
  pattern: RegExp,
  inside: (text: string, line: number) => Piece[],
  outside: (text: string, line: number) => Piece[],
): Piece[] {
  const pieces: Piece[] = [];
  let [done, at] = [0, line];
  for (const match of text.matchAll(pattern)) {
    const before = text.slice(done, match.index);
    pieces.push(...outside(before, at), ...inside(match[1] ?? match[2] ?? match[3], at + newlines(before)));
    [done, at] = [match.index + match[0].length, at + newlines(before + match[0])];
  }
  return [...pieces, ...outside(text.slice(done), at)];
}

/** Text whose formulas may stand between dollars. A label such as (b) at its start begins a new part. */
export function textPieces(text: string, line: number, names?: ReadonlySet<string>): Piece[] {
  const inline = (math: string, at: number): Piece[] => mathPieces(math, at, "inline", textPieces);
  return alternate(text, line, INLINE, inline, (bare, at) => barePieces(bare, at, names));
}

export const displayPieces = (math: string, line: number): Piece[] => mathPieces(math, line, "display", textPieces);

/** The label that opens a paragraph, as in "(b)", "b)" or "20(b)". */
const PART_LABEL = /^[\s*_]*(?:\d*\((?:[a-h]|[ivx]+)\)|[a-h]\))[.:*_]*(?=\s+[^\s*/^+=<>]|\s*$)/;

/** The start of a paragraph, with its label taken off. */
export function labelled(text: string, line: number, read: (text: string) => Piece[]): Piece[] {
  const [title] = /^[\s*_]*(?:problem|exercise|aufgabe)\s*\d+[.:*_]*(?=\s|$)/i.exec(text) ?? [];
  if (title)
    return [
      words("heading", line, title.replace(/[*_]/g, "").trim()),
      ...labelled(text.replace(title, blank), line, read),
    ];
  return PART_LABEL.test(text) ? [words("part", line), ...read(text.replace(PART_LABEL, blank))] : read(text);
}

/** A heading. What it says after "case" or "for" holds for all that stands under it. */
export function headingPieces(title: string, line: number): Piece[] {
  const said = hasRelation(title) ? textPieces(`${title.replace(/\b(case|for)\b/i, "assume")}.`, line) : [];
  return [words("heading", line, title.replace(/[\s$~]+/g, " ").trim()), ...said];
}

/** A comment that is only `topic: …` chooses the topic. */
export function topicIn(comment: string, line: number): Piece[] {
  return /^\s*topic\s*:\s*\S+\s*$/i.test(comment) ? [words("topic", line, comment)] : [];
}
