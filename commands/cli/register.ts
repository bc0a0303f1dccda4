import { type Command, Option } from "commander";
import { InputError } from "../../lib/errors.js";
import { EXPERIMENT_KEYS, type ExperimentInput, keyOf } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { Command as Definition } from "../command.js";
import { addExperimentFlags, readExperiment } from "./experiment-flags.js";
import { figureOptions } from "./figure-flags.js";
import { type Output, printOutput } from "./output.js";
import { checkInput } from "./overwrite.js";
import { withProgress } from "./progress.js";
import { runCommand } from "./run.js";

/** An entry of `committee --help`. */
export interface Subcommand extends Pick<Definition, "name" | "summary" | "examples"> {
  /** Adds its arguments, its flags and its action. `--json`, `--csv` and `--plot` are added for it. */
  declare(command: Command): void;
}

/** The command line's view of a command that takes an experiment. */
export interface ExperimentCommand extends Pick<Definition, "name" | "summary" | "examples" | "keys"> {
  /** Adds the command's own flags, whose values reach `run` in `flags`. */
  configure?(command: Command): void;
  run(input: ExperimentInput, options: RunOptions, flags: Record<string, unknown>): Promise<Output>;
}

export function readThreads(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text))
    throw new InputError(`threads: must be a whole number from 1 to 999, not "${text}".`);
  return Number(text);
}

/** Lets a switch such as `--spherical` take the list `true,false`. Any other word after it is the experiment file. */
function allowListedSwitches(command: Command): void {
  const switches: string[] = EXPERIMENT_KEYS.filter((key) => keyOf(key).form === "switch");
  for (const option of command.options) option.optional ||= !option.negate && switches.includes(option.attributeName());
  command.hook("preAction", () => {
    const file = command.registeredArguments.length - 1;
    for (const key of switches) {
      const value = command.getOptionValue(key);
      if (typeof value !== "string" || /^[[\s]*(true|false|yes|no|on|off|0|1)\s*([,\]]|$)/i.test(value)) continue;
      if (command.processedArgs[file] !== undefined) continue;
      command.processedArgs[file] = value;
      command.setOptionValue(key, true);
    }
  });
}

/** `committee NAME [file] [flags]`. */
export function experimentSubcommand({ keys, configure, run, ...help }: ExperimentCommand): Subcommand {
  const declare = (command: Command): void => {
    configure?.(command);
    command.argument("[file]", "an experiment in YAML or JSON; flags override it");
    addExperimentFlags(command, keys);
    command.option("--threads <count>", "most worker threads (default: all cores)", readThreads);
    allowListedSwitches(command);
    command.action(async () => {
      const typed = { ...command.opts(), arguments: command.processedArgs };
      const { input, flags } = await readExperiment(command.processedArgs.at(-1), typed, (path) =>
        checkInput(path, typed),
      );
      await figureOptions(flags);
      const threads = flags.threads as number | undefined;
      const output = await withProgress((onProgress) => run(input, { threads, onProgress }, flags));
      await printOutput(output, flags, input);
    });
  };
  return { ...help, declare };
}

/** A command of the registry on the command line. */
export function subcommandOf(definition: Definition): Subcommand {
  return experimentSubcommand({
    ...definition,
    configure(command) {
      for (const { usage, help, read } of definition.flags ?? []) {
        command.addOption(read ? new Option(usage, help).argParser(read) : new Option(usage, help));
      }
    },
    run: (input, options, flags) => runCommand(definition, input, options, flags),
  });
}
