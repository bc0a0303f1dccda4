// The two networks on one example: activations from a table, the output, and the coefficients of an SGD step.
// Weights are u = w/√N, so that Q = u·u, x = u·ξ, and a step is u ← decay·u + (η/N) e v g′(x) ξ.
//
// A task that meets a field outside the table returns the work that it has left. Its caller fills UNITS from the
// activation itself and calls again with `resumed`.

/** The K + M that the lists have room for. */
export const MOST_UNITS: i32 = 320;

/** The students' fields, then the teachers'. A pass over a set holds the students' fields of four examples. */
export const FIELDS: usize = memory.data(8 * 4 * MOST_UNITS, 16);
/** The pair g(x), g′(x) of each field. */
export const UNITS: usize = memory.data(16 * 4 * MOST_UNITS, 16);
/** v, then a. */
export const OUTPUTS: usize = memory.data(8 * MOST_UNITS, 16);
/** The bias of each of the FIELDS. */
export const BIASES: usize = memory.data(8 * MOST_UNITS, 16);
/** Under a schedule, the `setRates` arguments of each of the next steps. */
export const SCHEDULE: usize = memory.data(32 * 512, 16);
/** The Q_ii that the sphere holds. */
export const NORMS: usize = memory.data(8 * MOST_UNITS, 16);
/** The teachers' coordinates in the first M axes, by rows. */
export const TEACHERS: usize = memory.data(8 * 128 * 128, 16);
export const STUDENT_TABLE: usize = memory.data(128 * 257, 64);
export const TEACHER_TABLE: usize = memory.data(128 * 257, 64);
/** Each student's multiple of ξ in this step, and the factor that then restores its norm. */
export const STEPS: usize = memory.data(8 * MOST_UNITS, 16);
export const SHRINKS: usize = memory.data(8 * MOST_UNITS, 16);
/** The first address that the caller may lay out. */
export const HEAP: usize = (__heap_base + 63) & ~63;

export let K: usize = 0;
export let M: usize = 0;
export let N: usize = 0;
export let noise: f64 = 0;
export let decay: f64 = 1;
let hasBiases: bool = false;
export let spherical: bool = false;
export let rate: f64 = 0;
export let outputRate: f64 = 0;
export let biasRate: f64 = 0;
/** The next step's place in SCHEDULE, or 0 while the rates are constant. */
export let scheduled: usize = 0;

export function setSizes(students: usize, teachers: usize, dimension: usize): void {
  K = students;
  M = teachers;
  N = dimension;
}

export function setRates(eta: f64, etaOutput: f64, etaBias: f64, weightDecay: f64): void {
  rate = eta / (N as f64);
  outputRate = etaOutput / (N as f64);
  biasRate = etaBias / (N as f64);
  decay = 1 - weightDecay / (N as f64);
}

export function setRule(labelNoise: f64, onSphere: bool, withBiases: bool): void {
  hasBiases = withBiases;
  noise = labelNoise;
  spherical = onSphere;
  scheduled = 0;
}

/** Makes the next steps take their rates from the top of SCHEDULE. */
export function followSchedule(): void {
  scheduled = SCHEDULE;
}

/** Called once in each step under a schedule. */
export function takeScheduledRates(): void {
  setRates(load<f64>(scheduled), load<f64>(scheduled, 8), load<f64>(scheduled, 16), load<f64>(scheduled, 24));
  scheduled += 32;
}

// Adding this to a small whole number leaves the number, plus 128, in the low bits.
const ROUNDER: f64 = 6755399441055744.0;

/**
 * Fills UNITS from the cells that activation-table.ts lays out. Returns whether every field had one. Each unit has
 * 2^`shift` fields in a row.
 */
export function activate(first: usize, end: usize, table: usize, shift: usize): bool {
  let total = f64x2.splat(0);
  for (let i = first; i < end; i++) {
    let field = load<f64>(8 * i, FIELDS);
    if (hasBiases) field += load<f64>(8 * (i >> shift), BIASES);
    const scaled = 8 * field;
    const whole = floor<f64>(scaled);
    const index = reinterpret<u64>(whole + (ROUNDER + 128)) - reinterpret<u64>(ROUNDER);
    const cell = table + 128 * (min<u64>(index, 256) as usize);
    const t = f64x2.splat(scaled - whole);
    const square = f64x2.mul(t, t);
    const low = f64x2.add(
      f64x2.add(v128.load(cell), f64x2.mul(t, v128.load(cell, 16))),
      f64x2.mul(square, f64x2.add(v128.load(cell, 32), f64x2.mul(t, v128.load(cell, 48)))),
    );
    const high = f64x2.add(
      f64x2.add(v128.load(cell, 64), f64x2.mul(t, v128.load(cell, 80))),
      f64x2.mul(square, f64x2.add(v128.load(cell, 96), f64x2.mul(t, v128.load(cell, 112)))),
    );
    const unit = f64x2.add(low, f64x2.mul(f64x2.mul(square, square), high));
    v128.store(16 * i, unit, UNITS);
    total = f64x2.add(total, unit);
  }
  return abs<f64>(f64x2.extract_lane(total, 0)) >= 0;
}

/** Σ c g(z) over the units from `first` to `end`. */
export function output(first: usize, end: usize): f64 {
  let total: f64 = 0;
  for (let i = first; i < end; i++) total += load<f64>(8 * i, OUTPUTS) * load<f64>(16 * i, UNITS);
  return total;
}

/** The teachers' fields for an input of doubles. */
export function teacherFields(input: usize): void {
  const size = M * 8;
  const fields = FIELDS + 8 * K;
  for (let n: usize = 0, row = TEACHERS; n < size; n += 8, row += size) {
    let field: f64 = 0;
    for (let j: usize = 0; j <= n; j += 8) field += load<f64>(row + j) * load<f64>(input + j);
    store<f64>(fields + n, field);
  }
}

/** Moves v and the biases, and writes STEPS and SHRINKS. The new norm follows from x and |ξ|², without a pass over the weights. */
export function planStep(error: f64, inputSquared: f64): void {
  if (scheduled) takeScheduledRates();
  const push = rate * error;
  const outputPush = outputRate * error;
  for (let i: usize = 0, end = K * 8; i < end; i += 8) {
    const v = load<f64>(i, OUTPUTS);
    const slope = v * load<f64>(2 * i, UNITS + 8);
    const step = push * slope;
    if (biasRate > 0) store<f64>(i, load<f64>(i, BIASES) + biasRate * error * slope, BIASES);
    store<f64>(i, step, STEPS);
    store<f64>(i, v + outputPush * load<f64>(2 * i, UNITS), OUTPUTS);
    let shrink: f64 = 1;
    if (spherical) {
      const norm = load<f64>(i, NORMS);
      const grown = decay * decay * norm + step * (2 * decay * load<f64>(i, FIELDS) + step * inputSquared);
      shrink = Math.sqrt(norm / grown);
    }
    store<f64>(i, shrink, SHRINKS);
  }
}
