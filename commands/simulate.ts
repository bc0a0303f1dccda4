import { sum } from "../lib/arrays.js";
import { paragraphs, type Row, thin, toText } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { SimulationResult, SimulationState } from "../verification/runs/summary.js";
import type { Plan } from "../verification/simulation/plan.js";
import { type Command, type Needs, TRAJECTORY_KEYS } from "./command.js";
import { unusedInModel } from "./unused-online.js";

const TABLE_ROWS = 21;

export const SIMULATION_REASONS = {
  beta: "without alpha the simulation is on-line",
  order: "a simulation takes real steps, and meets the limit of small η only as η → 0",
  spherical: "Gibbs sampling is always on the sphere",
};

async function rows(result: SimulationResult): Promise<Row[]> {
  return (await import("../verification/runs/rows.js")).simulationRows(result);
}

async function stateRows(states: readonly SimulationState[]): Promise<Row[]> {
  const { pointRow } = await import("../verification/runs/rows.js");
  return states.map(({ state, runs, settled = null, ...point }) => ({ state, runs, settled, ...pointRow(point) }));
}

/** Of matrices, the text has room only for each student's norm and its overlap with its own teacher. */
function isInText(column: string): boolean {
  const [name, i, k] = column.split("_");
  return (i === k || name === "epsilon") && name !== "trainingErrorStd";
}

async function text(result: SimulationResult): Promise<string> {
  const { describeSimulation } = await import("../figures/simulation.js");
  const { experiment } = result;
  const several = Array.isArray(experiment.alpha);
  const brief = ({ alpha, ...row }: Row): Row => ({
    ...(several && { alpha }),
    ...Object.fromEntries(Object.entries(row).filter(([column]) => isInText(column))),
  });
  // If every run has converged, the final state is the converged one.
  const states = result.states.filter(({ state, runs, settled }) => state !== "final" || settled !== runs);
  const tables = [...(several ? [] : [thin(await rows(result), TABLE_ROWS)]), await stateRows(states)];
  const heading = `${describeSimulation(result)}: ${describeModel(experiment)}`;
  return paragraphs(heading, ...tables.map((table) => toText(table.map(brief), 4)));
}

/** Loads the estimate of what simulations take if they are run one after another. */
export async function loadSimulationNeeds(): Promise<(plans: readonly Plan[]) => Needs & { rows: number }> {
  const { batchSeconds } = await import("../verification/runs/batch.js");
  return (plans) => ({
    rows: sum(plans.map(({ steps }) => steps.length)),
    seconds: sum(plans.map((plan) => batchSeconds(plan, plan.jobs))),
    bytes: Math.max(...plans.map(({ bytes }) => bytes)),
    runs: plans[0].jobs.length,
  });
}

export const simulateCommand: Command<SimulationResult> = {
  name: "simulate",
  summary: "simulate SGD or Gibbs sampling at finite N",
  examples: [
    "simulate -K 2 --eta 1 -N 1000 --time 300 --plot online.svg  # on-line SGD",
    "simulate --activation relu -K 2 --scaling sqrt --spherical --eta 0.7 -N 100 --alpha 1:8:1 --time 500  # SGD on a fixed set",
    "simulate --activation relu -K 2 -N 100 --alpha 20 --beta 0.5  # Gibbs sampling",
  ],
  keys: [...TRAJECTORY_KEYS.filter((key) => key !== "order"), "runs", "alpha", "beta"],
  gathers: () => ["alpha"],
  unused: unusedInModel,
  reasons: SIMULATION_REASONS,
  async load() {
    const { simulate } = await import("../verification/runs/simulate.js");
    const { planSimulation } = await import("../verification/simulation/plan.js");
    const needsOf = await loadSimulationNeeds();
    return { compute: simulate, needs: (input) => needsOf([planSimulation(input)]) };
  },
  rows,
  text,
  figure: async (result) => (await import("../figures/simulation.js")).simulationFigure(result),
  tables: async (result) => ({ rows: await rows(result), summary: await stateRows(result.states) }),
  columns: { shows: ["epsilon", "R", "S"], kind: "state" },
};
