// A stored training set and passes over all of it. An example is its label and |ξ|² as doubles, then ξ as floats.
// The teacher lies in the first M axes.
import { fillFloatNormals, normal } from "../../../lib/random.as";
import { addFour, fetch, fourDots, squaredLength } from "./floats.as";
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

export const HEADER: usize = 16;
/** The first M coordinates of an example, as doubles. */
const LEADING: usize = memory.data(8 * 128, 16);
const FACTORS: usize = memory.data(16, 16);
const ERRORS: usize = memory.data(32, 16);

export let P: usize = 0;
/** The bytes of one vector of floats. */
export let length: usize = 0;
export let examples: usize = 0;
/** K rows of floats each: the weights that a pass uses, and the force −∂E/∂u that it finds. */
let probe: usize = 0;
let force: usize = 0;
let energy: f64 = 0;

/** `width` is N padded to a multiple of 8, and `start` has room for `count` examples padded to a multiple of 4. */
export function placeSet(count: usize, width: usize, start: usize, weights: usize, forces: usize): void {
  P = count;
  length = 4 * width;
  examples = start;
  probe = weights;
  force = forces;
  memory.fill(examples + P * (HEADER + length), 0, (-P & 3) * (HEADER + length));
}

/** Draws the `count` examples before number `end`. */
export function drawExamples(count: i32, resumed: bool, end: usize): i32 {
  for (let left = count; left > 0; left--) {
    const example = examples + (end - left) * (HEADER + length);
    if (!resumed || left < count) {
      fillFloatNormals(example + HEADER, length / 4);
      for (let j = N * 4; j < length; j += 4) store<f32>(example + j, 0, HEADER);
      store<f64>(example, squaredLength(example + HEADER, length), 8);
      for (let n: usize = 0; n < M; n++) store<f64>(8 * n, load<f32>(example + 4 * n, HEADER), LEADING);
      teacherFields(LEADING);
      if (!activate(K, K + M, TEACHER_TABLE, 0)) return left;
    }
    store<f64>(example, output(K, K + M) + noise * normal());
  }
  return 0;
}

/** Adds e v g′(x) ξ of four examples to the force. */
function addForce(inputs: usize): void {
  for (let i: usize = 0; i < K; i++) {
    for (let j: usize = 0; j < 4; j++) {
      const factor = load<f64>(8 * j, ERRORS) * load<f64>(8 * i, OUTPUTS) * load<f64>(64 * i + 16 * j, UNITS + 8);
      store<f32>(4 * j, factor as f32, FACTORS);
    }
    addFour(force + i * length, inputs, HEADER + length, length, FACTORS);
  }
}

/** Adds up e²/2, and the force if asked, over the `count` groups of four examples before group number `end`. */
export function passOver(count: i32, resumed: bool, end: usize, withForce: bool): i32 {
  const stride = HEADER + length;
  for (let left = count; left > 0; left--) {
    const index = (end - left) * 4;
    const first = examples + index * stride;
    if (!resumed || left < count) {
      fetch(first, 4 * stride);
      for (let i: usize = 0; i < K; i++) fourDots(probe + i * length, first + HEADER, stride, length, FIELDS + 32 * i);
      if (!activate(0, 4 * K, STUDENT_TABLE, 2)) return left;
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
    if (withForce) addForce(first + HEADER);
  }
  return 0;
}

/** The energy that passes have added up since the last call. */
export function takeEnergy(): f64 {
  const total = energy;
  energy = 0;
  return total;
}
