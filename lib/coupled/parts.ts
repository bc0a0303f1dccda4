/**
 * Variables that are `count` parts of `size` each, followed by any that are shared. The parts feel each other only
 * through a few weighted sums over them, and while those are held each part's equations are linear.
 */
export interface Parts {
  count: number;
  size: number;
  /** For each of those sums, the weights of the parts. They add up to 1. */
  weights: readonly (readonly number[])[];
}

/** The place that the variable `j` would have if there were only its own part and the shared variables. */
export function placeAlone(parts: Parts | undefined, j: number): number {
  if (!parts) return j;
  return j < parts.count * parts.size ? j % parts.size : j - (parts.count - 1) * parts.size;
}

/** The variables of each part, followed by the shared ones. */
export function eachAlone(parts: Parts | undefined, y: Float64Array): Float64Array[] {
  if (!parts) return [y];
  const { count, size } = parts;
  return Array.from({ length: count }, (_, part) => {
    const alone = y.slice((count - 1) * size);
    alone.set(y.subarray(part * size, (part + 1) * size));
    return alone;
  });
}

/** The reverse of `eachAlone`. */
export function joinParts(parts: Parts | undefined, alone: readonly Float64Array[]): Float64Array {
  if (!parts) return alone[0];
  const y = new Float64Array(alone[0].length + (parts.count - 1) * parts.size);
  // Each part overwrites the shared variables of the one before.
  for (const [j, own] of alone.entries()) y.set(own, j * parts.size);
  return y;
}

/** Writes the sum of the parts of `y`, of `size` variables each, with these weights, and then the shared variables. */
export function mixParts(y: Float64Array, size: number, weights: readonly number[], out: Float64Array): Float64Array {
  out.fill(0);
  let at = 0;
  for (const weight of weights) for (let i = 0; i < size; i++) out[i] += weight * y[at++];
  for (let i = size; at < y.length; i++) out[i] = y[at++];
  return out;
}
