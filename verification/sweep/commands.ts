import { InputError } from "../../lib/errors.js";
import type { ExperimentKey } from "../../theory/experiment/schema.js";
import { choice } from "../../theory/experiment/values.js";
import type { Sweepable } from "./sweepable.js";

interface Command {
  load(): Promise<Sweepable>;
  /** Keys that do not change the result, which a file may hold for other commands. */
  ignores: readonly ExperimentKey[];
  /** Keys whose lists the command takes whole. Its rows have a column for each. */
  lists?: readonly ExperimentKey[];
  /** The columns that a figure shows, of those that the table has. */
  shows: readonly string[];
  /** Columns that tell apart the rows of one point: by the dash of their lines, and without a mark. */
  kind?: string;
  apart?: readonly string[];
}

const TIMES = ["time", "times", "points"] as const;
const RULE = ["eta", "etaOutput", "order", "weightDecay", "spherical"] as const;
const DYNAMIC = [...RULE, ...TIMES, "init", "N", "runs", "seed", "scaling"] as const;
const PHASES = { lists: ["alpha"], kind: "stability", apart: ["branch"] } as const;

const TABLE = {
  simulate: {
    load: async () => (await import("./adapters/simulation.js")).simulate,
    ignores: ["order"],
    ...{ shows: ["epsilon", "R", "S"], kind: "state" },
  },
  equilibrium: {
    load: async () => (await import("./adapters/equilibrium.js")).equilibrium,
    ignores: [...DYNAMIC, "beta"],
    ...{ shows: ["alphaC", "alphaS", "alphaD", "epsilon", "R", "S"], ...PHASES },
  },
  replica: {
    load: async () => (await import("./adapters/equilibrium.js")).replica,
    ignores: [...DYNAMIC],
    ...{ shows: ["alphaC", "alphaS", "epsilon", "Delta"], ...PHASES },
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof TABLE;
export const COMMANDS: Record<CommandName, Command> = TABLE;

export function commandName(typed: string): CommandName {
  const { data, error } = choice(Object.keys(COMMANDS) as CommandName[]).safeParse(typed);
  if (error) throw new InputError(`command: ${error.issues[0].message}.`);
  return data;
}
