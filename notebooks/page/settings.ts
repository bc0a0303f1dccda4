// The controls of a page by their keys. Each is kept in the address, and has a place for the messages that concern it.

import { distinct } from "../../lib/arrays.js";
import { keepInAddress } from "./address.js";
import { html } from "./html.js";
import { symbols } from "./text.js";
import { keyAtFault, reworded } from "./wording.js";

/** It fires a bubbling "input" when the reader changes its value. */
export interface Control extends HTMLElement {
  value: string;
  readonly label?: string;
}

/** Where messages appear, and the control that they are about, if it is known. */
interface Place {
  board: HTMLElement;
  control?: Control;
}

const places = new Map<string, Required<Place>>();
/** For messages that name no control. */
let pinned: Place | undefined;
/** The message that each exhibit or control has at present. */
const complaints = new Map<Element, Place & { text: string }>();

/** A message of the package, with the labels of this page's controls for its keys. */
export function inPageWords(text: string): string {
  return reworded(text, (key) => places.get(key)?.control.label);
}

function showComplaints(): void {
  const all = [...complaints.values()];
  for (const { board, control } of places.values()) {
    const texts = distinct(all.filter((each) => each.board === board).map(({ text }) => text));
    board.replaceChildren(...texts.map((text) => html`<p class="message">${symbols(text)}</p>`));
    const box = control.querySelector("input, textarea, select") ?? control;
    box.ariaInvalid = String(all.some((each) => each.control === control));
  }
}

/** Shows `text` by the control that the package's `error` names. Without them, the message of `source` is withdrawn. */
export function complain(source: Element, error?: string, text = error): void {
  const place = (error && places.get(keyAtFault(error) ?? "")) || pinned;
  if (text && place) complaints.set(source, { ...place, text });
  else if (!complaints.delete(source)) return;
  showComplaints();
}

function register(key: string, control: Control, board: HTMLElement): void {
  places.set(key, { board, control });
  const refused = keepInAddress(key, control);
  if (refused === undefined) return;
  const problem = `${key}: the address asks for "${refused}", which is not on offer. The page shows its usual choice.`;
  complain(control, problem, inPageWords(problem));
  board.parentElement?.addEventListener("input", () => complain(control));
}

/** One control that scrolls with the page. `key` names it in the address and in the package's messages. */
export function setting(key: string, control: Control): Control {
  const board = html`<div class="messages">`;
  register(key, control, control.appendChild(board));
  return control;
}

/**
 * Controls that stay in view while the page scrolls. The value has the same keys. `feeds` names the control behind any
 * other key of the package, as in `{init: "asymmetry"}`.
 */
export function controls(group: Record<string, Control>, feeds: Record<string, string> = {}): HTMLElement {
  const board = html`<div class="messages">`;
  const element = html`<div class="controls" role="group" aria-label="Settings">${Object.values(group)}${board}</div>`;
  pinned = { board };
  for (const [key, control] of Object.entries(group)) register(key, control, board);
  for (const [key, name] of Object.entries(feeds)) places.set(key, { board, control: group[name] });
  const get = (): Record<string, string> =>
    Object.fromEntries(Object.entries(group).map(([key, control]) => [key, control.value]));
  return Object.defineProperty(element, "value", { get });
}
