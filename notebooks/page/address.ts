// A page's setting is its query, such as ?K=4&eta=0.3. Values that are the page's own are left out.

import { html } from "./html.js";

/** What the address held, and no control has taken. */
const untaken = new URLSearchParams(location.search);

function write(key: string, value: string | undefined): void {
  const address = new URL(location.href);
  if (value === undefined) address.searchParams.delete(key);
  else address.searchParams.set(key, value);
  if (address.href !== location.href) history.replaceState(null, "", address);
}

/** Sets `control` from the address, and the address from it. Returns the address's value if the control refused it. */
export function keepInAddress(key: string, control: HTMLElement & { value: string }): string | undefined {
  const usual = control.value;
  const given = new URLSearchParams(location.search).getAll(key).at(-1)?.trim();
  untaken.delete(key);
  if (given !== undefined) control.value = given;
  const record = (): void => write(key, control.value === usual ? undefined : control.value);
  // Browsers limit how often an address may change, so a slider is recorded when it is let go.
  control.addEventListener("input", ({ target }) => (target as HTMLInputElement).type === "range" || record());
  control.addEventListener("change", record);
  return given === control.value ? undefined : given;
}

/** Says at the top of the page which keys of the address it ignores. To be called once all controls are there. */
export function reportUnknownKeys(): void {
  const keys = [...new Set(untaken.keys())];
  if (!keys.length) return;
  for (const key of keys) untaken.delete(key);
  const names = keys.map((key) => `"${key}"`).join(" or ");
  const text = `This page has no setting ${names}, so that part of its address is ignored.`;
  document.querySelector("main")?.prepend(html`<p class="message" role="alert">${text}</p>`);
}
