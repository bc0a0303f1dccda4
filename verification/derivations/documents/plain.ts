// Plain text: a worksheet, whose every line is a statement, or a solution with prose among the formulas.
import { FormulaError } from "../../../lib/formula/expression.js";
import { isKeyword } from "../words.js";
import { blank, hasRelation, OPERATOR, type Piece, words } from "./pieces.js";
import { alternate, DISPLAY, displayPieces, INLINE, labelled, proseWords, textPieces } from "./prose.js";
import { mathPieces } from "./rows.js";

const COMMENT = /#|\/\/|(?<!\S)%/;
/** "Problem 20", also after the name of the sheet. */
const TITLE = /^\s*(?:[\w ]+[,:–—-] *)?(?:problem|exercise|aufgabe)\s*\d/i;
const DASH = /^\s*[-−–]\s/;
const DELIMITERS = /\$|(?<!\\)\\[[\]()]/g;

/** The words that a text declares with `let` or `:=`. */
function declaredNames(text: string): Set<string> {
  const heads = text.match(/^[ \t]*let\b.*[<>,].*|^[ \t]*let \w+ \w+$|\w+(?:\([^()\n]*\))? *:=/gm) ?? [];
  const named = heads.flatMap((head) => head.match(/[a-zA-Z]\w*(?=\s*(?:[<>≤≥,(]|:=|real|integer|positive))/g) ?? []);
  return new Set(named.filter((word) => !isKeyword(word)));
}

/** Whether a line holds only formulas and keywords, and does not open as a sentence does. */
function isStatement(code: string, names: ReadonlySet<string>): boolean {
  const outside = code.replace(INLINE, (math) => "0".repeat(math.length)).replace(/^\s*wrong\s*:/i, blank);
  const prose = proseWords(outside, names);
  const opensClause = /^\s*(for|at|where|with|when|if|as|and|is)\b/i.test(outside);
  const endsClause = /\b(for|at|where|with|when|if|as|and|is)[\s:]*$/i.test(outside);
  const isList = [...code.matchAll(/\$\s*\$(?!\$)/g)].length > 0 && /[^$]\$\s+\$[^$]/.test(code);
  return !opensClause && !endsClause && !isList && prose.every(({ word }) => isKeyword(word));
}

/** A dash may be a bullet or a minus, (2) a label or a number, and // or % may start a comment or belong to the formula. */
function faultIn(code: string, comment: string): FormulaError | undefined {
  if (DASH.test(code) && hasRelation(code)) {
    const rest = code.replace(DASH, "").trim();
    return new FormulaError(
      code.search(/\S/) + 1,
      `this is ambiguous; write "-${rest}" for a minus, or "${rest}" for an item of a list`,
    );
  }
  const [label] = /^\s*\(\d+\)(?=\s+[(−-])/.exec(code) ?? [];
  if (label && hasRelation(code)) {
    return new FormulaError(
      label.length,
      `this is ambiguous; write ${label.trim().slice(1)} for a label, or drop the brackets of a number`,
    );
  }
  const [, mark, rest] = /^(\/\/|%)(.*)/.exec(comment) ?? [];
  const goesOn =
    /^\s*(?:[-(\d]|\p{L}(?!\p{L})|\w+\()/u.test(rest ?? "") && proseWords(rest).every(({ word }) => isKeyword(word));
  if (!goesOn && !(mark === "%" && /\d\s*%\s*$/.test(code + comment))) return undefined;
  return new FormulaError(
    [...code].length + 1,
    `this is ambiguous, since ${mark} is no operator; write / to divide, or # before a comment`,
  );
}

function linePieces(text: string, line: number, names: ReadonlySet<string>, inList: boolean): Piece[] {
  const [code] = text.split(COMMENT, 1);
  if (code.trim() === "") {
    const said = text.replace(/^\s*[#/%]+|\p{Cc}/gu, " ").trim();
    return [said ? words(/^\s*##/.test(text) ? "heading" : "comment", line, said) : words("gap", line)];
  }
  if (/^\s*topic(?:\s*[:=]|\s+\S+\s*$)/i.test(code)) return [words("topic", line, code)];
  if (/^\s*([-=_*~─])(\s?\1){2,}\s*$/.test(text)) return [words("part", line)];
  if (TITLE.test(text) && !hasRelation(text)) return [words("heading", line, text.trim())];
  const isBullet =
    /^\s*(?:[•◦▪‣]|[-−–*+]\s+(?:\$|\\\())/.test(code) ||
    (hasRelation(code) &&
      (/^\s*\*\s/.test(code) || (DASH.test(code) && (inList || !isStatement(code.replace(DASH, ""), names)))));
  const unmarked = (part: string): string =>
    (isBullet ? part.replace(/\S/, " ") : part).replace(/^\s*\d+[.)](?=\s+[a-zA-Z]{2})/, blank);
  const pieces = labelled(unmarked(code), line, (rest) => {
    if (!isStatement(rest, names))
      return textPieces(`${rest}${/^#/.test(text.slice(code.length)) ? "" : text.slice(code.length)}\n`, line, names);
    const formulas = mathPieces(rest.replace(DELIMITERS, blank), line, "line", () => []);
    const fault = faultIn(rest, text.slice(code.length));
    return formulas.map((piece) => ({ ...piece, shown: text, fault }));
  });
  return isBullet ? [words("item", line), ...pieces] : pieces;
}

/** The pieces of a plain text that starts at line `first`. */
export function plainPieces(source: string, first = 1): Piece[] {
  const names = declaredNames(source);
  // A dash is a bullet, and not a minus, after a colon or among others.
  const dashes = source.split("\n").filter((text) => DASH.test(text) && hasRelation(text));
  const lines = (part: string, start: number): Piece[] =>
    part.split("\n").flatMap((text, i, all) => {
      const isEdge = i === 0 || i === all.length - 1;
      const isSign = new RegExp(`(?:${OPERATOR}|=)\\s*$`).test(all[i - 1] ?? "");
      const inList = !isSign && (dashes.length > 1 || /:\s*$/.test(all[i - 1] ?? ""));
      return isEdge && !text.trim() ? [] : linePieces(text, start + i, names, inList);
    });
  // A display on one line is read with the rest of that line, and one in a comment is no display.
  const spread = new RegExp(
    `(?<!^[ \\t]*(?:#|%|//).*)(?=(?:\\$\\$(?!.*\\$\\$)(?<!\\$\\$.*\\$\\$)|\\\\\\[(?!.*\\\\\\])|\\\\begin(?!.*\\\\end)))(?:${DISPLAY.source})`,
    "gm",
  );
  return alternate(source, first, spread, displayPieces, lines);
}
