// How a solution is written.
import type { Markup } from "./result.js";

/** The files that are solutions, by their endings. */
export const MARKUP_OF_ENDING = new Map<string, Markup>([
  [".txt", "text"],
  [".tex", "latex"],
  [".md", "markdown"],
  [".markdown", "markdown"],
]);

const LATEX =
  /^[ \t]*\\(documentclass|usepackage|begin\{(document|enumerate|itemize)\}|(sub)*section|paragraph|item)(?![a-z])/m;
const LATEX_MACRO = /^[ \t]*\\((re)?newcommand|def|DeclareMathOperator)\b/m;
/** A fence, bold words, or a formula between dollars or backticks in a sentence. A worksheet has # for its comments. */
const MARKDOWN = /^ *(```|~~~)|(?<!\S)\*\*[^\s*][^*\n]*\*\*(?![\w(])|^[^#%\n]*\p{L}{2}[,:]? (\$[^$\n]+\$|`[^`\n]+`)/mu;

/** How a pasted text, which has no ending, seems to be written. */
export function guessMarkup(text: string): Markup {
  if (LATEX.test(text)) return "latex";
  if (MARKDOWN.test(text)) return "markdown";
  return LATEX_MACRO.test(text) ? "latex" : "text";
}
