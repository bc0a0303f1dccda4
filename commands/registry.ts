import { InputError } from "../lib/errors.js";
import { choice } from "../theory/experiment/values.js";
import { activationsCommand } from "./activations.js";
import type { Command } from "./command.js";
import { compareCommand } from "./compare.js";
import { dynamicsCommand } from "./dynamics.js";
import { equilibriumCommand } from "./equilibrium.js";
import { fixedPointsCommand } from "./fixed-points.js";
import { fluctuationsCommand } from "./fluctuations.js";
import { plateauCommand } from "./plateau.js";
import { ratesCommand } from "./rates.js";
import { replicaCommand } from "./replica.js";
import { scheduleCommand } from "./schedule.js";
import { simulateCommand } from "./simulate.js";

/** The commands that take an experiment, in the order of `--help`. */
export const COMMANDS: readonly Command[] = [
  plateauCommand,
  dynamicsCommand,
  fixedPointsCommand,
  ratesCommand,
  scheduleCommand,
  fluctuationsCommand,
  simulateCommand,
  compareCommand,
  equilibriumCommand,
  replicaCommand,
  activationsCommand,
];

export function findCommand(typed: string): Command {
  const names = COMMANDS.map(({ name }) => name);
  const { data, error } = choice(names).safeParse(typed);
  if (error) throw new InputError(`command: ${error.issues[0].message}.`);
  return COMMANDS[names.indexOf(data)];
}
