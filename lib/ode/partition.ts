import { lowest, tabulate } from "../arrays.js";
import { eachAlone, type Parts, placeAlone } from "../coupled/parts.js";
import { createRandom } from "../random.js";
import type { Flow, OdeSystem } from "./system.js";

/** The length of a random displacement, in units of the scales: it breaks chance equalities and stays in the domain. */
const DISPLACEMENT = 0.03;

/**
 * Variables that move as one: y_j = sign_j · y[leader_j]. A leader has the sign 1; a sign of 0 means y_j = 0.
 * Coupled parts all have the same classes, which are listed for one.
 */
export interface Partition {
  leader: Int32Array;
  sign: Int8Array;
}

/** Whether each variable is a class of its own. */
export const isTrivial = ({ leader }: Partition): boolean => leader.every((head, j) => head === j);

/** The classes of one part and the shared variables, repeated for every part. */
export function overAllParts(partition: Partition, parts: Parts | undefined): Partition {
  if (!parts) return partition;
  const places = Array.from({ length: partition.leader.length + (parts.count - 1) * parts.size }, (_, j) =>
    placeAlone(parts, j),
  );
  const { leader, sign } = partition;
  return {
    leader: Int32Array.from(places, (place, j) => (leader[place] < 0 ? leader[place] : leader[place] + j - place)),
    sign: Int8Array.from(places, (place) => sign[place]),
  };
}

/** Splits the classes by the `values` of every part. Returns whether anything changed. */
export function splitClasses(partition: Partition, values: Float64Array, slack: Float64Array, parts?: Parts): boolean {
  const slacks = eachAlone(parts, slack);
  return eachAlone(parts, values)
    .map((own, j) => splitBy(partition, own, slacks[j]))
    .includes(true);
}

/**
 * Splits each class into runs of nearly equal signed `values`. A variable held at zero that has a value is released,
 * with the sign of that value. Returns whether anything changed.
 */
function splitBy({ leader, sign }: Partition, values: Float64Array, slack: Float64Array): boolean {
  const before = leader.slice();
  const isReleased = (j: number): boolean => sign[j] === 0 && !(Math.abs(values[j]) <= slack[j]);
  const members = tabulate(leader.length, (j) => j).filter((j) => sign[j] !== 0 || isReleased(j));
  let changed = members.some(isReleased);
  for (const j of members) sign[j] ||= values[j] < 0 ? -1 : 1;
  const keys = values.map((value, j) => sign[j] * value);
  members.sort((i, j) => before[i] - before[j] || keys[i] - keys[j]);
  for (let start = 0, end = 1; start < members.length; start = end++) {
    const first = members[start];
    const belongs = (j: number): boolean => before[j] === before[first] && keys[j] - keys[first] <= slack[j];
    while (end < members.length && belongs(members[end])) end++;
    changed ||= end < members.length && before[members[end]] === before[first];
    const run = members.slice(start, end);
    const head = lowest(run);
    const flip = sign[head];
    for (const j of run) {
      leader[j] = head;
      sign[j] *= flip;
    }
  }
  // Classes still held at zero keep labels that no leader has.
  for (let j = 0; j < leader.length; j++) if (sign[j] === 0 && leader[j] >= 0) leader[j] = -1 - leader[j];
  return changed;
}

/**
 * Splits classes until the flow keeps them together. The test is made at a random point near `interior(y)` that
 * respects the classes, so an equality survives only if it is an identity, up to `slack(rounding, derivative)`.
 */
export function refineByFlow(
  partition: Partition,
  system: OdeSystem,
  flow: Flow,
  interior: Float64Array,
  slack: (rounding: number, derivative: number) => number,
): void {
  const vector = (): Float64Array => new Float64Array(system.size);
  const [scale, rounding, slope] = [vector(), vector(), vector()];
  system.measure(interior, scale, rounding);
  const random = createRandom(0);
  const spread = DISPLACEMENT / Math.sqrt(partition.leader.length);
  do {
    if (isTrivial(partition)) return;
    const { leader, sign } = overAllParts(partition, system.parts);
    const free = interior.map((value, j) => value + spread * scale[j] * (random.uniform() - 0.5));
    flow(
      free.map((_, j) => sign[j] && sign[j] * free[leader[j]]),
      slope,
    );
  } while (
    splitClasses(
      partition,
      slope,
      rounding.map((size, j) => slack(size, Math.abs(slope[j]))),
      system.parts,
    )
  );
}
