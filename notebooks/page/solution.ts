import { detailsOf, summaryOf, verdictOf } from "../../verification/derivations/report.js";
import type { CheckedLine, CheckResult } from "../../verification/derivations/result.js";
import { html } from "./html.js";
import { formula, symbols } from "./text.js";

function step(line: CheckedLine): Element {
  if (line.kind !== "claim" && line.kind !== "definition") {
    return line.kind === "heading" ? html`<h3>${symbols(line.text)}</h3>` : html`<p>${symbols(line.text)}</p>`;
  }
  const isClaim = line.kind === "claim";
  const mark = isClaim ? (line.verdict === "failed" && line.expected === "failed" ? "erratum" : line.verdict) : "";
  const details = (isClaim ? detailsOf(line) : line.hints).join(" ");
  return html`<div class="step ${mark}">
    ${formula(line.tex, true)}
    <p>${isClaim ? html`<b>${verdictOf(line)}.</b>` : ""} ${details}</p>
  </div>`;
}

/** The lines of a checked worksheet in TeX, each claim with its verdict. */
export function solution(result: CheckResult | null): Element {
  const summary = result && result.lines.length > 1 ? html`<p class="summary">${summaryOf(result)}</p>` : "";
  return html`<div class="solution">${summary}${result?.lines.map(step)}</div>`;
}
