// A reader's work, kept by the browser. It may refuse, as when it is full or its user blocks site data.

type Place = "localStorage" | "sessionStorage";

export const storageKey = (name: string): string => `soft-committee:${name}`;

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
