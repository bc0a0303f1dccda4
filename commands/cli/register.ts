import type { Command } from "commander";
import { InputError } from "../../lib/errors.js";
import type { ExperimentCommand } from "./command.js";
import { addExperimentFlags, readExperiment } from "./experiment-flags.js";
import { addOutputFlags, printOutput } from "./output.js";
import { withProgress } from "./progress.js";

export function readThreads(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text))
    throw new InputError(`threads: must be a whole number from 1 to 999, not "${text}".`);
  return Number(text);
}

/** Adds `committee NAME [file] [flags]`. */
export function registerExperimentCommand(program: Command, definition: ExperimentCommand): void {
  const command = program.command(definition.name).description(definition.summary);
  definition.configure?.(command);
  command.argument("[file]", "an experiment in YAML or JSON; flags override it");
  addExperimentFlags(command, definition.keys);
  if (definition.parallel) command.option("--threads <count>", "most worker threads (default: all cores)", readThreads);
  addOutputFlags(command, definition.examples);
  command.action(async () => {
    const flags = { ...command.opts(), arguments: command.processedArgs } as Record<string, unknown>;
    const input = await readExperiment(command.processedArgs.at(-1), flags);
    const threads = flags.threads as number | undefined;
    await printOutput(await withProgress((onProgress) => definition.run(input, { threads, onProgress }, flags)), flags);
  });
}
