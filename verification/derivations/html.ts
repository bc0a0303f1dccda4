import { escapeHtml } from "../../lib/format.js";
import { htmlPage, proseHtml } from "../../lib/page.js";
import { entryOf, isProse, summaryOf, titleOf } from "./report.js";
import type { CheckedLine, CheckResult } from "./result.js";

const STYLE = `h2 { font-size: 1.2rem; margin-top: 2.2rem }
.line { margin: 0.6rem 0; padding: 0.1rem 0.9rem; border-left: 4px solid #ddd }
.line p { margin: 0.2rem 0; font-size: 0.88rem; color: #444; overflow-wrap: anywhere }
.formula { overflow: auto hidden; padding: 0.35rem 0 }
math { font-size: 1.1rem; width: max-content; font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math }
.verified { border-color: #0072B2 } .failed, .unreadable { border-color: #D55E00 } .erratum { border-color: #E69F00 } .undecided { border-color: #999 }`;

/** The result as a page that needs no script, font file or network. */
export async function checkHtml(result: CheckResult): Promise<string> {
  const { default: katex } = await import("katex");
  const block = (line: CheckedLine): string => {
    if (isProse(line))
      return line.kind === "heading" ? `<h2>${proseHtml(line.text)}</h2>` : `<p>${proseHtml(line.text)}</p>`;
    const { status, text, tex, verdict, details } = entryOf(line);
    const shown = tex
      ? katex.renderToString(tex, { output: "mathml", displayMode: true, maxExpand: 100_000 })
      : `<code>${escapeHtml(text)}</code>`;
    const [first = "", ...rest] = details.map(escapeHtml);
    const remarks = [verdict ? `<b>${verdict}.</b> ${first}` : first, ...rest].filter(Boolean);
    return `<div class="line ${status}"><div class="formula">${shown}</div>${remarks.map((remark) => `<p>${remark}</p>`).join("")}</div>`;
  };
  const body = [`<h1>${titleOf(result)}</h1>`, `<p>${summaryOf(result)}</p>`, ...result.lines.map(block)];
  return htmlPage(titleOf(result), body.join("\n"), STYLE);
}
