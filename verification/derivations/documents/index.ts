import { InputError } from "../../../lib/errors.js";
import type { Markup } from "../result.js";
import type { Piece } from "./pieces.js";
import { plainPieces } from "./plain.js";

/** The headings, prose and formulas of a document. The parsers of LaTeX and Markdown load only when they are needed. */
export async function piecesOf(source: string, markup: Markup): Promise<Piece[]> {
  const text = source
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u2009\u202f]/g, " ");
  if (markup === "text") return plainPieces(text);
  const read =
    markup === "latex" ? (await import("./latex.js")).latexPieces : (await import("./markdown.js")).markdownPieces;
  try {
    return read(text);
  } catch (error) {
    // Both parsers recurse, and overflow the stack at some thousand levels.
    throw error instanceof RangeError ? new InputError("worksheet: is nested too deeply.") : error;
  }
}
