import { entryOf, isProse, summaryOf } from "../../verification/derivations/report.js";
import type { CheckedLine, CheckResult } from "../../verification/derivations/result.js";
import { html } from "./html.js";
import { formula, symbols } from "./text.js";

function step(line: CheckedLine): Element {
  if (isProse(line))
    return line.kind === "heading" ? html`<h3>${symbols(line.text)}</h3>` : html`<p>${symbols(line.text)}</p>`;
  const { status, text, tex, verdict, details } = entryOf(line);
  return html`<div class="step ${status}">
    ${tex ? formula(tex, true) : html`<code>${text}</code>`}
    <p>${verdict ? html`<b>${verdict}.</b>` : ""} ${details.join(" ")}</p>
  </div>`;
}

/** The lines of a checked worksheet in TeX, each claim with its verdict. */
export function solution(result: CheckResult | null): Element {
  const summary = result && result.lines.length > 1 ? html`<p class="summary">${summaryOf(result)}</p>` : "";
  return html`<div class="solution">${summary}${result?.lines.map(step)}</div>`;
}
