import { distinct } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { version } from "../../lib/version.js";
import type { SiteEquilibriumState } from "../../theory/equilibrium/equilibrium.js";
import type { Result } from "../../theory/experiment/access.js";
import { siteMeans } from "../../theory/model/matching.js";
import type { ReplicaState } from "../../theory/replica/infinite.js";
import { type SimulationRun, summarizeRuns } from "../runs/summary.js";
import type { Plan } from "../simulation/plan.js";
import type { RunRecord } from "../simulation/run.js";
import { type Estimate, meanOf } from "./estimates.js";
import { type GibbsCurves, gibbsCurves } from "./gibbs-curves.js";
import { type GibbsPlan, storedAlpha } from "./gibbs-plan.js";

/** A theory's state, and the relative gap ε_g(samples)/ε_g(theory) − 1. */
export type Prediction<State> = State & { gap: Estimate };

/** The thermal averages of the runs that sit on one branch at one setting. */
export interface GibbsSample {
  K: number;
  beta: number;
  N: number;
  /** P/(KN), the replica theory's α. */
  alpha: number;
  /** βP/(KN), the high-temperature theory's α. */
  alphaBeta: number;
  seed: number;
  runs: number;
  epsilon: Estimate;
  trainingError: Estimate;
  /** R − S, with the units matched. */
  Delta: Estimate;
  /** The limit β → 0 at this K. */
  highTemperature: Prediction<SiteEquilibriumState>;
  /** The limit K → ∞ at this β. Null on the anti-specialized branch, which it does not list. */
  replica: Prediction<ReplicaState> | null;
}

/** Gibbs sampling beside the two equilibrium theories. */
export interface GibbsComparison extends Result {
  mode: "gibbs";
  samples: GibbsSample[];
  curves: GibbsCurves;
}

/** Samples this far in R − S from a minimum are not in it. */
const ASTRAY = 0.3;

/** The minimum nearest in R − S or, if none is near, the global one. */
function minimumAt<State extends { stability: string }>(
  states: readonly State[],
  Delta: number,
  DeltaOf: (state: State) => number,
): State {
  const distance = (state: State): number => Math.abs(DeltaOf(state) - Delta);
  const ranked = states.toSorted((a, b) => distance(a) - distance(b));
  const global = ranked.find(({ stability }) => stability === "global") ?? ranked[0];
  return distance(ranked[0]) <= ASTRAY ? ranked[0] : global;
}

function specialization({ final }: SimulationRun): number {
  const { R, S } = siteMeans(final);
  return R - Number(S);
}

/** A run can stay on the branch where it starts, so each is set beside the minimum that it sits in. */
function samplesOf(plan: Plan, minima: GibbsPlan["minima"][number], all: readonly SimulationRun[]): GibbsSample[] {
  const branches = all.map((run) => minimumAt(minima.highTemperature, specialization(run), ({ R, S }) => R - S));
  return minima.highTemperature.flatMap((state) => {
    const runs = all.filter((_, run) => branches[run] === state);
    if (!runs.length) return [];
    const epsilon = meanOf(runs.map(({ final }) => final.epsilon));
    const withGap = <State extends { epsilon: number }>(theory: State): Prediction<State> => ({
      ...theory,
      gap: { value: epsilon.value / theory.epsilon - 1, error: epsilon.error && epsilon.error / theory.epsilon },
    });
    const Deltas = runs.map(specialization);
    const saddle = minimumAt(minima.replica, mean(Deltas), ({ Delta }) => Delta);
    return {
      ...{ K: plan.model.K, beta: plan.beta as number, N: plan.N, alpha: storedAlpha(plan), alphaBeta: state.alpha },
      ...{ seed: plan.jobs[0].seed, runs: runs.length, epsilon },
      trainingError: meanOf(runs.map(({ final }) => final.trainingError as number)),
      Delta: meanOf(Deltas),
      highTemperature: withGap(state),
      replica: state.branch === "anti-specialized" || saddle.epsilon === 0 ? null : withGap(saddle),
    };
  });
}

/** On the unspecialized branch this cannot be told, since matching makes R − S as large as the fluctuations. */
function isAstray({ Delta, highTemperature: { R, S, branch }, replica }: GibbsSample): boolean {
  const predicted = replica ? [R - S, replica.Delta] : [R - S];
  return branch !== "unspecialized" && predicted.every((value) => Math.abs(value - Delta.value) > ASTRAY);
}

/** The comparison of a plan's theories with its runs: `runs[j]` are those of `plan.simulations[j]`. */
export function summarizeGibbs(plan: GibbsPlan, runs: readonly RunRecord[][]): GibbsComparison {
  const notes = [...plan.notes];
  const samples = plan.simulations.flatMap((simulation, j) => {
    const result = summarizeRuns(simulation, runs[j]);
    const { model, N, beta, jobs } = simulation;
    const where = `K = ${model.K}, β = ${formatNumber(beta as number)}, N = ${N}`;
    notes.push(...result.notes.map((note) => (simulation.notes.includes(note) ? note : `${where}: ${note}`)));
    const own = samplesOf(simulation, plan.minima[j], result.runs);
    if (own.some(isAstray)) {
      notes.push(
        `${where}: at α = ${jobs[0].alpha}, R − S is far from every minimum of the theories. The runs may need more time, or may mix specialized and anti-specialized units, which no site-symmetric state describes.`,
      );
    }
    return own;
  });
  if (samples.some(({ highTemperature }) => highTemperature.stability === "metastable")) {
    notes.push("Some runs sit on a metastable branch, and are compared with it. Choose the branch with init.");
  }
  const { experiment } = plan;
  return {
    experiment,
    version,
    mode: "gibbs",
    notes: distinct(notes),
    samples,
    curves: gibbsCurves(experiment, samples),
  };
}
