// An experiment file on its way through a command, by the code that the command line uses.

import { readExperiment } from "../../commands/cli/experiment-flags.js";
import { figureOptions } from "../../commands/cli/figure-flags.js";
import type { Output } from "../../commands/cli/output.js";
import { runCommand, withOwnFlags } from "../../commands/cli/run.js";
import { withGiven } from "../../commands/cli/saved-result.js";
import { findCommand } from "../../commands/registry.js";
import { sweepOutput } from "../../commands/sweep/output.js";
import { isUserError } from "../../lib/errors.js";
import { withRecord } from "../../lib/figure-record.js";
import type { FigureOptions } from "../../lib/restyle/options.js";
import { styleFigure } from "../../lib/restyle/restyle.js";
import { mount } from "./host/machine.js";
import { sweep } from "./host/sweep.js";
import type { Frame } from "./protocol.js";

export type Task = {
  command: string;
  /** Whether it runs as `committee sweep COMMAND`. */
  isSweep: boolean;
  /** The name of the experiment among `files`. */
  file: string;
  files: Record<string, Uint8Array>;
  flags: Record<string, unknown>;
};

/** `result` is what `--json` prints. */
export interface Printout extends Frame {
  text: string;
  /** What the figure's options have to say, or why there is no figure. */
  figureNotes: string[];
  /** Whether the file gives its figure a layout, which a screen then keeps. */
  isStyled: boolean;
}

async function drawn(output: Output, record: object, options: FigureOptions): Promise<Partial<Printout>> {
  const isStyled = Object.keys(options).length > 0;
  try {
    const plain = withRecord(await output.figure(), { ...record, figure: isStyled ? options : undefined });
    const { figure, notes } = isStyled ? await styleFigure(plain, options) : { figure: plain, notes: [] };
    return { figure, figureNotes: notes, isStyled };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { figureNotes: [`There is no figure. ${error.message}`] };
  }
}

export async function printoutOf(task: Task, onProgress: (fraction: number) => void): Promise<Printout> {
  mount(task.files);
  const command = findCommand(task.command);
  const { input, flags } = await readExperiment(task.file, task.flags);
  const style = await figureOptions({ plot: "figure.svg", section: flags.section as FigureOptions });
  const options = { threads: 1, onProgress };
  const output = task.isSweep
    ? sweepOutput(await sweep(command.name, withOwnFlags(command, input, flags), options), flags)
    : await runCommand(command, input, options, flags);
  const result = (await withGiven(output.result, input)) as Frame["result"];
  return {
    ...{ result, text: await output.text(), rows: await output.rows(), figureNotes: [], isStyled: false, progress: 1 },
    ...(await drawn(output, { command: command.name, ...result }, style)),
  };
}
