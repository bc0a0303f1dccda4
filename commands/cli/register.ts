import { type Command, Option } from "commander";
import { InputError } from "../../lib/errors.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Command as Definition } from "../command.js";
import { addExperimentFlags, readExperiment } from "./experiment-flags.js";
import { addOutputFlags, type Output, printOutput } from "./output.js";
import { withProgress } from "./progress.js";

/** The command line's view of a command that takes an experiment. */
export interface ExperimentCommand extends Pick<Definition, "name" | "summary" | "examples" | "keys" | "parallel"> {
  /** Adds the command's own flags, whose values reach `run` in `flags`. */
  configure?(command: Command): void;
  run(input: ExperimentInput, options: RunOptions, flags: Record<string, unknown>): Promise<Output>;
}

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
    const typed = { ...command.opts(), arguments: command.processedArgs };
    const { input, flags } = await readExperiment(command.processedArgs.at(-1), typed);
    const threads = flags.threads as number | undefined;
    const output = await withProgress((onProgress) => definition.run(input, { threads, onProgress }, flags));
    await printOutput(output, flags, input);
  });
}

/** Adds a command of the registry. */
export function registerCommand(program: Command, definition: Definition): void {
  registerExperimentCommand(program, {
    ...definition,
    configure(command) {
      for (const { usage, help, read } of definition.flags ?? []) {
        command.addOption(read ? new Option(usage, help).argParser(read) : new Option(usage, help));
      }
    },
    async run(input, options, flags) {
      const result = await (await definition.load()).compute(input, { ...flags, ...options });
      return {
        result,
        text: () => definition.text(result),
        rows: () => definition.rows(result, flags),
        figure: () => definition.figure(result, flags),
      };
    },
  });
}
