// Second routes to the verdicts on simulated runs.
import { checkCovariance, modelOf } from "./invariants.js";

export function smallRun(input, chooser) {
  const N = chooser.pick([input.K + input.M, 20, 200]);
  const set = chooser.chance(0.4) && { alpha: chooser.pick([0.5, 3]), N: Math.min(N, 20) };
  const plain = { noise: undefined, weightDecay: undefined, etaOutput: undefined };
  const gibbs = set && chooser.chance(0.3) && { ...plain, beta: chooser.between(1e-3, 100), time: 10, spherical: true };
  return { ...input, N, time: chooser.between(1, 30), runs: 2, ...set, ...gibbs };
}

export function judgeSimulation(result) {
  for (const { points } of result.runs) checkCovariance(modelOf(result), points.at(-1));
}
