import { type Command, Option } from "commander";
import type { Figure } from "../../lib/figure.js";
import { checkFigurePath, writeFigure } from "../../lib/figure-file.js";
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

/** Prints the data on standard output and the notes on standard error, and writes the figure. */
export async function printOutput(output: Output, { json, csv, plot }: OutputFlags): Promise<void> {
  process.stdout.write(csv ? toCsv(await output.rows()) : `${json ? toJson(output.result) : await output.text()}\n`);
  for (const note of output.result.notes ?? []) console.error(`Note: ${note}`);
  if (plot === undefined) return;
  await writeFigure(await output.figure(), plot);
  console.error(`Wrote ${plot}`);
}
