import { InputError, isUserError } from "../../../lib/errors.js";
import { html } from "../html.js";

interface UploadOptions {
  /** Takes one file. It throws an InputError to refuse it. */
  read(file: File): Promise<void>;
  /** Where the reasons for refusals are shown. */
  message: HTMLElement;
  /** Files that are dropped here count too. */
  target?: HTMLElement;
  multiple?: boolean;
}

/** A button that asks for a file, or with `multiple` for several. */
export function uploadButton(label: string, { read, message, target, multiple = false }: UploadOptions): HTMLElement {
  const input = html<HTMLInputElement>`<input type="file" aria-label=${label} multiple=${multiple} hidden>`;
  async function take(files: FileList | null): Promise<void> {
    message.textContent = "";
    for (const file of Array.from(files ?? []).slice(0, multiple ? undefined : 1)) {
      await read(file).catch((error) => {
        if (!isUserError(error)) throw error;
        message.append(message.textContent ? " " : "", error.message);
      });
    }
  }
  input.onchange = () => {
    take(input.files);
    // The same file can then be opened again, once it is mended.
    input.value = "";
  };
  for (const type of ["dragover", "drop"] as const) {
    target?.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
  return html`<span><button onclick=${() => input.click()}>${label}</button>${input}</span>`;
}

/** The content of a file of at most `maxBytes`. */
export async function bytesOf(file: File, maxBytes: number): Promise<Uint8Array> {
  const refuse = (reason: string): never => {
    throw new InputError(`Cannot read ${file.name}: ${reason}.`);
  };
  if (file.size > maxBytes) refuse(`it is larger than the limit of ${maxBytes} bytes`);
  return new Uint8Array(await file.arrayBuffer().catch(() => refuse("it is a folder, or the browser may not open it")));
}
