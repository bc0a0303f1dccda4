import { fstatSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { type Command, Option } from "commander";
import { ComputationError } from "../../lib/errors.js";
import type { Figure } from "../../lib/figure.js";
import { checkFigurePath, writeFigure } from "../../lib/figure-file.js";
import { systemReason } from "../../lib/files.js";
import { toJson } from "../../lib/format.js";
import { type Row, toCsv } from "../../lib/table.js";

/** A result and the ways to print it. Only the one asked for is built. */
export interface Output {
  result: { notes?: string[] };
  text(): string | Promise<string>;
  rows(): Row[] | Promise<Row[]>;
  figure(): Figure | Promise<Figure>;
}

export interface OutputFlags {
  json?: boolean;
  csv?: boolean;
  plot?: string;
}

/** Adds `--json`, `--csv`, `--plot` and the examples at the end of `--help`. */
export function addOutputFlags(command: Command, examples: readonly string[]): void {
  const checked = (path: string): string => {
    checkFigurePath(path);
    return path;
  };
  command
    .addOption(new Option("--json", "print the whole result as JSON").conflicts("csv"))
    .option("--csv", "print the data as CSV")
    .option("--plot <file>", "write a figure: .svg, .png, .html or a Vega-Lite .json", checked)
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  committee ${example}`).join("\n")}`);
}

/** Resolves once all of `text` has left, so that no note can get into it. */
async function print(text: string): Promise<void> {
  try {
    // Node's stream for a file ignores a short write, as on a full disk.
    if (fstatSync(1).isFile()) writeFileSync(1, text);
    else await promisify<string, void>(process.stdout.write).call(process.stdout, text);
  } catch (error) {
    // A reader that stops early, such as head, is no fault, and a figure may still be on its way.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
    throw new ComputationError(`Cannot write the output: ${systemReason(error)}.`);
  }
}

/** Prints the data on standard output and the notes on standard error, and writes the figure. `input` is what was typed. */
export async function printOutput(output: Output, { json, csv, plot }: OutputFlags, input = {}): Promise<void> {
  if (csv) await print(toCsv(await output.rows()));
  else if (json) await print(`${toJson(await (await import("./saved-result.js")).withGiven(output.result, input))}\n`);
  else await print(`${await output.text()}\n`);
  for (const note of output.result.notes ?? []) console.error(`Note: ${note}`);
  if (plot === undefined) return;
  await writeFigure(await output.figure(), plot);
  console.error(`Wrote ${plot}`);
}
