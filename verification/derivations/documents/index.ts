import type { Markup } from "../result.js";
import type { Piece } from "./pieces.js";
import { plainPieces } from "./plain.js";

/** The headings, prose and formulas of a document. The parsers of LaTeX and Markdown load only when they are needed. */
export async function piecesOf(source: string, markup: Markup): Promise<Piece[]> {
  const text = source
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u2009\u202f]/g, " ");
  if (markup === "latex") return (await import("./latex.js")).latexPieces(text);
  if (markup === "markdown") return (await import("./markdown.js")).markdownPieces(text);
  return plainPieces(text);
}
