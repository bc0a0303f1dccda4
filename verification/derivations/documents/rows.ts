// A stretch of mathematics as formulas and remarks: its rows, the equations in a row, and the text between them.
import { functionNamed } from "../../../lib/formula/functions.js";
import {
  argumentAt,
  blank,
  cutAt,
  type Formula,
  hasRelation,
  IMPLICATION,
  newlines,
  OPERATOR,
  outline,
  type Piece,
  RELATION,
} from "./pieces.js";

export const DISPLAYS = "equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math|dmath|IEEEeqnarray";

/** What lays a formula out, and says nothing. */
const LAYOUT = new RegExp(
  [
    `\\\\(?:begin|end)\\{(?:${DISPLAYS}|aligned|alignedat|gathered|multlined|split|array)\\*?\\}(?:\\{[\\dlcrCL|]+\\})?`,
    /\\(?:label|tag|[hv]?phantom|vspace|color|textcolor)\*?\{(?:[^{}]|\{[^{}]*\})*\}/.source,
    /\\(?:nonumber|notag|qed|qedhere|checkmark|(?:black)?square|allowbreak|displaybreak|therefore)\b|\\eqno.*/.source,
    /(?<![_^}\w])\{\}|(?<=\\\\)\*?\[[^\]]*(?:mm|cm|pt|em|ex|in)\]|[∴✓∎]/.source,
  ].join("|"),
  "g",
);
/** A dot over an order parameter is its rate in α. */
const RATE = /\\dot\s*(?:\{\s*([RQ])\s*\}|([RQ]))/g;
const SPACING = /\\q?quad\b|\\hspace\*?\{[^{}]*\}|\\hfill\b/g;
const SPACE = String.raw`(?:\s|&|~|\\[,;:! ]|\\q?quad\b)`;
const ENDS_OPEN = new RegExp(`(?:${OPERATOR}|${RELATION}|${IMPLICATION})${SPACE}*$`);
const STARTS_OPEN = new RegExp(`^${SPACE}*(?:${OPERATOR}|${RELATION}|${IMPLICATION}|:=)`);

/** Sets of numbers as ranges, and a matrix as a list of rows. */
function withPlainSets(text: string): string {
  const member = String.raw`\s*(?:\\in(?![a-z])|∈)\s*`;
  const interval = new RegExp(String.raw`((?:\\[a-zA-Z]+\s*)?[^\s$&,]+)${member}([([])([^,]+),([^\])]+)([\])])`, "g");
  const sign = (bracket: string): string => ("()".includes(bracket) ? "<" : "<=");
  const kinds: Record<string, string> = { R: "real", Z: "integer", N: "positive integer" };
  return text
    .replace(
      new RegExp(String.raw`${member}(?:\\mathbb\s*\{?([RZN])\}?|([ℝℤℕ]))(?![_^])`, "g"),
      (_, tex, letter) => ` ${kinds[tex ?? letter.normalize("NFKD")]}`,
    )
    .replace(interval, (_, name, open, low, high, close) =>
      `${low} ${sign(open)} ${name} ${sign(close)} ${high}`.replace(/<=? +\+?(\\infty|∞)$/, ""),
    )
    .replace(/\\begin\{([pb]matrix)\}(.*?)\\end\{\1\}/gs, (_, __, rows: string) => {
      const entries = rows.replaceAll("&", ",").replaceAll("\\\\", rows.includes("&") ? "], [" : ",");
      return rows.includes("&") ? `[[${entries}]]` : `[${entries}]`;
    });
}

/** A box around a whole equation is dropped, and one around a part of it is a pair of braces. */
function unboxed(text: string): string {
  let result = text;
  for (const { 0: command, index } of text.matchAll(/\\(?:A?boxed|underline|ensuremath|mathclap|[bx]?cancel|bm)\b/g)) {
    const { inside, end } = argumentAt(result, index + command.length);
    const kept = hasRelation(inside)
      ? `${blank(result.slice(index + command.length, end - inside.length - 1))}${inside} `
      : result.slice(index + command.length, end);
    result = result.slice(0, index) + blank(command) + kept + result.slice(end);
  }
  return result;
}

/** The spans of the `\text{…}` in a row that are words, unlike that of \text{erf}(x) or R_\text{pl}. */
function remarksIn(row: string): { start: number; end: number; inside: string }[] {
  return [...outline(row).matchAll(/(?<![_^]\s?)\\(?:(?:short)?intertext|text(?:rm|it|bf|normal)?|mbox)\b/g)].flatMap(
    ({ 0: command, index: start }) => {
      const { inside, end } = argumentAt(row, start + command.length);
      const rest = row.slice(end).replace(/\\[,;: ]|[\s.,&]/g, "");
      const isApplied =
        /^\w+$/.test(inside) && (/^(?:[([_^]|\\left)/.test(rest) || (/^[a-zA-Z\d]/.test(rest) && !hasRelation(rest)));
      const isName =
        functionNamed(inside.trim()) ||
        /^\s*[a-zA-Z]\s*$/.test(inside) ||
        (isApplied && !/^(for|if|at|as|and|with|large|small|all)$/.test(inside));
      return isName ? [] : { start, end, inside };
    },
  );
}

/** Where a row passes from one equation to the next: at every second &, or at a wide space between two relations. */
function equationsIn(row: string, wide: RegExp): { text: string; start: number }[] {
  const marks = `&|(?:${SPACING.source}|${wide.source})+`;
  const cells = cutAt(row, marks, outline(row, true));
  const equations = [{ text: "", start: 0 }];
  let ampersands = 0;
  for (const { text, start, mark } of cells) {
    const current = equations[equations.length - 1];
    current.text += text;
    const [end, isEven] = [start + text.length + mark.length, mark === "&" && ++ampersands % 2 === 0];
    const rest = row.slice(end);
    const isSigned = /^\s*[-−]/.test(rest) && /[,;]\s*$/.test(current.text);
    const isAside = /^[\s&]*(?:\(.*\)[\s.,]*$|(?:for|at|as|where|with|when|if|and|is|\\forall)\b)/.test(rest);
    const isComplete =
      hasRelation(current.text) &&
      !ENDS_OPEN.test(current.text) &&
      !/\b(for|at|as|where|with|when|if|and)\s*$/.test(current.text);
    const isApart =
      (isEven || mark !== "&") && (!STARTS_OPEN.test(rest) || isSigned || (isEven && /^\s*[-−][^&]*&/.test(rest)));
    if (isComplete && isApart && hasRelation(rest) && !isAside) equations.push({ text: "", start: end });
    else current.text += mark;
  }
  return equations;
}

/** The formulas and remarks of the mathematics in `source`. `remark` cuts up the text of a remark. */
export function mathPieces(
  source: string,
  line: number,
  style: Formula["style"],
  remark: (text: string, line: number) => Piece[],
): Piece[] {
  const display = style === "display" ? Symbol() : undefined;
  // In TeX, a tilde is a space and a per cent sign starts a comment.
  const uncommented = style === "line" ? source : source.replace(/(?<!\\)%.*|~(?![= ])|(?<! )~/g, blank);
  const system = uncommented.replace(/^(\s*)(\\begin\{cases\})(.*)(\\end\{cases\})/s, "$1$3");
  const text = withPlainSets(unboxed(system).replace(LAYOUT, blank)).replace(RATE, "\\frac{d$1$2}{d\\alpha}");
  const lineAt = (start: number): number => line + newlines(text.slice(0, start + text.slice(start).search(/\S|$/)));
  const formulas = (part: string, offset: number, row: number): Piece[] =>
    equationsIn(part, style === "line" ? / {3,}|\t|\n/ : /(?!)/).map((equation) => {
      const start = offset + equation.start;
      const own = style === "line" ? blank(text.slice(0, start)) + equation.text : equation.text;
      return {
        kind: "formula",
        line: lineAt(start),
        text: own,
        shown: style === "line" ? source : own,
        style,
        display,
        row,
      };
    });
  const rows = cutAt(text, String.raw`\\\\`);
  // The lines of a multline are one formula.
  return (/\\begin\{multline/.test(source) ? [{ text: text.replaceAll("\\\\", "  "), start: 0 }] : rows).flatMap(
    (row) => {
      let done = 0;
      const pieces = (style === "line" ? [] : remarksIn(row.text)).flatMap(({ start, end, inside }) => {
        const before = formulas(row.text.slice(done, start), row.start + done, row.start);
        done = end;
        return [...before, ...remark(` ${inside} `, lineAt(row.start + start))];
      });
      return [...pieces, ...formulas(row.text.slice(done), row.start + done, row.start)].filter(
        (piece) => piece.kind !== "formula" || !new RegExp(`^(?:${SPACE}|[.,;()])*$`).test(piece.text),
      );
    },
  );
}

/** Whether `next` goes on with the formula `last`. Only words of the same display may stand between them. */
function goesOn(last: Formula, next: Formula, adjacent: boolean, after?: Piece): boolean {
  const together = last.display !== undefined && last.display === next.display;
  const starts = (sign: string): boolean => new RegExp(`^${SPACE}*${sign}`).test(next.text);
  const isIndented = /^\s*&\s*(\\q?quad|\\hspace| {8})/.test(next.text);
  const says = hasRelation(next.text);
  const isSigned = starts(OPERATOR) && !starts("->");
  if (isSigned && !says) return adjacent || together;
  if (/(?<!\\right|\.)\.$|[,;]$/.test(last.text.replace(new RegExp(`${SPACE}+$`), ""))) return false;
  if (isSigned) return (together && isIndented) || ((adjacent || together) && ENDS_OPEN.test(last.text));
  if (!adjacent) return false;
  if (starts(RELATION)) return !hasRelation(last.text);
  if (last.style === "line") return ENDS_OPEN.test(last.text) && !says;
  if (ENDS_OPEN.test(last.text) || (last.style === "inline" && next.style === "inline" && !hasRelation(last.text)))
    return true;
  // A row that says nothing is a further factor, unless it is the left side of the row after it.
  const isLeftSide = after?.kind === "formula" && new RegExp(`^${SPACE}*${RELATION}`).test(after.text);
  const isUnclosed = outline(`${last.text}=`, true).endsWith(".");
  return together && (isUnclosed || (!says && (!isLeftSide || isIndented)));
}

/** `pieces` with each formula that is broken over rows, lines or displays made whole. */
export function joinRows(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  let [last, adjacent]: [Formula | undefined, boolean] = [undefined, false];
  for (const [i, piece] of pieces.entries()) {
    if (piece.kind === "formula" && last && goesOn(last, piece, adjacent, pieces[i + 1])) {
      // A product sign is often repeated after the break.
      last.text = `${last.text} ${piece.text}`.replace(/(\\times|\\cdot)((?:[\s&]|\\q?quad)*\1)/, "$2");
      last.shown = last.text;
      adjacent = true;
    } else if (piece.kind === "formula") {
      [last, adjacent] = [{ ...piece }, true];
      joined.push(last);
    } else {
      adjacent &&=
        piece.kind === "comment" ||
        (piece.kind === "gap" ? last?.style === "display" : piece.kind === "prose" && !piece.text.trim());
      joined.push(piece);
    }
  }
  return joined.map((piece) => {
    if (piece.kind !== "formula" || piece.style === "line") return piece;
    const text = piece.text
      .replace(SPACING, " ")
      .replace(/(?:\s|&|\\[,;:! ])+/g, " ")
      .trim();
    return { ...piece, text, shown: text };
  });
}
