// SGD on a stored set. A student is scale·(exact + recent): `exact` holds doubles, and `recent` holds the last few
// hundred steps as floats, apart from the weights so that no step is too small to count.
import { uniform } from "../../../lib/random.as";
import { examples, HEADER, length, P } from "./examples.as";
import {
  activate,
  decay,
  FIELDS,
  K,
  NORMS,
  output,
  planStep,
  SHRINKS,
  STEPS,
  STUDENT_TABLE,
  spherical,
} from "./network.as";
import { combine, dot } from "./vectors.as";

const SCALES: usize = memory.data(8 * 128, 16);
/** The students' fields on the current example. FIELDS itself is overwritten by a pass between steps. */
const CURRENT_FIELDS: usize = memory.data(8 * 128, 16);
const PERIOD = 512;

let exact: usize = 0;
/** For each student, eight floats of `exact`, then eight of `recent`, and so on. */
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

/** Adds `step` times the current example to student i, and returns its field on the next, in one pass. */
function stepAndField(i: usize, step: f32, next: usize): f64 {
  const steps = f32x4.splat(step);
  let low = f32x4.splat(0);
  let high = low;
  const size = length * 2;
  for (let w = floats + i * size, end = w + size, x = current, y = next; w < end; w += 64, x += 32, y += 32) {
    const a = f32x4.add(v128.load(w, 32), f32x4.mul(steps, v128.load(x, 16)));
    const b = f32x4.add(v128.load(w, 48), f32x4.mul(steps, v128.load(x, 32)));
    v128.store(w, a, 32);
    v128.store(w, b, 48);
    low = f32x4.add(low, f32x4.mul(f32x4.add(a, v128.load(w)), v128.load(y, 16)));
    high = f32x4.add(high, f32x4.mul(f32x4.add(b, v128.load(w, 16)), v128.load(y, 32)));
  }
  const four = f32x4.add(low, high);
  const two = f32x4.add(four, v128.shuffle<f32>(four, four, 2, 3, 2, 3));
  return (f32x4.extract_lane(two, 0) + f32x4.extract_lane(two, 1)) as f64;
}

/** `weights` holds K rows of doubles, and `work` as many bytes of zeros. */
export function startDescent(weights: usize, work: usize): void {
  exact = weights;
  floats = work;
  current = drawExample();
  for (let i: usize = 0; i < K; i++) store<f64>(8 * i, 1, SCALES);
  consolidate();
  for (let i: usize = 0; i < K; i++) store<f64>(8 * i, stepAndField(i, 0, current), CURRENT_FIELDS);
}

export function advanceDescent(steps: i32, resumed: bool): i32 {
  if (!resumed) memory.copy(FIELDS, CURRENT_FIELDS, 8 * K);
  for (let left = steps; left > 0; left--) {
    const next = drawExample();
    if ((!resumed || left < steps) && !activate(0, K, STUDENT_TABLE)) return left;
    planStep(load<f64>(current) - output(0, K), load<f64>(current, 8));
    for (let i: usize = 0; i < K; i++) {
      const decayed = decay * load<f64>(8 * i, SCALES);
      const scale = decayed * load<f64>(8 * i, SHRINKS);
      store<f64>(8 * i, scale, SCALES);
      store<f64>(8 * i, scale * stepAndField(i, (load<f64>(8 * i, STEPS) / decayed) as f32, next), FIELDS);
      // A scale far from 1 would magnify the error in the tracked norm, or overflow the floats.
      if (scale < 0.25 || scale > 4) age = PERIOD;
    }
    current = next;
    if (++age >= PERIOD) consolidate();
  }
  memory.copy(CURRENT_FIELDS, FIELDS, 8 * K);
  return 0;
}
