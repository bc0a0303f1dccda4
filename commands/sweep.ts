import { Option } from "commander";
import { InputError } from "../lib/errors.js";
import { EXPERIMENT_KEYS } from "../theory/experiment/schema.js";
import { experimentSubcommand } from "./cli/register.js";
import { withOwnFlags } from "./cli/run.js";
import { COMMANDS, findCommand } from "./registry.js";

interface SweepFlags {
  arguments: string[];
  save?: string | false;
  list?: boolean;
  slurm?: boolean;
  sbatch?: string[];
  tasks?: number;
  wait?: boolean;
}

const note = (text: string): void => console.error(`Note: ${text}`);

export const sweepCommand = experimentSubcommand({
  name: "sweep",
  summary: "run a command over a grid, here or on Slurm",
  examples: [
    "sweep plateau -K 2:10 --eta 0.1,0.2,0.5 --plot plateaus.png",
    "sweep equilibrium --activation erf,relu -K 2:20 --csv",
    "sweep plateau -K 2,4,8 --eta 0.4,0.2,0.1 --pair K,eta --list",
    "sweep simulate examples/sweep.yaml --alpha 1:8:1",
    "sweep simulate examples/sweep.yaml --slurm --sbatch=--time=2:00:00",
  ],
  keys: EXPERIMENT_KEYS,
  configure(command) {
    command
      .argument("<command>", COMMANDS.map(({ name }) => name).join(", "))
      .option("--save <folder>", "where sweeps are saved, each in its own folder (default: committee-sweeps)")
      .option("--no-save", "save nothing")
      .addOption(new Option("--list", "check and print the points, and run nothing").conflicts(["slurm", "plot"]))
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
    const { save, slurm, sbatch, tasks, wait } = flags;
    if (!slurm && (sbatch || wait || tasks !== undefined)) {
      throw new InputError("--sbatch, --tasks and --wait need --slurm.");
    }
    const [name] = flags.arguments;
    // A saved result can bring flags of its command.
    const grid = withOwnFlags(findCommand(name), input, given);
    if (flags.list) return (await import("./sweep/list.js")).listOutput(name, grid);
    const { sweep } = await import("./sweep/sweep.js");
    const { sweepOutput } = await import("./sweep/output.js");
    const settings = { ...options, save, slurm: slurm && { sbatch, tasks, wait }, onNote: note };
    return sweepOutput(await sweep(name, grid, settings), given);
  },
});
