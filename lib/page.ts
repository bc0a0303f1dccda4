import { escapeHtml } from "./format.js";

const STYLE = `body { font: 16px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
svg.marks { max-width: 100%; height: auto }
.narrow { display: none }
@media (max-width: 700px) { .wide { display: none } .narrow { display: block } }
table { border-collapse: collapse; display: block; overflow-x: auto }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }`;

/** A self-contained page. `title` is text; `body` is HTML in which the caller has escaped all text. */
export function htmlPage(title: string, body: string, style = ""): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}\n${style}</style>
${body}
</html>
`;
}

/** HTML in which ε_g gets its subscript. */
export function withSubscripts(html: string): string {
  return html.replace(/(?<!\p{L})(\p{L})_([a-zA-Z\d]{1,2})\b/gu, "$1<sub>$2</sub>");
}

/** Plain text as HTML, with its subscripts. */
export function proseHtml(text: string): string {
  return withSubscripts(escapeHtml(text));
}
