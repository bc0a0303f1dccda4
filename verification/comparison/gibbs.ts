import { distinct, lowest } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { version } from "../../lib/version.js";
import { statesAt } from "../../theory/equilibrium/branches.js";
import type { SiteEquilibriumState } from "../../theory/equilibrium/equilibrium.js";
import type { Result } from "../../theory/experiment/access.js";
import { siteMeans } from "../../theory/model/matching.js";
import { type FiniteReplicaState, withoutCount } from "../../theory/replica/finite/replica.js";
import type { ReplicaState } from "../../theory/replica/infinite.js";
import { brokenNotes } from "../../theory/replica/replicon.js";
import { type SimulationRun, summarizeRuns } from "../runs/summary.js";
import type { Plan } from "../simulation/plan.js";
import type { RunRecord } from "../simulation/run.js";
import { type Estimate, meanOf } from "./estimates.js";
import { type GibbsCurves, gibbsCurves } from "./gibbs-curves.js";
import { finiteTheories } from "./gibbs-finite.js";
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
  /** The replica theory at this K and β. Null past its limits. */
  finiteReplica: Prediction<FiniteReplicaState> | null;
  /** The limit β → 0 at this K. Null at K = 1, and for an activation with no linear part. */
  highTemperature: Prediction<SiteEquilibriumState> | null;
  /** The limit K → ∞ at this β. Null there too, with label noise and on the anti-specialized branch, which it does not have. */
  replica: Prediction<ReplicaState> | null;
}

/** Gibbs sampling beside the equilibrium theories. */
export interface GibbsComparison extends Result {
  mode: "gibbs";
  samples: GibbsSample[];
  curves: GibbsCurves;
}

/** Samples this far in R − S from a minimum are not in it. */
const ASTRAY = 0.3;

/** The minimum nearest in R − S or, if none is near, the global one. Undefined if there is none at all. */
function minimumAt<State extends { stability: string }>(
  states: readonly State[],
  Delta: number,
  DeltaOf: (state: State) => number,
): State | undefined {
  const distance = (state: State): number => Math.abs(DeltaOf(state) - Delta);
  const ranked = states.toSorted((a, b) => distance(a) - distance(b));
  const global = ranked.find(({ stability }) => stability === "global") ?? ranked[0];
  return global && distance(ranked[0]) <= ASTRAY ? ranked[0] : global;
}

function specialization({ final }: SimulationRun): number {
  const { R, S } = siteMeans(final);
  return R - Number(S);
}

const siteDelta = ({ R, S }: { R: number; S: number }): number => R - S;

/** A run can stay on the branch where it starts, so each is set beside the minima that it sits in. */
function samplesOf(
  plan: Plan,
  minima: GibbsPlan["minima"][number],
  finite: FiniteReplicaState[],
  all: readonly SimulationRun[],
): GibbsSample[] {
  const hot = all.map((run) => minimumAt(minima.highTemperature, specialization(run), siteDelta));
  const own = all.map((run) => minimumAt(finite, specialization(run), siteDelta));
  const pairs = [...minima.highTemperature, undefined].flatMap((state) =>
    [...finite, undefined].map((exact) => ({ state, exact })),
  );
  return pairs.flatMap(({ state, exact }) => {
    const runs = all.filter((_, run) => hot[run] === state && own[run] === exact);
    if (!runs.length) return [];
    const epsilon = meanOf(runs.map(({ final }) => final.epsilon));
    const withGap = <State extends { epsilon: number }>(theory: State): Prediction<State> => ({
      ...theory,
      gap: { value: epsilon.value / theory.epsilon - 1, error: epsilon.error && epsilon.error / theory.epsilon },
    });
    const Deltas = runs.map(specialization);
    const saddle = minimumAt(minima.replica, mean(Deltas), ({ Delta }) => Delta);
    const [alpha, beta] = [storedAlpha(plan), plan.beta as number];
    return {
      ...{ K: plan.model.K, beta, N: plan.N, alpha, alphaBeta: alpha * beta },
      ...{ seed: plan.jobs[0].seed, runs: runs.length, epsilon },
      trainingError: meanOf(runs.map(({ final }) => final.trainingError as number)),
      Delta: meanOf(Deltas),
      finiteReplica: exact ? withGap(exact) : null,
      highTemperature: state ? withGap(state) : null,
      replica: state?.branch === "anti-specialized" || !saddle?.epsilon ? null : withGap(saddle),
    };
  });
}

/** On the unspecialized branch this cannot be told, since matching makes R − S as large as the fluctuations. */
function isAstray({ Delta, finiteReplica, highTemperature, replica }: GibbsSample): boolean {
  const nearest = finiteReplica ?? highTemperature;
  if (!nearest) return false;
  const predicted = [siteDelta(nearest), ...(replica && !finiteReplica ? [replica.Delta] : [])];
  return nearest.branch !== "unspecialized" && predicted.every((value) => Math.abs(value - Delta.value) > ASTRAY);
}

/** The comparison of a plan's theories with its runs: `runs[j]` are those of `plan.simulations[j]`. */
export function summarizeGibbs(plan: GibbsPlan, runs: readonly RunRecord[][]): GibbsComparison {
  const { experiment, simulations } = plan;
  const results = simulations.map((simulation, j) => summarizeRuns(simulation, runs[j]));
  const sampled = simulations.map((simulation, j) => ({
    ...{ K: simulation.model.K, beta: simulation.beta as number, alpha: storedAlpha(simulation) },
    leastDelta: lowest(results[j].runs.map(specialization)),
  }));
  const finite = finiteTheories(experiment, sampled);
  const notes = [...plan.notes, ...finite.notes];
  const samples = simulations.flatMap((simulation, j) => {
    const result = results[j];
    const { model, N, beta, jobs } = simulation;
    const where = `K = ${model.K}, β = ${formatNumber(beta as number)}, N = ${N}`;
    notes.push(...result.notes.map((note) => (simulation.notes.includes(note) ? note : `${where}: ${note}`)));
    const theory = finite.theories.find((each) => each.K === model.K && each.beta === beta);
    const states = theory ? statesAt(theory.diagram, sampled[j].alpha).map(withoutCount) : [];
    const own = samplesOf(
      simulation,
      plan.minima[j],
      states.filter(({ stability }) => stability !== "unstable"),
      result.runs,
    );
    if (own.some(isAstray)) {
      notes.push(
        `${where}: at α = ${jobs[0].alpha}, R − S is far from every minimum of the theories. The runs may need more time, or may mix specialized and anti-specialized units, which no site-symmetric state describes.`,
      );
    }
    return own;
  });
  if (
    samples.some(({ finiteReplica, highTemperature }) => (finiteReplica ?? highTemperature)?.stability === "metastable")
  ) {
    notes.push("Some runs sit on a metastable branch, and are compared with it. Choose the branch with init.");
  }
  notes.push(...brokenNotes(samples.flatMap(({ finiteReplica }) => finiteReplica ?? [])));
  return {
    experiment,
    version,
    mode: "gibbs",
    notes: distinct(notes),
    samples,
    curves: gibbsCurves(experiment, samples, finite.theories),
  };
}
