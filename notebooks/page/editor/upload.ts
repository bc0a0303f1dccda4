import { InputError } from "../../../lib/errors.js";
import { html } from "../html.js";

/** A button that asks for a file, or with `multiple` for several. Files that are dropped on `target` count too. */
export function uploadButton(
  label: string,
  onFiles: (files: File[]) => void,
  { target, multiple = false }: { target?: HTMLElement; multiple?: boolean },
): HTMLElement {
  const input = html<HTMLInputElement>`<input type="file" aria-label=${label} multiple=${multiple} hidden>`;
  const take = (files?: FileList | null): unknown => files?.length && onFiles(Array.from(files));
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
