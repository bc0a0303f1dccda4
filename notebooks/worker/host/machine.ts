// What the package asks of Node and of its machine, as a Web Worker answers it. site.config.ts puts this in their place.

import { InputError } from "../../../lib/errors.js";
import { textOf } from "../../../lib/file-text.js";

/** Browsers do not say how much memory is free, and end a tab that takes much more than this. */
const TAB_BYTES = 2e9;

export const availableParallelism = (): number => 1;
export const usableMemory = (): number => TAB_BYTES;
/** A worker is stopped from outside, so it need not pause for signals. */
export const setImmediate = async (): Promise<void> => {};

export function mapInWorkers(): never {
  throw new Error("a page has one thread for each computation");
}

let files: Record<string, Uint8Array> = {};

/** Sets the files that can be read, by their names. */
export function mount(byName: Record<string, Uint8Array>): void {
  files = byName;
}

/** A page is told a file's name and not its folder, so only the end of `path` counts. */
export function readBytes(path: string, maxBytes: number): Uint8Array {
  const name = path.replace(/.*[/\\]/, "");
  if (!Object.hasOwn(files, name)) throw new InputError(`Cannot read ${path}: it is not attached. Attach ${name}.`);
  if (files[name].length <= maxBytes) return files[name];
  throw new InputError(`Cannot read ${path}: it is larger than the limit of ${maxBytes} bytes.`);
}

export const readText = (path: string, maxBytes: number): string => textOf(readBytes(path, maxBytes), path);
