import { escapeHtml } from "../../lib/format.js";
import { htmlPage, proseHtml } from "../../lib/page.js";
import { detailsOf, summaryOf, titleOf, verdictOf } from "./report.js";
import type { CheckedLine, CheckResult } from "./result.js";

const STYLE = `h2 { font-size: 1.2rem; margin-top: 2.2rem }
.line { margin: 0.6rem 0; padding: 0.1rem 0.9rem; border-left: 4px solid #ddd }
.line p { margin: 0.2rem 0; font-size: 0.88rem; color: #444; overflow-wrap: anywhere }
.formula { overflow-x: auto; padding: 0.35rem 0 }
math { font-size: 1.1rem; width: max-content; font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math }
.verified { border-color: #0072B2 } .failed { border-color: #D55E00 } .expected { border-color: #E69F00 } .undecided { border-color: #999 }`;

/** The result as a page that needs no script, font file or network. */
export async function checkHtml(result: CheckResult): Promise<string> {
  const { default: katex } = await import("katex");
  const block = (line: CheckedLine): string => {
    if (line.kind !== "claim" && line.kind !== "definition") {
      return line.kind === "heading" ? `<h2>${proseHtml(line.text)}</h2>` : `<p>${proseHtml(line.text)}</p>`;
    }
    const math = katex.renderToString(line.tex, { output: "mathml", displayMode: true, maxExpand: 100_000 });
    const details = (line.kind === "claim" ? detailsOf(line) : line.hints).map(escapeHtml);
    if (line.kind === "claim") details[0] = `<b>${verdictOf(line)}.</b> ${details[0]}`;
    const surprise = line.kind === "claim" && line.verdict !== "undecided" && line.verdict !== line.expected;
    const style = line.kind !== "claim" ? "" : surprise ? "failed" : line.verdict.replace("failed", "expected");
    return `<div class="line ${style}"><div class="formula">${math}</div>${details.map((text) => `<p>${text}</p>`).join("")}</div>`;
  };
  const body = [`<h1>${titleOf(result)}</h1>`, `<p>${summaryOf(result)}</p>`, ...result.lines.map(block)];
  return htmlPage(titleOf(result), body.join("\n"), STYLE);
}
