// Second routes to the verdicts on simulated runs.
import { simulate } from "../entry/verification.js";
import { sum } from "../lib/arrays.js";
import { checkCovariance, demand, modelOf } from "./invariants.js";

/** Below this N, noise carries a run from one state to another, so no state lasts. */
const LEAST_N = 200;
/** Errors below this are those of an exact fit. */
const EXACT = 1e-9;

/** A short run of any kind, or an on-line one that is long enough to reach its plateau and to converge. */
export function smallRun(input, chooser) {
  if (chooser.chance(0.4))
    return { ...input, N: LEAST_N, time: Math.min(input.time, 1000), points: undefined, runs: 1 };
  const N = chooser.pick([input.K + input.M, 20, 200]);
  const set = chooser.chance(0.5) && { alpha: chooser.pick([0.5, 3]), N: Math.min(N, 20) };
  const plain = {
    noise: undefined,
    weightDecay: undefined,
    etaOutput: undefined,
    etaBias: undefined,
    spectrum: undefined,
  };
  const gibbs = set && chooser.chance(0.3) && { ...plain, beta: chooser.between(1e-3, 100), time: 10, spherical: true };
  return { ...input, N, time: chooser.between(1, 30), runs: 2, ...set, ...gibbs };
}

function meanError(points, from, to) {
  const errors = points.filter(({ time }) => time >= from && time <= to).map(({ epsilon }) => epsilon);
  return sum(errors) / errors.length;
}

const agree = (first, second, factor) => Math.abs(Math.log((first + EXACT) / (second + EXACT))) < Math.log(factor);

/** Both halves of a stay have about the same ε_g, which is that of its fixed point. */
function checkFlat({ points, plateau: { from, to, fixedPoint } }) {
  const end = to ?? points.at(-1).time;
  const [early, late] = [meanError(points, from, (from + end) / 2), meanError(points, (from + end) / 2, end)];
  if (Number.isNaN(early + late)) return;
  demand(agree(early, late, 1.35), `the plateau from t = ${from} is not flat: ${early}, then ${late}`);
  demand(
    !fixedPoint || agree((early + late) / 2, fixedPoint.epsilon, 1.45),
    `the run is not at ε_pl = ${fixedPoint?.epsilon}`,
  );
}

export async function judgeSimulation(result, _chooser, input) {
  for (const { points } of result.runs) checkCovariance(modelOf(result), points.at(-1));
  if (input.N < LEAST_N || input.runs > 1) return;
  const [run] = result.runs;
  if (run.plateau) checkFlat(run);
  if (!run.converged) return;
  const [longer] = (await simulate({ ...input, time: 4 * input.time }, { threads: 1 })).runs;
  const [now, later] = [
    meanError(run.points, 0.75 * input.time, input.time),
    meanError(longer.points, 2 * input.time, Infinity),
  ];
  demand(
    agree(now, later, 1.5) || Math.max(run.converged.epsilon, later) < EXACT,
    `converged at ε_g = ${now}, and goes on to ${later}`,
  );
}
