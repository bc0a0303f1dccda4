// The files that an experiment names, such as the matrix of `T: teacher.csv`.

import { LIMITS } from "../../../theory/experiment/limits.js";
import { keepData, recallData } from "../editor/storage.js";
import { bytesOf, uploadButton } from "../editor/upload.js";
import { html } from "../html.js";

export interface Attachments {
  element: HTMLElement;
  files(): Record<string, Uint8Array>;
  /** What tells these files from others, and from their earlier versions. */
  stamps(): string[];
}

type Files = Map<string, { bytes: Uint8Array; stamp: string }>;

const KEY = "workbench:attachments";
const NOT_KEPT = "This browser does not keep the attached files, so they will be gone when you leave.";

export async function attachments(onChange: () => void): Promise<Attachments> {
  const files: Files = (await recallData(KEY)) ?? new Map();
  const list = html`<span class="tools">`;
  const message = html`<p class="message" role="alert">`;

  function show(): void {
    const detach = (name: string) => (): unknown => change((each) => each.delete(name));
    const chip = (name: string): Element =>
      html`<button aria-label="Remove ${name}" onclick=${detach(name)}>${name} ×</button>`;
    list.replaceChildren(...[...files.keys()].map(chip));
  }

  /** Only the change is stored, so that the files of another tab stay. */
  async function change(edit: (files: Files) => unknown): Promise<void> {
    edit(files);
    const isKept = await keepData<Files>(KEY, (kept = new Map()) => {
      edit(kept);
      return kept;
    });
    if (!isKept) message.textContent ||= NOT_KEPT;
    show();
    onChange();
  }

  async function read(file: File): Promise<void> {
    const { name, size, lastModified } = file;
    const content = { bytes: await bytesOf(file, LIMITS.resultBytes), stamp: [name, size, lastModified].join() };
    await change((each) => each.set(name, content));
  }

  show();
  const button = uploadButton("Attach files that it names", { read, message, multiple: true });
  return {
    element: html`<div><div class="tools">${button}${list}</div>${message}</div>`,
    files: () => Object.fromEntries([...files].map(([name, { bytes }]) => [name, bytes])),
    stamps: () => [...files.values()].map(({ stamp }) => stamp),
  };
}
