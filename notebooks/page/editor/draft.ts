// The browser keeps one text for all tabs. Each tab also keeps its own, with the steps that can be undone.

import { keep, recall } from "./storage.js";

interface Draft {
  /** The editor's state. */
  state?: object;
  /** The shared text as this tab last saw it. Any other comes from another tab. */
  seen?: string;
  /** Whether the browser has refused to keep the text. */
  isRefused?: boolean;
}

/** These outlast a box, such as that of one problem, even if the browser keeps nothing. */
const drafts = new Map<string, Draft>();

// The browser then asks before it leaves the page.
addEventListener(
  "beforeunload",
  (event) => [...drafts.values()].some((draft) => draft.isRefused) && event.preventDefault(),
);

export function draftOf(name: string): Draft {
  const draft = drafts.get(name) ?? JSON.parse(recall(name, "sessionStorage") ?? "{}");
  drafts.set(name, draft);
  return draft;
}

export function keepDraft(name: string, text: string, state: object): void {
  const isRefused = !keep(name, text) && text !== "";
  const draft = { state, seen: recall(name), isRefused };
  drafts.set(name, draft);
  keep(name, JSON.stringify(draft), "sessionStorage");
}

/** What another tab has typed since this one last did. */
export function textOfOtherTab(name: string): string | undefined {
  const shared = recall(name);
  return shared === draftOf(name).seen ? undefined : shared;
}
