// SGD on a stored set. A student is scale·(exact + recent): `exact` holds doubles, and `recent` holds the last few
// hundred steps as floats, apart from the weights so that no step is too small to count.
import { uniform } from "../../../lib/random.as";
import { examples, HEADER, length, P } from "./examples.as";
import { fetch, stepAndDot, stepAndDotTwo } from "./floats.as";
import {
  activate,
  decay,
  FIELDS,
  K,
  MOST_UNITS,
  NORMS,
  output,
  planStep,
  SHRINKS,
  STEPS,
  STUDENT_TABLE,
  spherical,
} from "./network.as";
import { combine, dot } from "./vectors.as";

const SCALES: usize = memory.data(8 * MOST_UNITS, 16);
/** The students' fields on the current example. FIELDS itself is overwritten by a pass between steps. */
const CURRENT_FIELDS: usize = memory.data(8 * MOST_UNITS, 16);
const PERIOD = 512;

let exact: usize = 0;
/** For each student, a split vector (see floats.as.ts) of `exact` rounded and of `recent`. */
let floats: usize = 0;
let current: usize = 0;
let age = 0;

function drawExample(): usize {
  return examples + ((uniform() * (P as f64)) as usize) * (HEADER + length);
}

/** Writes student i as doubles, with its norm restored exactly. */
export function readStudent(i: usize, target: usize): void {
  const size = length * 2;
  const source = exact + i * size;
  const recent = floats + i * size + 32;
  const scale = f64x2.splat(load<f64>(8 * i, SCALES));
  for (let j: usize = 0; j < size; j += 16) {
    const steps = f64x2.promote_low_f32x4(v128.load64_zero(recent + (j & ~63) + ((j & 63) >> 1)));
    v128.store(target + j, f64x2.mul(scale, f64x2.add(v128.load(source + j), steps)));
  }
  if (spherical) combine(Math.sqrt(load<f64>(8 * i, NORMS) / dot(target, target, size)), target, 0, target, size);
}

/** Moves the recent steps and the scale into `exact`. */
function consolidate(): void {
  const size = length * 2;
  for (let i: usize = 0; i < K; i++) {
    const row = exact + i * size;
    readStudent(i, row);
    for (let j: usize = 0; j < size; j += 16) {
      const at = floats + i * size + (j & ~63) + ((j & 63) >> 1);
      v128.store64_lane(at, f32x4.demote_f64x2_zero(v128.load(row + j)), 0);
      store<u64>(at, 0, 32);
    }
    store<f64>(8 * i, 1, SCALES);
  }
  age = 0;
}

/** Takes the STEPS along the current example, and finds the fields on the next. */
function moveOn(next: usize): void {
  for (let i: usize = 0; i < K; i += 2) {
    const split = floats + i * length * 2;
    const pair = STEPS + 8 * i;
    if (i + 1 < K) stepAndDotTwo(split, pair, current + HEADER, next + HEADER, length);
    else store<f64>(pair, stepAndDot(split, load<f64>(pair) as f32, current + HEADER, next + HEADER, length));
    v128.store(8 * i, f64x2.mul(v128.load(8 * i, SCALES), v128.load(pair)), FIELDS);
  }
  current = next;
}

/** `weights` holds K rows of doubles, and `work` as many bytes of zeros. */
export function startDescent(weights: usize, work: usize): void {
  exact = weights;
  floats = work;
  current = drawExample();
  for (let i: usize = 0; i < K; i++) store<f64>(8 * i, 1, SCALES);
  consolidate();
  memory.fill(STEPS, 0, 8 * K);
  moveOn(current);
  memory.copy(CURRENT_FIELDS, FIELDS, 8 * K);
}

export function advanceDescent(steps: i32, resumed: bool): i32 {
  if (!resumed) memory.copy(FIELDS, CURRENT_FIELDS, 8 * K);
  for (let left = steps; left > 0; left--) {
    const next = drawExample();
    fetch(next, length);
    if ((!resumed || left < steps) && !activate(0, K, STUDENT_TABLE, 0)) return left;
    planStep(load<f64>(current) - output(0, K), load<f64>(current, 8));
    for (let i: usize = 0; i < K; i++) {
      const decayed = decay * load<f64>(8 * i, SCALES);
      const scale = decayed * load<f64>(8 * i, SHRINKS);
      store<f64>(8 * i, scale, SCALES);
      store<f64>(8 * i, load<f64>(8 * i, STEPS) / decayed, STEPS);
      // A scale far from 1 would magnify the error in the tracked norm, or overflow the floats.
      if (scale < 0.25 || scale > 4) age = PERIOD;
    }
    moveOn(next);
    if (++age >= PERIOD) consolidate();
  }
  memory.copy(CURRENT_FIELDS, FIELDS, 8 * K);
  return 0;
}
