// Late in Mehler's series, the even terms and the odd terms are each a smooth function of √l: near z, h_l is a wave of the
// frequency z in √l, and the Gaussian weight leaves only small z. So ever fewer of them stand for the rest.
import { tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { interpolateRows } from "../../../lib/interpolation.js";
import { MAX_TERMS } from "./series.js";

/** A term that is skipped is interpolated from this many. All counts are then positive, so the sum stays a square. */
const NEIGHBOURS = 6;

/**
 * Every term below `from`, and then two in a row at `from` + j (j + 1), for j = 0, 1, … Each has three numbers: its l, how many
 * terms it stands for, and the gap to the next.
 */
export const sampledTerms = cached(16, (from: number): Float64Array => {
  const places = tabulate(Math.ceil(Math.sqrt(MAX_TERMS)) + NEIGHBOURS, (j) => from + j * (j + 1));
  const roots = places.map(Math.sqrt);
  const units = places.map((_, j) => places.map((_, k) => Number(j === k)));
  const counts = places.map(() => 0);
  for (let l = from; l < MAX_TERMS; l += 2)
    for (const [j, share] of interpolateRows(roots, units, Math.sqrt(l), NEIGHBOURS).entries()) counts[j] += share;
  const sampled = places.flatMap((l, j) => [
    [l, counts[j], 1],
    [l + 1, counts[j], 2 * j + 1],
  ]);
  return Float64Array.from([...tabulate(from, (l) => [l, 1, 1]), ...sampled].filter(([l]) => l < MAX_TERMS).flat());
});
