// The files that an experiment names, such as the matrix of `T: teacher.csv`.

import { get, set } from "idb-keyval";
import { isUserError } from "../../../lib/errors.js";
import { LIMITS } from "../../../theory/experiment/limits.js";
import { storageKey } from "../editor/storage.js";
import { bytesOf, uploadButton } from "../editor/upload.js";
import { html } from "../html.js";

export interface Attachments {
  element: HTMLElement;
  files(): Record<string, Uint8Array>;
  /** What tells these files from others, and from their earlier versions. */
  stamps(): string[];
}

const KEY = storageKey("workbench:attachments");
const NOT_KEPT = "This browser does not keep the attached files, so they will be gone when you leave.";

export async function attachments(onChange: () => void): Promise<Attachments> {
  const files: Map<string, { bytes: Uint8Array; stamp: string }> = (await get(KEY).catch(() => undefined)) ?? new Map();
  const list = html`<span class="tools">`;
  const message = html`<p class="message" role="alert">`;

  function show(): void {
    const detach = (name: string) => (): unknown => files.delete(name) && changed();
    const chip = (name: string): Element =>
      html`<button aria-label="Remove ${name}" onclick=${detach(name)}>${name} ×</button>`;
    list.replaceChildren(...[...files.keys()].map(chip));
  }

  async function changed(problems: string[] = []): Promise<void> {
    await set(KEY, files).catch(() => problems.push(NOT_KEPT));
    message.textContent = problems.join(" ");
    show();
    onChange();
  }

  async function attach(chosen: File[]): Promise<void> {
    const problems: string[] = [];
    for (const file of chosen) {
      try {
        const { name, size, lastModified } = file;
        files.set(name, { bytes: await bytesOf(file, LIMITS.resultBytes), stamp: [name, size, lastModified].join() });
      } catch (error) {
        if (!isUserError(error)) throw error;
        problems.push(error.message);
      }
    }
    await changed(problems);
  }

  show();
  const button = uploadButton("Attach files that it names", attach, { multiple: true });
  return {
    element: html`<div><div class="tools">${button}${list}</div>${message}</div>`,
    files: () => Object.fromEntries([...files].map(([name, { bytes }]) => [name, bytes])),
    stamps: () => [...files.values()].map(({ stamp }) => stamp),
  };
}
