import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { ComputationError, InputError } from "./errors.js";
import { textOf } from "./file-text.js";

/** The system's words for a failed file operation, such as "no such file or directory". */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** A file of at most `maxBytes`. */
export function readBytes(path: string, maxBytes: number): Buffer {
  try {
    if (statSync(path).size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes} bytes`);
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${systemReason(error)}.`);
  }
}

export const readText = (path: string, maxBytes: number): string => textOf(readBytes(path, maxBytes), path);

const WRITE_BITS = 0o222;

/** Fails now if `path` could not be written later. */
export function checkWritable(path: string): void {
  try {
    accessSync(`${dirname(path)}/`, constants.W_OK);
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw new Error("it is a folder");
    // A rename would replace such a file without asking.
    if (old && !(old.mode & WRITE_BITS)) throw new Error("it is write-protected");
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${systemReason(error)}.`);
  }
}

/** Writes a file whole or not at all. A link is followed, and the old file's permissions stay. */
export async function writeWhole(path: string, content: string | Buffer): Promise<void> {
  let draft: string | undefined;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    // A pipe or a device has no content to lose, and must not be replaced by a file.
    if (old && !old.isFile()) return writeFileSync(path, content);
    const target = old ? realpathSync(path) : path;
    draft = `${target}.${crypto.randomUUID().slice(0, 8)}`;
    writeFileSync(draft, content, { flag: "wx", flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } catch (error) {
    if (draft && existsSync(draft)) rmSync(draft);
    throw new ComputationError(`Cannot write ${path}: ${systemReason(error)}.`);
  }
}
