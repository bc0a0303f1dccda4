import { matrix, tabulate } from "../../lib/arrays.js";
import { eigenvalues } from "../../lib/eigenvalues.js";
import type { Averages } from "../activations/activation.js";
import { expandOverlaps, type Overlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { generalChart } from "./general-chart.js";
import { blockOf, type Mode } from "./modes.js";
import type { PlateauState } from "./plateau-state.js";

// Beside R − S, a plateau has modes in which the students part from each other but treat all teachers alike. Six students
// and two teachers show all of them: the last of each network stands for the rest, and its own row is not read.
const STUDENTS = 6;

/** `fourPoint` with field `at` standing for `count` fields. Pairs of two different ones are counted with the field before it. */
function folded(fourPoint: Averages["fourPoint"], at: number, count: number): Averages["fourPoint"] {
  return (fields, out) => {
    const [n, weights] = [fields.size, fields.weights.slice()];
    const excess = weights[at * n + at] * (1 - 1 / count);
    weights[at * n + at] -= excess;
    weights[at * n + at - 1] += excess / 2;
    weights[(at - 1) * n + at] += excess / 2;
    fourPoint({ ...fields, weights }, out);
  };
}

function studentModes({ K, spherical, etaOutput }: UniformModel, share: (i: number) => number): Mode<Overlaps>[] {
  const kind = (i: number): number => Math.min(i, 2);
  const none: Overlaps = { Q: matrix(K, K, () => 0), R: matrix(K, 2, () => 0), v: tabulate(K, () => 0) };
  const pairKind = (i: number, k: number): string => `${kind(Math.min(i, k))} ${kind(Math.max(i, k))} ${i === k}`;
  const modes: Mode<Overlaps>[] = [];
  for (let i = 0; i < Math.min(K, 3); i++) {
    modes.push({ shift: { ...none, R: matrix(K, 2, (j) => Number(kind(j) === i)) }, read: ({ R }) => R[i][0] });
    if (etaOutput)
      modes.push({
        shift: { ...none, v: tabulate(K, (j) => Number(kind(j) === i) * share(j)) },
        read: ({ v }) => v[i],
      });
    for (let k = spherical ? i + 1 : i; k < Math.min(K, i === 2 ? 4 : 3); k++) {
      modes.push({
        shift: { ...none, Q: matrix(K, K, (j, l) => Number(pairKind(j, l) === pairKind(i, k))) },
        read: ({ Q }) => Q[i][k],
      });
    }
  }
  return modes;
}

/** The largest growth rate of any mode of the plateau. At large η it can exceed the escape rate, which is that of R − S. */
export function fastestRate(model: UniformModel, plateau: PlateauState): number {
  const K = Math.min(model.K, STUDENTS);
  const share = (i: number): number => (i === K - 1 ? model.K - K + 1 : 1);
  const fourPoint = folded(folded(model.averages.fourPoint, K - 1, share(K - 1)), K + 1, model.M - 1);
  const small = {
    ...model,
    K,
    M: 2,
    a: [model.a, (model.M - 1) * model.a],
    averages: { ...model.averages, fourPoint },
  };
  const state = { ...expandOverlaps(small, plateau), v: tabulate(K, (i) => share(i) * plateau.v) };
  const block = blockOf(small, generalChart(small, state.v), state, studentModes({ ...model, K }, share));
  const resolution = 100 * block.error + 1e-9 * Math.abs(plateau.escapeRate);
  const [{ real }] = eigenvalues(block.matrix);
  return real > Math.max(plateau.escapeRate, 0) + resolution ? real : plateau.escapeRate;
}
