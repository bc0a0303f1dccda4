import { type Command, Option } from "commander";
import { InputError } from "../lib/errors.js";
import { EXPERIMENT_KEYS } from "../theory/experiment/schema.js";
import { type ExperimentCommand, registerExperimentCommand } from "./cli/register.js";
import { COMMANDS } from "./registry.js";

interface SweepFlags {
  arguments: string[];
  save?: string | false;
  summary?: boolean;
  x?: string;
  y?: string[];
  colour?: string;
  slurm?: boolean;
  sbatch?: string[];
  tasks?: number;
  wait?: boolean;
  plot?: string;
}

const note = (text: string): void => console.error(`Note: ${text}`);

const definition: ExperimentCommand = {
  name: "sweep",
  summary: "run a command over a grid, here or on Slurm",
  examples: [
    "sweep plateau -K 2:10 --eta 0.1,0.2,0.5 --plot plateaus.png",
    "sweep equilibrium --activation erf,relu -K 2:20 --csv",
    "sweep simulate examples/sweep.yaml --alpha 1:8:1",
    "sweep simulate examples/sweep.yaml --slurm --sbatch=--time=2:00:00",
  ],
  keys: EXPERIMENT_KEYS,
  parallel: true,
  configure(command) {
    command
      .argument("<command>", COMMANDS.map(({ name }) => name).join(", "))
      .option("--save <folder>", "where sweeps are saved, each in its own folder (default: committee-sweeps)")
      .option("--no-save", "save nothing")
      .option("--summary", "with --csv: the summary of each curve over time, instead of a row for each time")
      .option("--x <column>", "the figure's x axis (default: the swept key with most values)")
      .option("--y <columns>", "the figure's panels, such as epsilon,R", (text) => text.split(","))
      .option("--colour <column>", "the figure's colours (default: the other swept keys)")
      .addOption(new Option("--color <column>").hideHelp())
      .option("--slurm", "submit the missing points as a Slurm job array; the same command collects them")
      .option("--sbatch <option>", "an option for sbatch; repeat for more", (text, all: string[] = []) => [
        ...all,
        text,
      ])
      .option("--tasks <count>", "most tasks in the job array (default: 100)", Number)
      .option("--wait", "wait for the Slurm jobs");
  },
  async run(input, options, given) {
    const flags = given as unknown as SweepFlags;
    const { save, summary, x, y, colour = given.color as string, slurm, sbatch, tasks, wait } = flags;
    if (!slurm && (sbatch || wait || tasks !== undefined)) {
      throw new InputError("--sbatch, --tasks and --wait need --slurm.");
    }
    const { sweep, sweepFigure, sweepRows } = await import("./sweep/index.js");
    const { sweepText } = await import("./sweep/text.js");
    const settings = { ...options, save, slurm: slurm && { sbatch, tasks, wait }, onNote: note };
    const result = await sweep(flags.arguments[0], input, settings);
    if (result.points.some(({ status }) => status === "failed")) process.exitCode = 1;
    if (flags.plot !== undefined && !result.points.some(({ rows }) => rows.length)) {
      note(`${flags.plot} is not written, since no point has a result to draw.`);
      flags.plot = undefined;
    }
    return {
      result,
      text: () => sweepText(result),
      rows: () => sweepRows(result, { summary }),
      figure: () => sweepFigure(result, { x, y, colour }),
    };
  },
};

/** Lets `--spherical` take the list `true,false`. Any other word after it is the experiment file, as elsewhere. */
function sweepSpherical(command: Command): void {
  for (const option of command.options) if (option.long === "--spherical") option.optional = true;
  command.hook("preAction", () => {
    const value = command.opts().spherical;
    if (typeof value !== "string" || /^[[\s]*(true|false|yes|no|on|off|0|1)\s*([,\]]|$)/i.test(value)) return;
    if (command.processedArgs[1] !== undefined) return;
    command.processedArgs[1] = value;
    command.setOptionValue("spherical", true);
  });
}

export function registerSweep(program: Command): void {
  registerExperimentCommand(program, definition);
  sweepSpherical(program.commands.at(-1) as Command);
}
