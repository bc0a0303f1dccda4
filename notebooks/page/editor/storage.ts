// A reader's work, kept by the browser. It may refuse, as when it is full or its user blocks site data.

import { get, update } from "idb-keyval";

type Place = "localStorage" | "sessionStorage";

const storageKey = (name: string): string => `soft-committee:${name}`;

export function recall(name: string, place: Place = "localStorage"): string | undefined {
  try {
    return window[place].getItem(storageKey(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Whether the browser took it. */
export function keep(name: string, text: string, place: Place = "localStorage"): boolean {
  try {
    window[place].setItem(storageKey(name), text);
    return true;
  } catch {
    return false;
  }
}

/** For values that are large, or no text. */
export async function recallData<Value>(name: string): Promise<Value | undefined> {
  try {
    return await get(storageKey(name));
  } catch {
    return undefined;
  }
}

/** Whether the browser took it. `change` gets what is kept now, which another tab may have written. */
export async function keepData<Value>(name: string, change: (kept?: Value) => Value): Promise<boolean> {
  try {
    await update(storageKey(name), change);
    return true;
  } catch {
    return false;
  }
}
