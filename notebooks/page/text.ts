import katex from "katex";
import { type Cell, formatCell, type Row } from "../../lib/table.js";
import { html } from "./html.js";

/** A typeset formula. A `block` has a line of its own, which scrolls if it is too wide. */
export function formula(source: string, block = false): HTMLElement {
  const element = html`<span class=${block ? "formula scrolls" : null}>`;
  katex.render(source, element, { displayMode: block, fleqn: true, maxExpand: 100_000, throwOnError: false });
  return element;
}

/** Takes the place of Notebook Kit's own `tex`, which loads KaTeX from the network. */
export const tex = Object.assign((source: TemplateStringsArray) => formula(String.raw(source)), {
  block: (source: TemplateStringsArray) => formula(String.raw(source), true),
});

/** Text in which ε_g gets its subscript. What it quotes is the reader's own, and stays as it is. */
export function symbols(text: string): (string | Element)[] {
  const lowered = (words: string): (string | Element)[] =>
    words
      .split(/(?<=(?<!\p{L})\p{L})_([a-zA-Z\d]{1,2})\b/u)
      .map((part, i) => (i % 2 ? html`<sub>${part}</sub>` : part));
  return text.split(/("[^"]*")/).flatMap((part, i) => (i % 2 ? part : lowered(part)));
}

/** The reason for a blank, which may take a computation of its own. */
type Why = string | Promise<string> | null | false;

/** Without a reason there is no result, which the style sheet puts in words. */
function reason(why?: Why): Element {
  const line = html`<p class=${why ? "why" : "why no-result"}>`;
  if (typeof why === "string") line.append(...symbols(why));
  else if (why) why.then((text) => line.append(...symbols(text)));
  return line;
}

const isBlank = (cell: Cell): boolean => cell === undefined || cell === null;

/** Live numbers by their labels. `why` is shown if one of them is missing. */
export function readout(values: Record<string, Cell>, why?: Why): Element {
  const item = ([label, value]: [string, Cell]): Element =>
    html`<div data-label=${label}><dt>${symbols(label)}</dt><dd>${formatCell(value)}</dd></div>`;
  return html`<div class="readout">
    <dl>${Object.entries(values).map(item)}</dl>${Object.values(values).some(isBlank) ? reason(why) : ""}
  </div>`;
}

/** Overlaps and errors this small are rounding. */
const ROUNDING = 1e-15;

function tableCell(cell: Cell): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return formatCell(typeof cell === "number" && Math.abs(cell) < ROUNDING ? 0 : cell);
}

/** The fields of `rows` that `headings` names. `why` is shown if there is no row, or a field is missing. */
export function table(rows: readonly Row[] | undefined, headings: Record<string, string>, why?: Why): Element {
  const hasBlank = !rows?.length || rows.some((row) => Object.keys(headings).some((key) => isBlank(row[key])));
  const line = (row: Row): Element =>
    html`<tr>${Object.keys(headings).map((key) => html`<td>${tableCell(row[key])}</td>`)}</tr>`;
  return html`<div class="table"><div class="scrolls"><table>
    <thead><tr>${Object.values(headings).map((heading) => html`<th>${symbols(heading)}</th>`)}</tr></thead>
    <tbody>${rows?.map(line)}</tbody>
  </table></div>${hasBlank ? reason(why) : ""}</div>`;
}
