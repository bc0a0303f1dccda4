// From a file's bytes to its text, on a disk or in a page.
import { InputError } from "./errors.js";
import { findRecord } from "./figure-record.js";

/** Windows PowerShell saves redirected output in UTF-16, which starts with one of these marks. */
const UTF_16: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** The names of saved figures, other than Vega-Lite's JSON. */
const PICTURE = /\.(pdf|svg|png|html)$/i;

/** The text in a file's UTF-8 or UTF-16 bytes, without its byte-order mark. */
export function textOf(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder(UTF_16[bytes.subarray(0, 2).join()] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    const reason =
      error instanceof TypeError
        ? "it is not UTF-8 text; save it as plain text in that encoding"
        : (error as Error).message;
    throw new InputError(`Cannot read ${path}: ${reason}.`);
  }
}

/** The text of an experiment file, or the JSON of the experiment that a saved picture or page carries. */
export function experimentText(bytes: Uint8Array, path: string): string {
  if (!PICTURE.test(path)) return textOf(bytes, path);
  const record = findRecord(new TextDecoder().decode(bytes));
  if (record) return record;
  throw new InputError(
    `${path}: carries no experiment. A figure has one as --plot wrote it, and may lose it in an editor.`,
  );
}
