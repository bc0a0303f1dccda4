// Verdicts and errors, shown in the text that they are about.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { html } from "../html.js";

export interface Mark {
  /** Counted from 1. */
  line: number;
  status: "verified" | "failed" | "undecided" | "unreadable";
  /** Shown under the line. */
  note?: string;
  /** The place of a slip, counted from 1 in the characters of `text`, which is by default the whole line. */
  column?: number;
  text?: string;
}

/** A line with several marks shows the first of these. */
const WORST_FIRST = ["failed", "unreadable", "undecided", "verified"];

class Note extends WidgetType {
  constructor(readonly text: string) {
    super();
  }
  override eq(other: Note): boolean {
    return other.text === this.text;
  }
  toDOM(): HTMLElement {
    return html`<div class="line-note">${this.text}</div>`;
  }
}

/** Where a slip's character is. A formula that macros or other lines went into is not in its line, and has no place. */
function placeOf(source: string, { column, text = source }: Mark): number | undefined {
  const start = source.indexOf(text.trim());
  if (!column || start < 0 || !text.trim()) return undefined;
  const before = [...text].slice(0, column - 1).join("").length - text.search(/\S/);
  return start + Math.max(0, Math.min(before, text.trim().length - 1));
}

function decorationsOf(marks: readonly Mark[], doc: Text): DecorationSet {
  const sorted = marks.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const seen = new Set<number>();
  const ranges = sorted.flatMap((mark) => {
    const { number, from, to, text } = doc.line(Math.min(mark.line, doc.lines));
    const [place, isFirst] = [placeOf(text, mark), !seen.has(number)];
    seen.add(number);
    return [
      isFirst ? Decoration.line({ attributes: { "data-status": mark.status } }).range(from) : [],
      place === undefined ? [] : Decoration.mark({ class: "slip" }).range(from + place, from + place + 1),
      mark.note ? Decoration.widget({ widget: new Note(mark.note), block: true, side: 1 }).range(to) : [],
    ].flat();
  });
  return Decoration.set(ranges, true);
}

export const setMarks = StateEffect.define<readonly Mark[]>();

/** A mark moves with its line, and goes as soon as that line is edited. */
export const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { changes, effects, startState, newDoc }) {
    const fresh = effects.find((effect) => effect.is(setMarks));
    if (fresh) return decorationsOf(fresh.value, newDoc);
    const isUntouched = (position: number): boolean => {
      const { from, to } = startState.doc.lineAt(position);
      return !changes.touchesRange(from, to);
    };
    return old.update({ filter: isUntouched }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
