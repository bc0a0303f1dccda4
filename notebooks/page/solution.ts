/// <reference types="vite/client" />
// The lines of a checked solution in TeX, each claim with its verdict.

import { type Entry, entryOf, isProse } from "../../verification/derivations/report.js";
import type { CheckedLine } from "../../verification/derivations/result.js";
import { html } from "./html.js";
import "./solution.css";
import { formula, symbols } from "./text.js";

/** The checker's advice, where it names a flag of the command. */
export const inBoxWords = (text: string): string =>
  text.replace('--topic or a line "topic: …"', 'the menu of problems or a line "topic: …"');

function entry({ status, text, tex, verdict, details }: Entry, link: Element | string): Element {
  return html`<div class="step ${status}">
    ${tex ? formula(tex, true) : html`<code>${text}</code>`}
    <p>${link} ${verdict ? html`<b>${verdict}.</b>` : ""} ${inBoxWords(details.join(" "))}</p>
  </div>`;
}

/** With `goTo`, a formula has a button that leads to its line. */
export function solutionLine(line: CheckedLine, goTo?: (line: number) => void): Element {
  if (isProse(line))
    return line.kind === "heading" ? html`<h3>${symbols(line.text)}</h3>` : html`<p>${symbols(line.text)}</p>`;
  return entry(entryOf(line), goTo ? html`<button onclick=${() => goTo(line.line)}>Line ${line.line}</button>` : "");
}
