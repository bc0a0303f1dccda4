import { InputError } from "../../lib/errors.js";
import type { ExperimentKey } from "../../theory/experiment/schema.js";
import { choice } from "../../theory/experiment/values.js";
import type { Sweepable } from "./sweepable.js";

interface Command {
  load(): Promise<Sweepable>;
  /** Keys that do not change the result, which a file may hold for other commands. */
  ignores: readonly ExperimentKey[];
  /** Keys whose lists the command takes whole. */
  lists?: readonly ExperimentKey[];
  /** The columns that a figure shows, of those that the table has. */
  shows: readonly string[];
  /** Columns that tell apart the rows of one point: like a swept key, by the dash of their lines, and without a mark. */
  keys?: readonly string[];
  kind?: string;
  apart?: readonly string[];
}

const NOT_STATIONARY = ["time", "times", "points", "runs", "seed", "alpha", "beta"] as const;
const NOT_THERMAL = [
  ...(["eta", "etaOutput", "order", "weightDecay", "spherical", "scaling"] as const),
  ...(["init", "time", "times", "points", "N", "runs", "seed"] as const),
];
const PHASES = { lists: ["alpha"], keys: ["alpha"], kind: "stability", apart: ["branch"] } as const;

const TABLE = {
  plateau: {
    load: async () => (await import("./adapters/online.js")).plateau,
    ignores: NOT_STATIONARY,
    shows: ["epsilon", "escapeRate", "R", "Q"],
  },
  dynamics: {
    load: async () => (await import("./adapters/online.js")).dynamics,
    ignores: ["runs", "alpha", "beta"],
    shows: ["epsilon", "plateauLength", "plateauEpsilon"],
  },
  "fixed-points": {
    load: async () => (await import("./adapters/online.js")).fixedPoints,
    ignores: [...NOT_STATIONARY, "N"],
    ...{ shows: ["epsilon", "largestEigenvalue", "R", "S"], keys: ["label"], apart: ["stable"] },
  },
  rates: {
    load: async () => (await import("./adapters/online.js")).rates,
    ignores: [...NOT_STATIONARY, "order", "init", "N"],
    ...{ lists: ["eta"], keys: ["eta"], shows: ["decayRate", "residualError", "criticalEta", "optimalEta"] },
  },
  simulate: {
    load: async () => (await import("./adapters/simulation.js")).simulate,
    ignores: ["order"],
    ...{ shows: ["epsilon", "R", "S"], kind: "state" },
  },
  compare: {
    load: async () => (await import("./adapters/comparison.js")).compare,
    ignores: [],
    ...{ lists: ["N"], keys: ["N"], kind: "branch", apart: ["quantity"] },
    shows: ["deviation", "epsilonDeviation", "plateauLength", "epsilon", "highTemperatureGap", "replicaGap"],
  },
  equilibrium: {
    load: async () => (await import("./adapters/equilibrium.js")).equilibrium,
    ignores: [...NOT_THERMAL, "beta"],
    ...{ shows: ["alphaC", "alphaS", "alphaD", "epsilon", "R", "S"], ...PHASES },
  },
  replica: {
    load: async () => (await import("./adapters/equilibrium.js")).replica,
    ignores: [...NOT_THERMAL, "K", "M"],
    ...{ shows: ["alphaC", "alphaS", "epsilon", "Delta"], ...PHASES },
  },
  activations: {
    load: async () => (await import("./adapters/survey.js")).activations,
    ignores: [...NOT_STATIONARY, "N"],
    ...{ keys: ["activation"], shows: ["epsilon", "escapeRate", "alphaC"] },
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof TABLE;
export const COMMANDS: Record<CommandName, Command> = TABLE;

export function commandName(typed: string): CommandName {
  const { data, error } = choice(Object.keys(COMMANDS) as CommandName[]).safeParse(typed);
  if (error) throw new InputError(`command: ${error.issues[0].message}.`);
  return data;
}
