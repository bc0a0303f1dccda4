// A control's value is the text as typed. The package reads it, and says what is wrong with an impossible one.

import { tabulate } from "../../lib/arrays.js";
import { html } from "./html.js";
import type { Control } from "./settings.js";
import { symbols } from "./text.js";

const TYPING = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

function asControl(element: Element, label: string, get: () => string, set: (value: string) => void): Control {
  return Object.defineProperties(element, { label: { value: label }, value: { get, set } }) as Control;
}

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
  const box = html<HTMLInputElement>`<input type="text" size="7" ${TYPING}>`;
  const range = html<HTMLInputElement>`<input type="range" min="0" max=${stops.length - 1} aria-label=${label}>`;
  const written = (stop: number): string => String(stop).replace("Infinity", "inf");
  function followBox(): void {
    const typed = /^\s*(inf|∞)/i.test(box.value) ? Number.POSITIVE_INFINITY : Number(box.value);
    range.valueAsNumber = Math.max(
      0,
      stops.findLastIndex((stop) => stop <= typed),
    );
    range.ariaValueText = box.value;
  }
  function set(text: string): void {
    box.value = text;
    followBox();
  }
  box.oninput = followBox;
  range.oninput = () => set(written(stops[range.valueAsNumber]));
  set(written(value));
  const element = html`<div class="control"><label><span>${symbols(label)}</span>${box}</label>${range}</div>`;
  return asControl(element, label, () => box.value.trim(), set);
}

/** A box for one line, which wraps if it is long, and buttons that fill in `examples`. */
export function textBox(label: string, examples: readonly string[]): Control {
  const box = html<HTMLTextAreaElement>`<textarea rows="1" ${TYPING}>`;
  box.onkeydown = ({ key }) => key !== "Enter";
  function set(text: string): void {
    box.value = text;
  }
  const fill = (example: string) => (): void => {
    set(example);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  set(examples[0]);
  const buttons = examples.map((example) => html`<button onclick=${fill(example)}>${example}</button>`);
  const element = html`<div class="text-box"><label><span>${symbols(label)}</span>${box}</label><div class="examples">${buttons}</div></div>`;
  return asControl(element, label, () => box.value.trimEnd(), set);
}

/** A choice of one value. The keys of `options` are what the reader sees. Any other value leaves it as it is. */
export function choice(label: string, options: Record<string, string>): Control {
  const items = Object.entries(options).map(([name, value]) => html`<option value=${value}>${name}</option>`);
  const menu = html<HTMLSelectElement>`<select>${items}</select>`;
  function set(value: string): void {
    if (Object.values(options).includes(value)) menu.value = value;
  }
  const element = html`<div class="control"><label><span>${symbols(label)}</span>${menu}</label></div>`;
  return asControl(element, label, () => menu.value, set);
}
