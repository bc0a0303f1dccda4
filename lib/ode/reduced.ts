import { overAllParts, type Partition } from "./partition.js";
import type { Flow, OdeSystem } from "./system.js";

/** A system in other variables z. */
export interface Substitution {
  system: OdeSystem;
  toInner(y: Float64Array): Float64Array;
  /** The result is overwritten by the next call. */
  toOuter(z: Float64Array): Float64Array;
}

/** The system with one variable for each class, so that rounding cannot part what is equal. */
export function reduceSystem(system: OdeSystem, partition: Partition): Substitution {
  const { parts } = system;
  const { leader, sign } = overAllParts(partition, parts);
  const heads = leader.filter((head, j) => head === j);
  if (heads.length === system.size) return { system, toInner: (y) => y, toOuter: (z) => z };
  const places = new Map(Array.from(heads, (head, i) => [head, i]));
  const index = leader.map((head) => places.get(head) ?? -1);
  const vector = (): Float64Array => new Float64Array(system.size);
  const [y, first, second] = [vector(), vector(), vector()];
  const toOuter = (z: Float64Array): Float64Array => {
    for (let j = 0; j < y.length; j++) y[j] = sign[j] && sign[j] * z[index[j]];
    return y;
  };
  const pick = (values: Float64Array, out: Float64Array): Float64Array => {
    for (let i = 0; i < heads.length; i++) out[i] = values[heads[i]];
    return out;
  };
  const reduce =
    (flow: Flow): Flow =>
    (z, out, time) => {
      flow(toOuter(z), first, time);
      pick(first, out);
    };
  const measure: OdeSystem["measure"] = (z, scale, rounding, time) => {
    system.measure(toOuter(z), first, second, time);
    pick(first, scale);
    pick(second, rounding);
  };
  const { centre } = system;
  const toInner = (outer: Float64Array): Float64Array => pick(outer, new Float64Array(heads.length));
  return {
    system: {
      centre: centre && ((z) => toInner(centre(toOuter(z)))),
      size: heads.length,
      parts: parts && { ...parts, size: heads.filter((head) => head < parts.size).length },
      flow: reduce(system.flow),
      cheapFlow: system.cheapFlow && reduce(system.cheapFlow),
      isRough: system.isRough,
      measure,
    },
    toInner,
    toOuter,
  };
}
