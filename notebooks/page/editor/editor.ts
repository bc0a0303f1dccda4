/// <reference types="vite/client" />
import { defaultKeymap, history, historyField, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { html } from "../html.js";
import { draftOf, keepDraft, textOfOtherTab } from "./draft.js";
import "./editor.css";
import { type Mark, marksField, setMarks } from "./marks.js";
import { recall } from "./storage.js";

export interface EditorOptions {
  /** The name under which the browser keeps the text. */
  name: string;
  label: string;
  /** The text of a first visit, and the words in an empty box. */
  first?: string;
  hint: string;
  onChange(): void;
  /** Ctrl+Enter. */
  onSubmit?(): void;
}

/** Each change by these methods is one step that the reader can undo. */
export interface Editor {
  element: HTMLElement;
  /** Buttons for undo and redo, which a phone has no keys for. */
  buttons: HTMLElement[];
  text(): string;
  replace(text: string): void;
  append(line: string): void;
  mark(marks: readonly Mark[]): void;
  goTo(line: number): void;
  destroy(): void;
}

const NOT_KEPT = "This browser does not keep the text, so it will be gone when you leave. Save it as a file.";
const FOLLOWED = "This is the text of another tab, which is newer. Undo brings back the one that was here.";
const FIELDS = { history: historyField };

function restored(name: string, first: string, extensions: Extension): EditorState {
  const { state } = draftOf(name);
  return state
    ? EditorState.fromJSON(state, { extensions }, FIELDS)
    : EditorState.create({ doc: recall(name) ?? first, extensions });
}

/** A box that grows with its text, numbers its lines, and keeps what is typed. */
export function editor({ name, label, first = "", hint, onChange, onSubmit }: EditorOptions): Editor {
  const fate = (): string => (draftOf(name).isRefused ? NOT_KEPT : "");
  const warning = html`<p class="message" role="alert">${fate()}</p>`;
  const text = (): string => view.state.doc.toString();
  function changed(): void {
    keepDraft(name, text(), view.state.toJSON(FIELDS));
    warning.textContent = fate();
    onChange();
  }
  const submit = (): boolean => {
    onSubmit?.();
    return Boolean(onSubmit);
  };
  const view = new EditorView({
    state: restored(name, first, [
      ...[history(), lineNumbers(), placeholder(hint), EditorView.lineWrapping, marksField],
      keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
      // The page reads a dropped file, as it does an opened one.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
    ]),
  });

  function change(from: number, insert: string): void {
    view.dispatch({ changes: { from, to: view.state.doc.length, insert }, annotations: isolateHistory.of("full") });
  }

  /** Takes what another tab has typed, which the next key here would otherwise overwrite. */
  function follow(): void {
    const newer = textOfOtherTab(name);
    if (newer === undefined || newer === text()) return;
    change(0, newer);
    warning.textContent ||= FOLLOWED;
  }
  const listening = new AbortController();
  for (const event of ["focus", "pageshow"]) addEventListener(event, follow, listening);
  // `onChange` may use the editor, which its caller does not have yet.
  queueMicrotask(follow);

  return {
    element: html`<div class="editor">${view.dom}${warning}</div>`,
    buttons: [
      html`<button onclick=${() => undo(view)}>Undo</button>`,
      html`<button onclick=${() => redo(view)}>Redo</button>`,
    ],
    text,
    replace: (whole) => change(0, whole),
    append: (line) => change(view.state.doc.length, /(^|\n)$/.test(text()) ? line : `\n${line}`),
    mark: (marks) => view.dispatch({ effects: setMarks.of(marks) }),
    goTo(line) {
      const { doc } = view.state;
      view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
      view.focus();
    },
    destroy() {
      listening.abort();
      view.destroy();
    },
  };
}
