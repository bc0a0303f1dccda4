// A control's value is the text as typed. The package reads it, and says what is wrong with an impossible one.

import { tabulate } from "../../lib/arrays.js";
import { html } from "./html.js";
import { symbols } from "./text.js";

export interface Control<Value = string> extends HTMLElement {
  readonly value: Value;
}

const withValue = <Value>(element: Element, get: () => Value): Control<Value> =>
  Object.defineProperty(element, "value", { get }) as Control<Value>;

/** Stops for a slider, from `from` to `to` in equal steps. */
export function steps(from: number, to: number, step = 1): number[] {
  return tabulate(Math.round((to - from) / step) + 1, (i) => Number((from + i * step).toPrecision(12)));
}

/** Stops for a slider, at `digits` times each power of ten from `from` to `to`. */
export function decades(from: number, to: number, digits = [1, 2, 5]): number[] {
  const powers = steps(Math.floor(Math.log10(from)), Math.ceil(Math.log10(to)));
  return powers
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((stop) => stop >= from && stop <= to);
}

/** A slider over rising `stops`, beside a box that takes any other value. */
export function slider(label: string, stops: readonly number[], value: number): Control {
  const box =
    html`<input type="text" size="7" spellcheck="false" autocapitalize="off" value=${value}>` as HTMLInputElement;
  const range = html`<input type="range" min="0" max=${stops.length - 1} aria-label=${label}>` as HTMLInputElement;
  box.oninput = () => {
    const typed = /^\s*(inf|∞)/i.test(box.value) ? Number.POSITIVE_INFINITY : Number(box.value);
    range.valueAsNumber = Math.max(
      0,
      stops.findLastIndex((stop) => stop <= typed),
    );
    range.ariaValueText = box.value;
  };
  range.oninput = () => {
    range.ariaValueText = box.value = String(stops[range.valueAsNumber]).replace("Infinity", "inf");
  };
  box.dispatchEvent(new Event("input"));
  return withValue(html`<div class="control"><label><span>${symbols(label)}</span>${box}</label>${range}</div>`, () =>
    box.value.trim(),
  );
}

/** A box for text, with buttons that fill in `examples`. Several `rows` make it take several lines. */
export function textBox(label: string, examples: readonly string[], rows = 1): Control {
  const typing = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const box = (
    rows > 1 ? html`<textarea rows=${rows} ${typing}>` : html`<input type="text" ${typing}>`
  ) as HTMLInputElement;
  box.value = examples[0];
  const fill = (example: string) => (): void => {
    box.value = example;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const buttons = examples.map((example) => html`<button onclick=${fill(example)}>${example}</button>`);
  const element = html`<div class="text-box"><label><span>${symbols(label)}</span>${box}</label><div class="examples">${buttons}</div></div>`;
  return withValue(element, () => box.value.trimEnd());
}

/** A choice of one value. The keys of `options` are what the reader sees. */
export function choice(label: string, options: Record<string, string>): Control {
  const items = Object.entries(options).map(([name, value]) => html`<option value=${value}>${name}</option>`);
  const menu = html`<select>${items}</select>` as HTMLSelectElement;
  return withValue(html`<div class="control"><label><span>${label}</span>${menu}</label></div>`, () => menu.value);
}

/** Controls that stay in view while the page scrolls. The value has the same keys. */
export function controls(group: Record<string, Control>): Control<Record<string, string>> {
  const values = (): Record<string, string> =>
    Object.fromEntries(Object.entries(group).map(([key, control]) => [key, control.value]));
  return withValue(
    html`<div class="controls" role="group" aria-label="Settings">${Object.values(group)}</div>`,
    values,
  );
}
