import { distinct } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { type Row, thin, toText } from "../../lib/table.js";
import type { Transition } from "../../theory/equilibrium/index.js";
import type { Solved } from "../../theory/equilibrium/setting.js";
import { parseExperiment } from "../../theory/experiment/schema.js";
import type { ExperimentCommand } from "../command.js";

const DIGITS = 9;
const SYMBOLS: Record<string, string> = {
  ...{ alpha: "α", beta: "β", alphaS: "α_s", alphaC: "α_c", alphaD: "α_d", epsilon: "ε_g", freeEnergy: "free energy" },
  ...{ Delta: "Δ", delta: "δ", SHat: "Ŝ", pHat: "p̂", CTilde: "C̃", trainingError: "ε_t" },
};

/** A table with symbols for headings. `shown` is what is printed of `rows`. */
function table(rows: readonly object[], shown = thin(rows, 60), digits = 6): string {
  const named = shown.map((row) => Object.fromEntries(Object.entries(row).map(([key, x]) => [SYMBOLS[key] ?? key, x])));
  const more = shown.length < rows.length ? `\n${shown.length} of ${rows.length} rows; --csv prints them all.` : "";
  return toText(named as Row[], digits) + more;
}

function transitionText({ order, alphaS, alphaC, alphaD }: Transition): string {
  const [s, c, d] = [alphaS, alphaC, alphaD].map((alpha) => (alpha ? formatNumber(alpha, DIGITS) : "none"));
  if (order === "continuous") return `continuous, at α_c = ${c}`;
  const window = alphaD && alphaD < 1.01 * alphaS ? ` (a window of ${formatNumber(alphaD - alphaS, 2)} in α)` : "";
  return `first order, α_s = ${s}, α_c = ${c}, α_d = ${d}${window}`;
}

/** The transitions, and every state at a few values of α. */
function solvedText(heading: string, { transition, laterTransitions, states }: Solved<object>): string {
  const alphas = distinct(states.map(({ alpha }) => alpha));
  const few = new Set(thin(alphas, alphas.length > 20 ? 8 : 20));
  return [
    heading,
    `Transition: ${transition ? transitionText(transition) : "none"}`,
    ...laterTransitions.map((later) => `Then, between specialized states: ${transitionText(later)}`),
    "",
    table(
      states,
      states.filter(({ alpha }) => few.has(alpha)),
    ),
  ].join("\n");
}

function phasesText(heading: string, { transitions, states }: { transitions: object[]; states: object[] }): string {
  const first = transitions.length ? table(transitions, undefined, DIGITS) : "Transition: none";
  return [heading, first, ...(states.length ? [table(states)] : [])].join("\n\n");
}

const equilibrium: ExperimentCommand = {
  name: "equilibrium",
  summary: "high-temperature equilibrium against α = βP/(KN)",
  examples: [
    "equilibrium -K 5 --plot branches.png",
    "equilibrium --activation relu -K 5 --alpha 17 --landscape --plot landscape.png",
    "equilibrium -K 2:30 --plot phases.png",
    "equilibrium -K inf",
  ],
  keys: ["activation", "K", "alpha", "points"],
  configure: (command) => void command.option("--landscape", "the free energy against R − S, at one α"),
  async run(input, _options, flags) {
    const theory = await import("../../theory/equilibrium/index.js");
    const heading = (result: { experiment: typeof input; alphaDefinition: string }): string =>
      `High-temperature equilibrium: ${theory.describeEquilibrium(result)}; ${result.alphaDefinition}`;
    if (flags.landscape) {
      const result = theory.landscape(input);
      const text = (): string =>
        `${solvedText(heading(result), result)}\n\n${table(result.points, thin(result.points, 15))}`;
      return { result, text, rows: () => theory.landscapeRows(result), figure: () => theory.landscapeFigure(result) };
    }
    if (Array.isArray(parseExperiment(input).K)) {
      const result = theory.equilibriumPhases(input);
      const text = (): string => phasesText(heading(result), result);
      return {
        result,
        text,
        rows: () => theory.phaseRows(result),
        figure: () => theory.equilibriumPhasesFigure(result),
      };
    }
    const result = theory.equilibrium(input);
    const text = (): string => solvedText(heading(result), result);
    return { result, text, rows: () => theory.equilibriumRows(result), figure: () => theory.equilibriumFigure(result) };
  },
};

const replica: ExperimentCommand = {
  name: "replica",
  summary: "replica-symmetric equilibrium at K → ∞ against α = P/(KN)",
  examples: [
    "replica --beta 1 --alpha 80",
    "replica --activation relu --beta 100 --plot replica.png",
    "replica --beta 0.01:1e4:x2 --plot phases.png",
    "replica --beta 0+     (the limit β → 0; inf is β → ∞)",
  ],
  keys: ["activation", "beta", "alpha", "points"],
  async run(input) {
    const theory = await import("../../theory/replica/index.js");
    const heading = (result: Parameters<typeof theory.describeReplica>[0]): string =>
      `Replica-symmetric equilibrium: ${theory.describeReplica(result)}; ${result.alphaDefinition}`;
    if (Array.isArray(parseExperiment(input).beta)) {
      const { phaseRows } = await import("../../theory/equilibrium/index.js");
      const result = theory.replicaPhases(input);
      const text = (): string => phasesText(heading(result), result);
      return { result, text, rows: () => phaseRows(result), figure: () => theory.replicaPhasesFigure(result) };
    }
    const result = theory.replica(input);
    const text = (): string => solvedText(heading(result), result);
    return { result, text, rows: () => theory.replicaRows(result), figure: () => theory.replicaFigure(result) };
  },
};

export const equilibriumCommands: ExperimentCommand[] = [equilibrium, replica];
