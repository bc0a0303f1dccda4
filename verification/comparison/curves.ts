import { version } from "../../lib/version.js";
import type { Result } from "../../theory/experiment/access.js";
import type { DynamicsResult } from "../../theory/online/dynamics.js";
import type { ComparisonPlan } from "./curve-plan.js";
import type { ComparedRun } from "./escape.js";
import { type Estimate, slopeOf } from "./estimates.js";
import type { FixedSetCurve } from "./fixed-set.js";
import { type ComparedSimulation, measure, predictedFor, type Theory } from "./measure.js";
import { type Judgement, judgeSimulation } from "./verdict/simulated.js";

type Plateau = DynamicsResult["plateau"];

/** SGD beside its theory. */
export interface CurveComparison extends Result {
  mode: "online" | "fixed-set";
  /** At every time that a simulation records, and perhaps between them. */
  theory: Theory;
  /** The fixed-set theory at each α, of which `theory` has the last, and the exponents at that α. Empty if `theory` is the ODEs. */
  fixedSet: (FixedSetCurve & Pick<CurveComparison, "exponent" | "epsilonExponent">)[];
  /** By rising N, and within that by rising α. */
  simulations: (ComparedSimulation & Judgement)[];
  /** At several N and at most one α: the slopes of ln deviation and ln epsilonDeviation against ln N. */
  exponent: Estimate | null;
  epsilonExponent: Estimate | null;
  /** The slope of the plateau's length against ln N, over the `N` at which noise alone ends it, and 1/(2·rate). */
  plateauGrowth: { N: number[]; slope: Estimate; predicted: number } | null;
}

/** A deviation this small is the ODE solver's own error. */
const RESOLVED = 1e-11;

function exponentOf(simulations: ComparedSimulation[], key: "deviation" | "epsilonDeviation"): Estimate | null {
  return slopeOf(
    simulations.flatMap(({ N, [key]: estimate }) => {
      if (!estimate || estimate.value < RESOLVED) return [];
      const { value, error } = estimate;
      return [{ x: Math.log(N), value: Math.log(value), error: error && error / value }];
    }),
  );
}

const exponentsOf = (simulations: ComparedSimulation[]): Pick<CurveComparison, "exponent" | "epsilonExponent"> => ({
  exponent: exponentOf(simulations, "deviation"),
  epsilonExponent: exponentOf(simulations, "epsilonDeviation"),
});

/** The law needs the start's asymmetry to be negligible, so the theory must stay at least 1/rate longer than the runs. */
function growthOf(simulations: ComparedSimulation[], plateau: Plateau): CurveComparison["plateauGrowth"] {
  if (!plateau || plateau.escapeRate <= 0) return null;
  const longest = (plateau.length ?? Number.POSITIVE_INFINITY) - 1 / plateau.escapeRate;
  const points = simulations.flatMap(({ N, noiseDecidesEscape, plateauLength }) =>
    noiseDecidesEscape && plateauLength && plateauLength.value < longest
      ? [{ N, x: Math.log(N), ...plateauLength }]
      : [],
  );
  const slope = slopeOf(points);
  // Noise seeds every mode, so the fastest one ends the stay.
  return slope && { N: points.map(({ N }) => N), slope, predicted: 1 / (2 * plateau.escapeRate) };
}

function escapeNotes(simulations: ComparedSimulation[], plateau: Plateau): string[] {
  const noisy = simulations.filter(({ noiseDecidesEscape }) => noiseDecidesEscape);
  if (!noisy.length) return [];
  const at = (some: ComparedSimulation[]): string => `N = ${some.map(({ N }) => N).join(", ")}`;
  const notes = [
    `At ${at(noisy)}, finite-N noise decides the escape time: the start's asymmetry is not well above the noise, which is of order N^(−1/2). The ODEs do not predict when these runs leave the plateau, and the deviation need not fall as N^(−1/2). Raise N, or the asymmetry in init.`,
  ];
  const untimed = noisy.filter(({ plateauLength }) => !plateauLength);
  if (!plateau || plateau.escapeRate <= 0 || !untimed.length) return notes;
  return [
    ...notes,
    `The plateau's length is not measured at ${at(untimed)}. That needs most runs to leave it, and close output times: raise time, or points.`,
  ];
}

/**
 * The comparison of a plan's theory with its runs: `runs[j]` are those of `plan.simulations[j]`. Runs may be missing or
 * unfinished, to draw a comparison as it goes.
 */
export function summarizeComparison(plan: ComparisonPlan, runs: readonly (readonly ComparedRun[])[]): CurveComparison {
  const { experiment, theory } = plan;
  const simulations = plan.simulations.map((simulation, j) => ({
    ...measure(simulation, { ...theory, points: predictedFor(plan, simulation.jobs[0].alpha) }, runs[j] ?? []),
    ...judgeSimulation(simulation, plan.expectations[j], runs[j] ?? []),
  }));
  const isOnline = experiment.alpha === undefined;
  const notes = [plan, theory, ...plan.simulations].flatMap((part) => part.notes);
  return {
    ...{ experiment, version, mode: isOnline ? "online" : "fixed-set" },
    notes: [...new Set(notes), ...escapeNotes(simulations, theory.plateau)],
    ...exponentsOf(isOnline || plan.fixedSet.length === 1 ? simulations : []),
    plateauGrowth: growthOf(simulations, theory.plateau),
    theory: { plateau: theory.plateau, plateaus: theory.plateaus, points: theory.points },
    fixedSet: plan.fixedSet.map((curve) => ({
      ...curve,
      ...exponentsOf(simulations.filter(({ alpha }) => alpha === curve.alpha)),
    })),
    simulations,
  };
}
