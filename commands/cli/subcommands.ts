import { checkCommand } from "../check.js";
import { COMMANDS } from "../registry.js";
import { reproduceCommand } from "../reproduce.js";
import { sweepCommand } from "../sweep.js";
import { type Subcommand, subcommandOf } from "./register.js";

/** All that `committee --help` lists. The last three are not in the registry, since they read and write files. */
export const SUBCOMMANDS: readonly Subcommand[] = [
  ...COMMANDS.map(subcommandOf),
  sweepCommand,
  reproduceCommand,
  checkCommand,
];
