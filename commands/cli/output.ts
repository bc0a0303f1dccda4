import { fstatSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { type Command, Option } from "commander";
import { ComputationError } from "../../lib/errors.js";
import type { Figure } from "../../lib/figure.js";
import { checkFigurePath, writeFigure } from "../../lib/figure-file.js";
import { withRecord } from "../../lib/figure-record.js";
import { systemReason } from "../../lib/files.js";
import { jsonPieces } from "../../lib/format.js";
import { pulse } from "../../lib/pulse.js";
import type { FigureOptions } from "../../lib/restyle/options.js";
import { columnsOf, type Row, toCsv } from "../../lib/table.js";
import { addFigureFlags, figureOptions, sectionFor } from "./figure-flags.js";
import { withProgress } from "./progress.js";

/** A result and the ways to print it. Only the one asked for is built. */
export interface Output {
  result: { notes?: string[] };
  /** The same for `jsonPieces`, with long lists that are made as they are printed. */
  streamed?(): object;
  /** Set if a part of the result could not be computed. The command then exits with 1. */
  hasFailures?: boolean;
  text(): string | Promise<string>;
  rows(): Row[] | Promise<Row[]>;
  /** The same rows, a few at a time. */
  batches?: Iterable<Row[]> | AsyncIterable<Row[]>;
  figure(): Figure | Promise<Figure>;
}

export interface OutputFlags {
  json?: boolean;
  csv?: boolean;
  plot?: string;
  /** The `figure` section of the experiment file. */
  section?: FigureOptions;
}

/** Adds `--json`, `--csv`, `--plot` with the flags of its figure, and the examples at the end of `--help`. */
export function addOutputFlags(command: Command, examples: readonly string[]): void {
  const checked = (path: string): string => {
    checkFigurePath(path);
    return path;
  };
  command
    .addOption(new Option("--json", "print the whole result as JSON").conflicts("csv"))
    .option("--csv", "print the data as CSV")
    .option("--plot <file>", "write a figure: .pdf, .svg, .png, .html or a Vega-Lite .json", checked)
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  committee ${example}`).join("\n")}`)
    .hook("preAction", async () => void (await figureOptions(command.opts())));
  addFigureFlags(command);
}

/** Text is gathered up to this many characters before it is written. */
const WRITE_SIZE = 65_536;

const goesToFile = (): boolean => fstatSync(1).isFile();

async function write(text: string): Promise<void> {
  if (!goesToFile()) return promisify<string, void>(process.stdout.write).call(process.stdout, text);
  // Node's stream for a file ignores a short write, as on a full disk.
  writeFileSync(1, text);
  pulse();
}

function* gathered(pieces: Iterable<string>): Generator<string> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_SIZE) continue;
    yield text;
    text = "";
  }
  yield `${text}\n`;
}

/** Few enough that their text is garbage while it is young. */
const ROWS_IN_A_PIECE = 200;

async function* csvPieces(output: Output): AsyncGenerator<string> {
  let header = true;
  for await (const rows of output.batches ?? [await output.rows()]) {
    const columns = columnsOf(rows);
    for (let from = 0; header || from < rows.length; from += ROWS_IN_A_PIECE) {
      yield toCsv(rows.slice(from, from + ROWS_IN_A_PIECE), { header, columns });
      header = false;
    }
  }
}

/** Resolves once all the text has left, so that no note can get into it. */
async function print(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  for await (const text of pieces) {
    try {
      await write(text);
    } catch (error) {
      // A reader that stops early, such as head, is no fault, and a figure may still be on its way.
      if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
      throw new ComputationError(`Cannot write the output: ${systemReason(error)}.`);
    }
  }
}

/** Prints the data on standard output and the notes on standard error, and writes the figure. `input` is what was typed. */
export async function printOutput(output: Output, flags: OutputFlags, input = {}): Promise<void> {
  const { json, csv, plot } = flags;
  if (output.hasFailures) process.exitCode = 1;
  const saved = async (): Promise<object> =>
    (await import("./saved-result.js")).withGiven(output.streamed?.() ?? output.result, input);
  const pieces = csv ? csvPieces(output) : gathered(json ? jsonPieces(await saved()) : [await output.text()]);
  // Anywhere but beside a file, a sign of progress could land in the midst of what someone reads.
  await (goesToFile() ? withProgress(() => print(pieces)) : print(pieces));
  for (const note of output.result.notes ?? []) console.error(`Note: ${note}`);
  if (plot === undefined) return;
  const options = await figureOptions(flags);
  const section = Object.keys(options).length ? sectionFor(options, plot) : undefined;
  const record = { command: process.argv[2], ...(await saved()), figure: section };
  const { notes } = await withProgress(async () =>
    writeFigure(withRecord(await output.figure(), record), plot, options),
  );
  for (const note of notes) console.error(`Note: ${note}`);
  console.error(`Wrote ${plot}`);
}
