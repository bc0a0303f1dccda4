// The fixed-set theory at the report's settings, with more α where each network begins to leave its plateau.
import { availableParallelism } from "node:os";
import { dot, sum } from "../../lib/arrays.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { type FixedSetPoint, type FixedSetResult, fixedSetCost } from "../../theory/fixed-set/fixed-set.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import { plateau } from "../../theory/online/index.js";
import type { RunOptions } from "../../verification/run-options.js";
import { modelOf, onlineOf, type Setting } from "./settings.js";
import { curveOf } from "./theory-worker.js";

export interface TheoryCurve {
  alpha: number;
  points: FixedSetPoint<SymmetricOverlaps>[];
}

/** A network has left its plateau if it ends below this share of the plateau's ε_g. */
export const LEFT = 0.5;

/** That ε_g, from the fixed point of the on-line ODEs with R = S. */
export const levelOf = (setting: Setting): number =>
  LEFT * plateau(modelOf(setting) as { K: number; eta: number }).epsilon;

export const endOf = ({ points }: TheoryCurve): TheoryCurve["points"][number] => points[points.length - 1];

/** The first item whose error is below `level` and the one before it, if there are both. */
export function crossing<Item>(
  items: readonly Item[],
  error: (item: Item) => number,
  level: number,
): [Item, Item] | undefined {
  const index = items.findIndex((item) => error(item) < level);
  return index > 0 ? [items[index - 1], items[index]] : undefined;
}

async function solveAll(
  inputs: ExperimentInput[],
  { threads = availableParallelism(), onProgress }: RunOptions,
): Promise<FixedSetResult[]> {
  const seconds = inputs.map((input) => fixedSetCost(input).seconds);
  const report = (fractions: Float32Array): void => onProgress?.(Math.min(1, dot(seconds, fractions) / sum(seconds)));
  if (Math.min(threads, inputs.length) > 1) {
    const { mapInWorkers } = await import("../../lib/workers.js");
    return mapInWorkers(
      new URL("./theory-worker.js", import.meta.url),
      inputs,
      Math.min(threads, inputs.length),
      report,
    );
  }
  const fractions = new Float32Array(inputs.length);
  return inputs.map((input, i) => curveOf(input, (fraction) => report(fractions.fill(fraction, i, i + 1))));
}

/** The curves of each setting, by rising α. The interval in which it leaves the plateau is halved `halvings` times. */
export async function theoryCurves(
  settings: Setting[],
  halvings: number,
  seed: number,
  { threads, onProgress }: RunOptions,
): Promise<TheoryCurve[][]> {
  const curves = settings.map((): TheoryCurve[] => []);
  let wanted = settings.map(({ theory }) => theory.alpha);
  const total = wanted.flat().length + halvings * settings.length;
  for (let [round, done] = [0, 0]; round <= halvings; round++) {
    // The last settings take longest, and so go first.
    const jobs = wanted.flatMap((alphas, index) => alphas.map((alpha) => ({ index, alpha }))).reverse();
    const inputs = jobs.map(({ index, alpha }) => ({
      ...onlineOf(settings[index]),
      alpha,
      accuracy: settings[index].theory.accuracy,
      seed,
    }));
    const results = await solveAll(inputs, {
      threads,
      onProgress: (fraction) => onProgress?.((done + fraction * jobs.length) / total),
    });
    done += jobs.length;
    for (const [job, { index, alpha }] of jobs.entries())
      curves[index].push({ alpha, points: results[job].points as TheoryCurve["points"] });
    for (const each of curves) each.sort((one, other) => one.alpha - other.alpha);
    wanted = curves.map((each, index) => {
      const pair = crossing(each, (curve) => endOf(curve).epsilon, levelOf(settings[index]));
      return pair ? [(pair[0].alpha + pair[1].alpha) / 2] : [];
    });
  }
  onProgress?.(1);
  return curves;
}
