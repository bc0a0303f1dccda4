// A stored training set and passes over all of it. An example is its label and |ξ|² as doubles, then ξ as floats.
// The teacher lies in the first M axes.
import { fillNormals, normal } from "../../../lib/random.as";
import {
  activate,
  FIELDS,
  K,
  M,
  N,
  noise,
  OUTPUTS,
  output,
  STUDENT_TABLE,
  TEACHER_TABLE,
  teacherFields,
  UNITS,
} from "./network.as";
import { dot } from "./vectors.as";

export const HEADER: usize = 16;
const ERRORS: usize = memory.data(32, 16);

export let P: usize = 0;
/** The bytes of one vector of floats. */
export let length: usize = 0;
export let examples: usize = 0;
/** K rows of floats each: the weights that a pass uses, and the force −∂E/∂u that it finds. */
let probe: usize = 0;
let force: usize = 0;
let scratch: usize = 0;
let energy: f64 = 0;

/** `width` is N padded to a multiple of 8, and `start` has room for `count` examples padded to a multiple of 4. */
export function placeSet(count: usize, width: usize, start: usize, weights: usize, forces: usize, input: usize): void {
  P = count;
  length = 4 * width;
  examples = start;
  probe = weights;
  force = forces;
  scratch = input;
  memory.fill(examples + P * (HEADER + length), 0, (-P & 3) * (HEADER + length));
}

/** Draws the `count` examples before number `end`. */
export function drawExamples(count: i32, resumed: bool, end: usize): i32 {
  for (let left = count; left > 0; left--) {
    const example = examples + (end - left) * (HEADER + length);
    if (!resumed || left < count) {
      fillNormals(scratch, N);
      for (let j: usize = 0, size = length; j < size; j += 8) {
        v128.store64_lane(example + j, f32x4.demote_f64x2_zero(v128.load(scratch + 2 * j)), 0, HEADER);
      }
      store<f64>(example, dot(scratch, scratch, 2 * length), 8);
      teacherFields(scratch);
      if (!activate(K, K + M, TEACHER_TABLE)) return left;
    }
    store<f64>(example, output(K, K + M) + noise * normal());
  }
  return 0;
}

/** The fields of four examples, those of each student together. */
function fourFields(first: usize): void {
  const size = length;
  const stride = HEADER + size;
  for (let i: usize = 0; i < K; i++) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let w = probe + i * size, end = w + size, x = first; w < end; w += 32, x += 32) {
      const low = v128.load(w);
      const high = v128.load(w, 16);
      let at = x;
      a = f32x4.add(a, f32x4.add(f32x4.mul(low, v128.load(at, 16)), f32x4.mul(high, v128.load(at, 32))));
      at += stride;
      b = f32x4.add(b, f32x4.add(f32x4.mul(low, v128.load(at, 16)), f32x4.mul(high, v128.load(at, 32))));
      at += stride;
      c = f32x4.add(c, f32x4.add(f32x4.mul(low, v128.load(at, 16)), f32x4.mul(high, v128.load(at, 32))));
      at += stride;
      d = f32x4.add(d, f32x4.add(f32x4.mul(low, v128.load(at, 16)), f32x4.mul(high, v128.load(at, 32))));
    }
    v128.store(32 * i, laneSums(a, b), FIELDS);
    v128.store(32 * i, laneSums(c, d), FIELDS + 16);
  }
}

/** The sum of a's four floats and that of b's, as two doubles. */
function laneSums(a: v128, b: v128): v128 {
  const pairs = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  return f64x2.promote_low_f32x4(f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 2, 3)));
}

/** Adds e v g′(x) ξ of four examples to the force. */
function addForce(first: usize): void {
  const size = length;
  const stride = HEADER + size;
  for (let i: usize = 0; i < K; i++) {
    const v = load<f64>(8 * i, OUTPUTS);
    const a = f32x4.splat((v * load<f64>(ERRORS) * load<f64>(64 * i, UNITS + 8)) as f32);
    const b = f32x4.splat((v * load<f64>(ERRORS, 8) * load<f64>(64 * i, UNITS + 24)) as f32);
    const c = f32x4.splat((v * load<f64>(ERRORS, 16) * load<f64>(64 * i, UNITS + 40)) as f32);
    const d = f32x4.splat((v * load<f64>(ERRORS, 24) * load<f64>(64 * i, UNITS + 56)) as f32);
    for (let f = force + i * size, end = f + size, x = first; f < end; f += 32, x += 32) {
      let at = x;
      let low = f32x4.add(v128.load(f), f32x4.mul(a, v128.load(at, 16)));
      let high = f32x4.add(v128.load(f, 16), f32x4.mul(a, v128.load(at, 32)));
      at += stride;
      low = f32x4.add(low, f32x4.mul(b, v128.load(at, 16)));
      high = f32x4.add(high, f32x4.mul(b, v128.load(at, 32)));
      at += stride;
      low = f32x4.add(low, f32x4.mul(c, v128.load(at, 16)));
      high = f32x4.add(high, f32x4.mul(c, v128.load(at, 32)));
      at += stride;
      v128.store(f, f32x4.add(low, f32x4.mul(d, v128.load(at, 16))));
      v128.store(f, f32x4.add(high, f32x4.mul(d, v128.load(at, 32))), 16);
    }
  }
}

/** Adds up e²/2, and the force if asked, over the `count` groups of four examples before group number `end`. */
export function passOver(count: i32, resumed: bool, end: usize, withForce: bool): i32 {
  const stride = HEADER + length;
  for (let left = count; left > 0; left--) {
    const index = (end - left) * 4;
    const first = examples + index * stride;
    if (!resumed || left < count) {
      fourFields(first);
      if (!activate(0, 4 * K, STUDENT_TABLE)) return left;
    }
    let squares: f64 = 0;
    for (let j: usize = 0; j < 4; j++) {
      let error = load<f64>(first + j * stride);
      for (let i: usize = 0; i < K; i++) error -= load<f64>(8 * i, OUTPUTS) * load<f64>(64 * i + 16 * j, UNITS);
      if (index + j >= P) error = 0;
      store<f64>(8 * j, error, ERRORS);
      squares += error * error;
    }
    energy += 0.5 * squares;
    if (withForce) addForce(first);
  }
  return 0;
}

/** The energy that passes have added up since the last call. */
export function takeEnergy(): f64 {
  const total = energy;
  energy = 0;
  return total;
}
