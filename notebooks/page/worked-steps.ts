import type { CheckedLine, CheckResult } from "../../verification/derivations/result.js";
import { html } from "./html.js";
import { createRunner } from "./runner.js";
import { solutionLine } from "./solution.js";

/** `lines` cut before each one of a `kind`. */
function cutBefore(kind: CheckedLine["kind"], lines: readonly CheckedLine[]): CheckedLine[][] {
  const starts = [...lines.keys()].filter((i) => i === 0 || lines[i].kind === kind);
  return starts.map((start, n) => lines.slice(start, starts[n + 1]));
}

/** A heading, and a button that reveals its steps one by one. A step is a sentence with the formulas after it. */
function part([heading, ...lines]: CheckedLine[]): Element {
  const steps = cutBefore("comment", lines);
  const shown = html`<div aria-live="polite">`;
  const next = html`<button>`;
  const hide = html`<button>Hide them</button>`;
  function reveal(count: number): void {
    const added = steps.slice(shown.children.length, count);
    if (count === 0) shown.replaceChildren();
    shown.append(...added.map((step) => html`<div>${step.map((line) => solutionLine(line))}</div>`));
    next.textContent = `Show step ${count + 1} of ${steps.length}`;
    [next.hidden, hide.hidden] = [count === steps.length, count === 0];
    if (document.activeElement === next && next.hidden) hide.focus();
  }
  next.onclick = () => reveal(shown.children.length + 1);
  hide.onclick = () => {
    reveal(0);
    next.focus();
  };
  reveal(0);
  return html`<section>${solutionLine(heading)}${shown}<div class="tools">${next}${hide}</div></section>`;
}

/** The parts of a problem's worked solution, which is checked when the reader asks for them. */
export function workedSteps(topic: string): Element {
  const parts = html`<div>`;
  const send = createRunner((answer) => {
    send.stop();
    if ("error" in answer) parts.replaceChildren(html`<p class="message" role="alert">${answer.error}</p>`);
    else parts.replaceChildren(...cutBefore("heading", (answer.result as CheckResult).lines).map(part));
  });
  function start(): void {
    if (parts.querySelector("section")) return;
    parts.replaceChildren(html`<p class="said">Checking the steps…</p>`);
    send({ job: "check", input: { topic } });
  }
  return html`<details class="worked" ontoggle=${start}><summary>List the parts of the solution</summary>${parts}</details>`;
}
