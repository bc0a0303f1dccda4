// A key takes effect, or the command says why not.
import { toJson } from "../lib/format.js";
import { isCostly } from "./experiments.js";
import { demand, isClear, modelOf } from "./invariants.js";

const other = (value, first, second) => (value === first ? second : first);

/** For each key, a value that differs from the one that a result used. */
const CHANGES = {
  activation: ({ activation }) => other(activation, "relu", "erf"),
  teacherActivation: ({ activation, teacherActivation = activation }) => other(teacherActivation, "relu", "erf"),
  K: ({ K }) => other(Number(K), 2, 3),
  M: ({ K, M = K }) => other(Number(M), 2, 3),
  T: () => ({ diagonal: 1.3701 }),
  a: () => 0.83,
  scaling: ({ scaling }) => other(scaling, "mean", "unit"),
  eta: ({ eta = 0.1 }) => 0.9 * eta,
  etaOutput: ({ eta = 0.1 }) => 0.0917 * eta,
  order: ({ order }) => other(order, "small-eta", "full"),
  batch: ({ batch }) => other(batch, 3, 4),
  drift: ({ eta = 0.1 }) => 9.17e-4 * eta,
  noise: () => 0.00917,
  weightDecay: ({ eta = 0.1 }) => 9.17e-5 * eta,
  spherical: ({ spherical }) => !spherical,
  time: ({ time = 10 }) => 0.5 * time,
  points: () => 7,
  N: () => 37,
  runs: () => 3,
  seed: () => 1234,
  alpha: () => 2.17,
  beta: () => 0.917,
};

const numbersOf = (result) =>
  toJson(
    Object.entries(Object.getOwnPropertyDescriptors(result)).flatMap(([key, { value }]) =>
      ["experiment", "notes"].includes(key) ? [] : [value],
    ),
  );

/** Changes one key, and demands another result, a note that names the key, or a clear error. */
export async function checkKey(input, result, { pick }, run) {
  const key = pick(Object.keys(CHANGES));
  const value = CHANGES[key]({ ...input, ...result.experiment });
  // A best schedule's η is no number to take a share of.
  if (Number.isNaN(value)) return;
  if (isCostly({ ...input, [key]: value }) && !isCostly(input)) return;
  // The fixed-set theory would take minutes over the long times of the ODEs.
  if (key === "alpha" && "plateaus" in result) return;
  const changed = await run({ ...input, [key]: value }).catch((error) => {
    if (!isClear(error)) throw error;
  });
  if (!changed) return;
  const isReported = [...result.notes, ...changed.notes].some((note) =>
    new RegExp(`\\b${key}\\b.* not (used|given)`).test(note),
  );
  const isSame = numbersOf(changed) === numbersOf(result);
  // The slowest mode of a linear student, or of one unit, need not involve the second layer or the norms.
  const isSimple = input.activation === "linear" || input.K === 1;
  if (isSame && isSimple && ["etaOutput", "spherical"].includes(key) && "criticalEta" in result) return;
  // Two scalings can give the same weights, as at K = M = 1.
  const weightsOf = ({ experiment }) => toJson([modelOf({ experiment }).v, modelOf({ experiment }).a]);
  if (isSame && key === "scaling" && !isReported && weightsOf(changed) === weightsOf(result)) return;
  demand(isReported || !isSame, `${key} = ${toJson(value)} changes nothing, and is not reported`);
}
