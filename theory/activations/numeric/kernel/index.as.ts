// The inner loops of the numerical averages. Arrays are passed as byte addresses.
// `sumOverNodes` runs the steps of ../program.ts on 16 nodes at a time. A slot holds a number for each of those.
import { horner, minus, plus, scaled, times, total } from "../../../../lib/lanes.as";
import { density, upperTail } from "./normal.as";
import { RAMP_ORDER, rampProduct } from "./ramps.as";

export { OWEN_RULE } from "./normal.as";

const SLOT = 128;
/** A cell of the program: a number, the address of a slot, a count and a step. */
const CELL = 16;
enum Step {
  Combine = 0,
  AddProduct = 1,
  Taper = 2,
  Polynomials = 3,
  Ramp = 4,
  AddRampProduct = 5,
}

/** 1/√(n + 1) and √(n/(n + 1)), for h_n+1 = (z h_n − √n h_n−1)/√(n + 1). */
const MOST_DEGREE = 1024;
const RECURRENCE: usize = memory.data(16 * MOST_DEGREE, 16);
for (let n = 0; n < MOST_DEGREE; n++) v128.store(RECURRENCE + 16 * n, f64x2.sqrt(scaled(1.0 / (n + 1), f64x2(1, n))));

const WEIGHT: usize = memory.data(SLOT, 16);

/** Continues the first of `count` slots from `out` on as its products with h_1(z), h_2(z), … Half a slot fits the registers. */
function continueHermite(z: usize, out: usize, count: i32): void {
  for (const end = z + SLOT; z < end; z += SLOT / 2, out += SLOT / 2) {
    let value0 = v128.load(out);
    let value1 = v128.load(out, 16);
    let value2 = v128.load(out, 32);
    let value3 = v128.load(out, 48);
    let before0 = f64x2.splat(0);
    let before1 = before0;
    let before2 = before0;
    let before3 = before0;
    for (let n = 0, at = out + SLOT; n < count - 1; n++, at += SLOT) {
      const up = v128.load64_splat(RECURRENCE + 16 * n);
      const down = v128.load64_splat(RECURRENCE + 16 * n, 8);
      const next0 = minus(times(times(up, v128.load(z)), value0), times(down, before0));
      before0 = value0;
      value0 = next0;
      v128.store(at, next0);
      const next1 = minus(times(times(up, v128.load(z, 16)), value1), times(down, before1));
      before1 = value1;
      value1 = next1;
      v128.store(at, next1, 16);
      const next2 = minus(times(times(up, v128.load(z, 32)), value2), times(down, before2));
      before2 = value2;
      value2 = next2;
      v128.store(at, next2, 32);
      const next3 = minus(times(times(up, v128.load(z, 48)), value3), times(down, before3));
      before3 = value3;
      value3 = next3;
      v128.store(at, next3, 48);
    }
  }
}

/** The sum of a slot, in two lanes. */
function folded(slot: usize): v128 {
  const first = plus(plus(v128.load(slot), v128.load(slot, 16)), plus(v128.load(slot, 32), v128.load(slot, 48)));
  return plus(
    first,
    plus(plus(v128.load(slot, 64), v128.load(slot, 80)), plus(v128.load(slot, 96), v128.load(slot, 112))),
  );
}

/** Writes Σ_j values[j] h_n(nodes[j]) for n below `terms`, as two lanes to be added. `work` has a slot for each term. */
export function project(nodes: usize, values: usize, blocks: i32, terms: i32, work: usize, out: usize): void {
  memory.fill(out, 0, 16 * terms);
  for (let block = 0; block < blocks; block++, nodes += SLOT, values += SLOT) {
    memory.copy(work, values, SLOT);
    continueHermite(nodes, work, terms);
    for (let n = 0; n < terms; n++) v128.store(out + 16 * n, plus(v128.load(out + 16 * n), folded(work + SLOT * n)));
  }
}

function polynomials(z: usize, count: i32): void {
  for (let lane = 0; lane < SLOT; lane += 16) v128.store(z + lane, f64x2.splat(1), SLOT);
  continueHermite(z, z + SLOT, count);
}

/** The bytes from a ramp's h to P(Z > h), and to the density at h. */
const TAIL = SLOT * (2 * RAMP_ORDER + 1);
const DENSITY = TAIL + SLOT;

function ramp(slot: usize, count: i32, powers: i32): void {
  for (let at = slot; at < slot + SLOT; at += 16) {
    const h = v128.load(at);
    const atH = density(h);
    v128.store(at, atH, DENSITY);
    v128.store(at, upperTail(h, atH), TAIL);
    // j T_j = T_j−2 − h T_j−1.
    for (let j = 1, out = at + TAIL - SLOT; j <= powers; j++, out -= SLOT)
      v128.store(out, scaled(1.0 / j, minus(v128.load(out, 2 * SLOT), times(h, v128.load(out, SLOT)))));
  }
  continueHermite(slot, slot + DENSITY, count);
}

function weighed(value: v128, slot: usize, lane: usize): v128 {
  return times(value, times(v128.load(WEIGHT + lane), v128.load(slot + lane)));
}

/** The sum of each cell's number times its slot. It is written to `own`, or else multiplied by that and summed over the nodes. */
function combine(cell: usize, count: i32, own: usize, isProduct: bool): v128 {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (const end = cell + CELL * count; cell < end; cell += CELL) {
    const factor = v128.load64_splat(cell);
    const slot = load<u32>(cell, 8);
    s0 = plus(s0, times(factor, v128.load(slot)));
    s1 = plus(s1, times(factor, v128.load(slot, 16)));
    s2 = plus(s2, times(factor, v128.load(slot, 32)));
    s3 = plus(s3, times(factor, v128.load(slot, 48)));
    s4 = plus(s4, times(factor, v128.load(slot, 64)));
    s5 = plus(s5, times(factor, v128.load(slot, 80)));
    s6 = plus(s6, times(factor, v128.load(slot, 96)));
    s7 = plus(s7, times(factor, v128.load(slot, 112)));
  }
  if (isProduct) {
    const first = plus(
      plus(weighed(s0, own, 0), weighed(s1, own, 16)),
      plus(weighed(s2, own, 32), weighed(s3, own, 48)),
    );
    const second = plus(
      plus(weighed(s4, own, 64), weighed(s5, own, 80)),
      plus(weighed(s6, own, 96), weighed(s7, own, 112)),
    );
    return plus(first, second);
  }
  v128.store(own, s0);
  v128.store(own, s1, 16);
  v128.store(own, s2, 32);
  v128.store(own, s3, 48);
  v128.store(own, s4, 64);
  v128.store(own, s5, 80);
  v128.store(own, s6, 96);
  v128.store(own, s7, 112);
  return f64x2.splat(0);
}

/** Sets each node's weight to its own times `fade` of its importance times `size`. Says whether any is left. */
function taper(weights: usize, importances: usize, size: f64): bool {
  let any = f64x2.splat(0);
  for (let lane = 0; lane < SLOT; lane += 16) {
    const rise = horner(v128.load(importances + lane), f64x2.splat(size * (4.0 / 3)), -1.0 / 3);
    const t = f64x2.pmin(f64x2.pmax(f64x2.splat(0), rise), f64x2.splat(1));
    const kept = times(times(t, t), horner(t, f64x2.splat(-2), 3));
    v128.store(WEIGHT + lane, times(kept, v128.load(weights + lane)));
    any = v128.or(any, t);
  }
  return v128.any_true(any);
}

function rampProducts(factors: usize, order: i32, rho: f64): v128 {
  let sum = f64x2.splat(0);
  const first = load<u32>(factors, 8);
  const second = load<u32>(factors + CELL * order, 8);
  for (let lane = 0; lane < SLOT; lane += 16) {
    const x = first + lane;
    const y = second + lane;
    const h = v128.load(x);
    const k = v128.load(y);
    const atH = v128.load(x, DENSITY);
    const atK = v128.load(y, DENSITY);
    const product = rampProduct(h, atH, v128.load(x, TAIL), k, atK, v128.load(y, TAIL), rho, order, factors);
    sum = plus(sum, times(v128.load(WEIGHT + lane), product));
  }
  return sum;
}

/** A block of `nodes` has four slots: u, v, the weight and the importance. The first two are copied to `plane`. */
export function sumOverNodes(nodes: usize, blocks: i32, plane: usize, program: usize, cells: i32): f64 {
  let result = 0.0;
  for (let block = 0; block < blocks; block++, nodes += 4 * SLOT) {
    for (let lane = 0; lane < 2 * SLOT; lane += 16) v128.store(plane + lane, v128.load(nodes + lane));
    let sum = f64x2.splat(0);
    for (let cell = program; cell < program + CELL * cells; cell += CELL) {
      const slot = usize(load<u32>(cell, 8));
      const count = i32(load<u16>(cell, 12));
      const step = i32(load<u16>(cell, 14));
      if (step <= Step.AddProduct) {
        sum = plus(sum, combine(cell + CELL, count, slot, step === Step.AddProduct));
        cell += CELL * count;
      } else if (step === Step.AddRampProduct) {
        sum = plus(sum, rampProducts(cell + CELL, count / 2, load<f64>(cell)));
        cell += CELL * count;
      } else if (step === Step.Polynomials) polynomials(slot, count);
      else if (step === Step.Ramp) ramp(slot, count, i32(load<f64>(cell)));
      else if (!taper(nodes + 2 * SLOT, nodes + 3 * SLOT, load<f64>(cell))) break;
    }
    result += total(sum);
  }
  return result;
}
