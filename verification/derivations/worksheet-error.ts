import { InputError } from "../../lib/errors.js";

/** A line of a worksheet that cannot be read. `text` is the line; `line` and `column` count from 1. */
export class WorksheetError extends InputError {
  constructor(
    readonly line: number,
    readonly column: number,
    readonly reason: string,
    readonly text: string,
  ) {
    super(`line ${line}, column ${column}: ${reason}.`);
  }
}
