// A LaTeX document, cut into headings, prose and mathematics.
import { parseMinimal } from "@unified-latex/unified-latex-util-parse";
import { expandMacros } from "./macros.js";
import { argumentAt, blank, newlines, type Piece, words } from "./pieces.js";
import { barePieces, displayPieces, headingPieces, IN_PARAGRAPH, labelled, textPieces, topicIn } from "./prose.js";
import { DISPLAYS, mathPieces } from "./rows.js";

type Node = ReturnType<typeof parseMinimal>["content"][number];

const HEADINGS = /^((sub)*section|(sub)?paragraph|chapter|problem|question|exercise)$/;
/** Commands whose options and first argument are no prose. */
const SETTINGS =
  /\\(?:usepackage|documentclass|includegraphics|label|(?:eq|c|C|auto)?ref|cite[a-z]*|url|href|hypersetup|geometry|[hv]space|lstset|tikzset|pgfplotsset|captionsetup)\*?(?:\[[^\]]*\])?\{[^{}]*\}|(?<=\\begin\{[a-z*]+\})\[[^\]$]*\]|\\par(?:indent|skip)\s*=\s*\S+/g;
const PICTURES = /^(tikzpicture|picture|axis|lstlisting|minted|algorithm(ic)?|thebibliography)$/;

/** An escaped sign, or mathematics between dollars, or else a dollar that nothing closes. */
const DOLLARS = new RegExp(
  String.raw`\\.|\$\$${IN_PARAGRAPH}+?\$\$|\$(?:\\.|(?![$\\])${IN_PARAGRAPH}|\\\n)+\$|\$`,
  "g",
);

const nameOf = ({ env }: { env: string | { content: string } }): string =>
  typeof env === "string" ? env : env.content;

/** `source` with its comments, preamble and settings blank, and its macros written out. */
function bodyOf(source: string): string {
  // A line that holds only a comment does not end a paragraph, so it keeps its per cent sign.
  const uncommented = source.replace(/\\.|%.*/g, (found) => (found[0] === "%" ? "\\relax" : found));
  const text = expandMacros(uncommented.replace(/\\iffalse\b[\s\S]*?\\fi\b/g, blank));
  const body = text.replace(/^[\s\S]*?\\begin\{document\}/, blank).replace(/\\end\{document\}[\s\S]*/, "");
  return body.replace(SETTINGS, (setting) => `\\relax ${"\n".repeat(newlines(setting))}`);
}

export function latexPieces(source: string): Piece[] {
  // The parser would pair an open dollar with that of a later formula.
  const text = bodyOf(source).replace(DOLLARS, (found) => (found === "$" ? " " : found));
  const pieces: Piece[] = [];
  // Prose is gathered up to the next formula or break, since it may hold a formula that lacks its dollars.
  let prose = { text: "", line: 1, opens: true };
  const add = (line: number, ...found: Piece[]): void => {
    const read = (said: string): Piece[] => barePieces(said, prose.line);
    pieces.push(...(prose.opens ? labelled(prose.text, prose.line, read) : read(prose.text)), ...found);
    prose = { text: "", line, opens: found.at(-1)?.kind !== "formula" };
  };
  const walk = (nodes: readonly Node[], list = ""): void => {
    let done = 0;
    for (const node of nodes) {
      const { start, end } = node.position ?? { start: { offset: 0, line: 1 }, end: { offset: 0, line: 1 } };
      if (start.offset < done) continue;
      const whole = text.slice(start.offset, end.offset).replaceAll("\\relax", "");
      const inside = whole.replace(/^(?:\$\$?|\\[[(])|(?:\$\$?|\\[\])])$/g, "");
      const environment = node.type === "environment" || node.type === "mathenv" ? nameOf(node) : "";
      if (node.type === "inlinemath") add(end.line, ...mathPieces(inside, start.line, "inline", textPieces));
      else if (
        node.type === "displaymath" ||
        node.type === "mathenv" ||
        new RegExp(`^(${DISPLAYS})\\*?$`).test(environment)
      ) {
        add(end.line, ...displayPieces(inside, start.line));
      } else if (node.type === "environment" && !PICTURES.test(environment)) {
        walk(node.content, environment);
        add(end.line);
      } else if (node.type === "group") walk(node.content, list);
      else if (node.type === "parbreak") add(end.line, words("gap", start.line));
      else if (node.type === "whitespace") prose.text += whole;
      else if (node.type === "string") prose.text += whole.replace(/[~&]/, " ");
      else if (node.type !== "macro") add(end.line);
      else if (node.content === "item") {
        const isPart = list === "enumerate" || /^\s*\[/.test(text.slice(end.offset, end.offset + 3));
        done = end.offset + (/^\s*\[[^\]$]*\]/.exec(text.slice(end.offset, end.offset + 40))?.[0].length ?? 0);
        add(end.line, words(isPart ? "part" : "item", start.line));
      } else if (HEADINGS.test(node.content) && /^\*?\{/.test(text.slice(end.offset, end.offset + 2))) {
        const title = argumentAt(text, end.offset + Number(text[end.offset] === "*"));
        add(start.line + newlines(title.inside), ...headingPieces(title.inside.replaceAll("\\relax", ""), start.line));
        done = title.end;
      } else if (/^(input|include)$/.test(node.content)) {
        const shown = text.slice(start.offset, argumentAt(text, end.offset).end);
        add(end.line, words("missing", start.line, shown));
      } else if (/^(approx|leq?|geq?|neq?|sim|to|frac|sqrt)$/.test(node.content)) prose.text += whole;
      else prose.text += " ";
    }
  };
  walk(parseMinimal(text).content);
  add(1);
  const topics = source.split("\n").flatMap((line, i) => topicIn(/^\s*%(.*)/.exec(line)?.[1] ?? "", i + 1));
  for (const topic of topics) pieces.splice(pieces.findLastIndex(({ line }) => line < topic.line) + 1, 0, topic);
  return pieces;
}
