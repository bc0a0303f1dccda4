// The sums over all fields that the flow needs for erf. Start at `fourPoint`.
import { directSums } from "./direct.as";
import { addForms } from "./forms.as";
import { layOutInput, n, out, pairs, readVariances, take } from "./layout.as";
import { TWO_OVER_PI, timesSlopes } from "./pairs.as";
import { beginPair, condition, errors, factorWeights, layOutSeries } from "./series.as";

export { c, out, pairs, sigma, weights } from "./layout.as";
export { meanStep, studentVariance, timesSlopes } from "./pairs.as";

/** The series is the faster from this many fields, and from this many pairs with one first student. */
const LEAST_FIELDS: usize = 24;
const LEAST_PAIRS: usize = 5;
/** From this many fields the noise of floats is below the rounding of the whole sum, and from this tolerance so is its bound. */
const FLOAT_FIELDS: usize = 64;
const FLOAT_TOLERANCE = 1e-9;
/** The rounding error of a sum, over (Σ|c_a|)². */
const ROUNDING = f64.EPSILON / 4;

/** Sets the addresses for `size` fields, and returns their end. The memory up to there must then be set to 0. */
export function layOut(size: i32): usize {
  layOutInput(size);
  if (n >= LEAST_FIELDS) layOutSeries();
  return take(0);
}

/** The place of a pair that waits for a second one to share a direct sum, or −1. */
let waiting: isize = -1;

function sumDirectly(place: usize): void {
  if (waiting < 0) waiting = place;
  else {
    directSums(waiting, place);
    waiting = -1;
  }
}

/** How many pairs from `place` on have the same first student. */
function groupSize(place: usize, end: usize): usize {
  let count: usize = 1;
  while (count < n && place + 8 * count < end && load<u32>(pairs + place + 8 * count) === load<u32>(pairs + place))
    count++;
  return count;
}

function isWithinBound(place: usize, slot: usize, rounding: f64, tolerance: f64): bool {
  return load<f64>(errors + 8 * slot) <= rounding + tolerance * Math.abs(load<f64>(out + place));
}

/** Sums by the series as far as that pays, and returns the place of the first pair that is left. */
function sumBySeries<T>(end: usize, tolerance: f64): usize {
  const size = factorWeights();
  const rounding = ROUNDING * size * size;
  let place: usize = 0;
  // The series takes about LEAST_FIELDS/n of the direct time. Once more than the rest have failed, it no longer pays.
  for (let failures: usize = 0; size && place < end && failures * n <= (place / 8) * (n - LEAST_FIELDS); ) {
    const count = groupSize(place, end);
    if (count < LEAST_PAIRS || !condition<T>(load<u32>(pairs + place))) break;
    for (let slot: usize = 0, failing: usize = 0; slot < count; slot++) {
      beginPair<T>(place + 8 * slot, slot);
      if (!isWithinBound(place + 8 * slot, slot, rounding, tolerance)) failing++;
      // Nor are they if the very first ones all fail.
      if (place === 0 && slot < LEAST_PAIRS && failing === LEAST_PAIRS) return 0;
    }
    addForms<T>(place, count);
    for (let slot: usize = 0; slot < count; slot++, place += 8) {
      if (isWithinBound(place, slot, rounding, tolerance)) continue;
      failures++;
      sumDirectly(place);
    }
  }
  return place;
}

/** Writes J_ik (Σ_ab W_ab I_ab(Σ') + `offset`) for `count` pairs. The sums may err by rounding, and by `tolerance` of their size. */
export function fourPoint(count: i32, offset: f64, tolerance: f64): void {
  const end: usize = 8 * count;
  readVariances();
  let place: usize = 0;
  if (n >= FLOAT_FIELDS && tolerance >= FLOAT_TOLERANCE) place = sumBySeries<f32>(end, tolerance);
  else if (n >= LEAST_FIELDS) place = sumBySeries<f64>(end, tolerance);
  for (; place < end; place += 8) sumDirectly(place);
  if (waiting >= 0) sumDirectly(waiting);
  timesSlopes(count, TWO_OVER_PI, offset);
}
