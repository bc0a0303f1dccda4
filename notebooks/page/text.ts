import katex from "katex";
import { type Cell, formatCell, type Row } from "../../lib/table.js";
import { html } from "./html.js";

/** A typeset formula. A `block` has a line of its own, which scrolls if it is too wide. */
export function formula(source: string, block = false): HTMLElement {
  const element = html`<span class=${block ? "formula" : null}>`;
  katex.render(source, element, { displayMode: block, fleqn: true, maxExpand: 100_000, throwOnError: false });
  return element;
}

/** Takes the place of Notebook Kit's own `tex`, which loads KaTeX from the network. */
export const tex = Object.assign((source: TemplateStringsArray) => formula(String.raw(source)), {
  block: (source: TemplateStringsArray) => formula(String.raw(source), true),
});

/** Text in which ε_g gets its subscript. */
export function symbols(text: string): (string | Element)[] {
  return text
    .split(/(?<=(?<!\p{L})\p{L})_([a-zA-Z\d]{1,2})\b/u)
    .map((part, i) => (i % 2 ? html`<sub>${part}</sub>` : part));
}

/** Live numbers by their labels. */
export function readout(values: Record<string, Cell>): Element {
  const item = ([label, value]: [string, Cell]): Element =>
    html`<div data-label=${label}><dt>${symbols(label)}</dt><dd>${formatCell(value)}</dd></div>`;
  return html`<dl class="readout">${Object.entries(values).map(item)}</dl>`;
}

/** Overlaps and errors this small are rounding. */
const ROUNDING = 1e-15;

function tableCell(cell: Cell): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return formatCell(typeof cell === "number" && Math.abs(cell) < ROUNDING ? 0 : cell);
}

/** The fields of `rows` that `headings` names. */
export function table(rows: readonly Row[] | undefined, headings: Record<string, string>): Element {
  const line = (row: Row): Element =>
    html`<tr>${Object.keys(headings).map((key) => html`<td>${tableCell(row[key])}</td>`)}</tr>`;
  return html`<div class="table"><table>
    <thead><tr>${Object.values(headings).map((heading) => html`<th>${symbols(heading)}</th>`)}</tr></thead>
    <tbody>${rows?.map(line)}</tbody>
  </table></div>`;
}
