// The chain of chain.as.ts for batches, drift and a spectrum: plain/step.ts and plain/space.ts in SIMD. The teachers
// move too, and each part of the input has a block of its own: a header, and then rows for the M teachers, the K
// students, their changes in this step, the input, and the input's standard deviation along each axis.
import { chiSquared, fillNormals, normal } from "../../../lib/random.as";
import {
  activate,
  BIASES,
  biasRate,
  decay,
  FIELDS,
  K,
  M,
  MOST_UNITS,
  NORMS,
  noise,
  OUTPUTS,
  output,
  outputRate,
  rate,
  STUDENT_TABLE,
  scheduled,
  spherical,
  TEACHER_TABLE,
  TEACHERS,
  takeScheduledRates,
  UNITS,
} from "./network.as";
import { clear, combine, dot, triangulate } from "./vectors.as";

/** The header's doubles: a row's width, the axes in use, those at which to rotate, the part's size, and its share. */
const HEADER: usize = 64;
const strideOf = (block: usize): usize => 8 * (load<f64>(block) as usize);
const axesOf = (block: usize): usize => load<f64>(block, 8) as usize;
const rowOf = (block: usize, row: usize): usize => block + HEADER + row * strideOf(block);
const after = (block: usize): usize => rowOf(block, M + 2 * K + 2);

/** Row i holds the factors of the batch's inputs in student i's step. They are triangulated when a row is full. */
let factorRows: usize = 0;
let factorStride: usize = 0;
/** The batch's changes of v and of the biases. */
const OUTPUT_CHANGES: usize = memory.data(8 * MOST_UNITS, 16);
const BIAS_CHANGES: usize = memory.data(8 * MOST_UNITS, 16);

let first: usize = 0;
let end: usize = 0;
/** K + 2M rows of the widest block. */
let spare: usize = 0;
let batch: f64 = 1;
let keep: f64 = 1;
/** The examples of this step so far, and the factors that stand for them. */
let seen: f64 = 0;
let factors: usize = 0;

/** The blocks lie from `start` up to the spare rows. At `rows` are 2K rows with room for `mostFactors`, which exceeds K. */
export function startGeneralChain(start: usize, spareRows: usize, rows: usize, mostFactors: usize): void {
  factorRows = rows;
  factorStride = 8 * mostFactors;
  first = start;
  end = spare = spareRows;
  seen = 0;
  factors = 0;
  memory.fill(factorRows, 0, K * factorStride);
  clear(OUTPUT_CHANGES, 8 * K);
  clear(BIAS_CHANGES, 8 * K);
}

/** A step takes `examples` examples, and multiplies the teachers by `teacherFactor`. */
export function setBatchAndDrift(examples: f64, teacherFactor: f64): void {
  batch = examples;
  keep = teacherFactor;
}

function drawInput(): void {
  clear(FIELDS, 8 * (K + M));
  for (let block = first; block < end; block = after(block)) {
    const stride = strideOf(block);
    const length = axesOf(block) * 8;
    const input = rowOf(block, M + 2 * K);
    fillNormals(input, length / 8);
    store<f64>(input + length, 0);
    for (let at = input; at < input + length; at += 16)
      v128.store(at, f64x2.mul(v128.load(at), v128.load(at + stride)));
    for (let a: usize = 0, row = block + HEADER; a < M + K; a++, row += stride) {
      const field = FIELDS + 8 * (a < M ? K + a : a - M);
      store<f64>(field, load<f64>(field) + dot(row, input, length));
    }
  }
}

function compactFactors(): void {
  triangulate(factorRows, K, factorStride, 8 * factors, factorRows + K * factorStride);
  factors = K;
}

function addExample(): void {
  const share = (output(K, K + M) - output(0, K) + (noise > 0 ? noise * normal() : 0)) / batch;
  for (let i: usize = 0; i < K; i++) {
    const slope = share * load<f64>(8 * i, OUTPUTS) * load<f64>(16 * i, UNITS + 8);
    store<f64>(factorRows + i * factorStride + 8 * factors, slope);
    store<f64>(8 * i, load<f64>(8 * i, OUTPUT_CHANGES) + share * load<f64>(16 * i, UNITS), OUTPUT_CHANGES);
    store<f64>(8 * i, load<f64>(8 * i, BIAS_CHANGES) + slope, BIAS_CHANGES);
    for (let block = first; block < end; block = after(block))
      combine(1, rowOf(block, M + K + i), slope, rowOf(block, M + 2 * K), 8 * axesOf(block));
  }
  if (++factors === factorStride / 8) compactFactors();
}

/** Writes a standard normal vector from the axis `from` on. Its remainder adds an axis. */
function drawNormal(block: usize, target: usize, from: usize): void {
  const axes = axesOf(block);
  const left = load<f64>(block, 24) - (axes as f64);
  if (axes > from) fillNormals(target + 8 * from, axes - from);
  store<f64>(target + 8 * axes, left > 0 ? Math.sqrt(chiSquared(left)) : 0);
  store<f64>(target + 8 * axes, 0, 8);
  if (left > 0) store<f64>(block, (axes + 1) as f64, 8);
}

function moveStudents(block: usize): void {
  const from = axesOf(block);
  for (let i: usize = 0; i < K; i++) {
    combine(decay, rowOf(block, M + i), rate, rowOf(block, M + K + i), 8 * from);
    clear(rowOf(block, M + K + i), 8 * from);
  }
  const push = rate * load<f64>(rowOf(block, M + 2 * K + 1));
  for (let k: usize = 0; k < factors; k++) {
    drawNormal(block, spare, from);
    for (let i: usize = 0; i < K; i++) {
      const factor = push * load<f64>(factorRows + i * factorStride + 8 * k);
      combine(1, rowOf(block, M + i) + 8 * from, factor, spare + 8 * from, 8 * (axesOf(block) - from));
    }
  }
}

/** The new directions are orthonormal, and orthogonal to the teachers, so T stays as it is. */
function driftTeachers(block: usize): void {
  const stride = strideOf(block);
  const fresh = spare + M * stride;
  memory.copy(spare, block + HEADER, M * stride);
  clear(fresh, M * stride);
  for (let n: usize = 0; n < M; n++) drawNormal(block, fresh + n * stride, 0);
  const length = axesOf(block) * 8;
  for (let a: usize = 0, row = spare; a < 2 * M; a++, row += stride) {
    for (let other = spare; other < row; other += stride) combine(1, row, -dot(row, other, length), other, length);
    const isNew = a >= M || load<f64>(8 * a * (M + 1), TEACHERS) > 0;
    combine(isNew ? 1 / Math.sqrt(dot(row, row, length)) : 0, row, 0, row, length);
  }
  const size = Math.sqrt(load<f64>(block, 32) * (1 - keep) * (1 + keep));
  for (let n: usize = 0; n < M; n++) {
    for (let m: usize = 0; m <= n; m++)
      combine(m ? 1 : keep, rowOf(block, n), size * load<f64>(8 * (n * M + m), TEACHERS), fresh + m * stride, length);
  }
}

function restoreNorm(i: usize): void {
  let norm: f64 = 0;
  for (let block = first; block < end; block = after(block))
    norm += dot(rowOf(block, M + i), rowOf(block, M + i), 8 * axesOf(block));
  const shrink = Math.sqrt(load<f64>(8 * i, NORMS) / norm);
  for (let block = first; block < end; block = after(block))
    combine(shrink, rowOf(block, M + i), 0, rowOf(block, M + i), 8 * axesOf(block));
}

function finishStep(): void {
  if (scheduled) takeScheduledRates();
  // The remainders of the inputs are independent normal vectors, so K rotated sums of them have the same law as all.
  if (factors > K) compactFactors();
  for (let block = first; block < end; block = after(block)) {
    moveStudents(block);
    if (keep < 1) driftTeachers(block);
    if (load<f64>(block, 8) <= load<f64>(block, 16)) continue;
    triangulate(block + HEADER, M + K, strideOf(block), 8 * axesOf(block), spare);
    store<f64>(block, (M + K) as f64, 8);
  }
  for (let i: usize = 0; i < K; i++) {
    store<f64>(8 * i, load<f64>(8 * i, OUTPUTS) + outputRate * load<f64>(8 * i, OUTPUT_CHANGES), OUTPUTS);
    store<f64>(8 * i, load<f64>(8 * i, BIASES) + biasRate * load<f64>(8 * i, BIAS_CHANGES), BIASES);
    clear(factorRows + i * factorStride, 8 * factors);
    if (spherical) restoreNorm(i);
  }
  clear(OUTPUT_CHANGES, 8 * K);
  clear(BIAS_CHANGES, 8 * K);
  seen = 0;
  factors = 0;
}

export function advanceGeneralChain(steps: i32, resumed: bool): i32 {
  for (let left = steps; left > 0; left--) {
    for (; seen < batch; seen++) {
      if (!resumed) {
        drawInput();
        if (!activate(0, K, STUDENT_TABLE, 0) || !activate(K, K + M, TEACHER_TABLE, 0)) return left;
      }
      resumed = false;
      addExample();
    }
    finishStep();
  }
  return 0;
}
