// The inner loops of the numerical averages. Arrays are passed as byte addresses.
// `sumOverNodes` runs the steps of ../program.ts on 16 nodes at a time. A slot holds a number for each of those.
import { add, horner, scaled, subtract, sumOfLanes, times } from "./lanes.as";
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
const FACTOR: usize = memory.data(SLOT, 16);
const BEFORE: usize = memory.data(SLOT, 16);

function nextHermite(n: i32, z: v128, value: v128, before: v128): v128 {
  const at = RECURRENCE + 16 * n;
  return subtract(times(times(v128.load64_splat(at), z), value), times(v128.load64_splat(at, 8), before));
}

/** Writes Σ_j values[j] h_n(nodes[j]) for n below `terms`, as two lanes to be added. It overwrites `values`. */
export function project(nodes: usize, values: usize, blocks: i32, terms: i32, out: usize): void {
  memory.fill(out, 0, 16 * terms);
  for (let block = 0; block < blocks; block++, nodes += SLOT, values += SLOT) {
    for (let lane = 0; lane < SLOT; lane += 16) v128.store(BEFORE + lane, f64x2.splat(0));
    for (let n = 0; n < terms; n++) {
      let total = v128.load(out + 16 * n);
      for (let lane = 0; lane < SLOT; lane += 16) {
        const value = v128.load(values + lane);
        total = add(total, value);
        v128.store(values + lane, nextHermite(n, v128.load(nodes + lane), value, v128.load(BEFORE + lane)));
        v128.store(BEFORE + lane, value);
      }
      v128.store(out + 16 * n, total);
    }
  }
}

/** Continues the first of `count` slots from `out` on as its products with h_1(z), h_2(z), … */
function continueHermite(z: usize, out: usize, count: i32): void {
  for (let n = 0; n < count - 1; n++, out += SLOT) {
    // h_−1 has the factor 0, so any finite number serves for it.
    const before = n ? out - SLOT : out;
    for (let lane = 0; lane < SLOT; lane += 16) {
      const next = nextHermite(n, v128.load(z + lane), v128.load(out + lane), v128.load(before + lane));
      v128.store(out + lane, next, SLOT);
    }
  }
}

function polynomials(z: usize, count: i32): void {
  for (let lane = 0; lane < SLOT; lane += 16) v128.store(z + lane, f64x2.splat(1), SLOT);
  continueHermite(z, z + SLOT, count);
}

/** The bytes from a ramp's h to P(Z > h), and to the density at h. */
const TAIL = SLOT * (RAMP_ORDER + 1);
const DENSITY = TAIL + SLOT;

function ramp(slot: usize, count: i32): void {
  for (let at = slot; at < slot + SLOT; at += 16) {
    const h = v128.load(at);
    const atH = density(h);
    v128.store(at, atH, DENSITY);
    v128.store(at, upperTail(h, atH), TAIL);
    // j T_j = T_j−2 − h T_j−1.
    for (let j = 1, out = at + TAIL - SLOT; j <= RAMP_ORDER; j++, out -= SLOT)
      v128.store(out, scaled(1.0 / j, subtract(v128.load(out, 2 * SLOT), times(h, v128.load(out, SLOT)))));
  }
  continueHermite(slot, slot + DENSITY, count);
}

/** Writes the sum of each cell's number times its slot. */
function combine(cell: usize, count: i32, out: usize): void {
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
    s0 = add(s0, times(factor, v128.load(slot)));
    s1 = add(s1, times(factor, v128.load(slot, 16)));
    s2 = add(s2, times(factor, v128.load(slot, 32)));
    s3 = add(s3, times(factor, v128.load(slot, 48)));
    s4 = add(s4, times(factor, v128.load(slot, 64)));
    s5 = add(s5, times(factor, v128.load(slot, 80)));
    s6 = add(s6, times(factor, v128.load(slot, 96)));
    s7 = add(s7, times(factor, v128.load(slot, 112)));
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
  v128.store(out, s4, 64);
  v128.store(out, s5, 80);
  v128.store(out, s6, 96);
  v128.store(out, s7, 112);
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

function rampProducts(factors: usize, order: i32, rho: f64): void {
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
    v128.store(FACTOR + lane, product);
  }
}

/** The weighted sum of `FACTOR` times a slot. */
function weighed(slot: usize): v128 {
  let total = f64x2.splat(0);
  for (let lane = 0; lane < SLOT; lane += 16)
    total = add(total, times(v128.load(WEIGHT + lane), times(v128.load(FACTOR + lane), v128.load(slot + lane))));
  return total;
}

/** A block of `nodes` has four slots: u, v, the weight and the importance. The first two are copied to `plane`. */
export function sumOverNodes(nodes: usize, blocks: i32, plane: usize, program: usize, cells: i32): f64 {
  let total = 0.0;
  for (let block = 0; block < blocks; block++, nodes += 4 * SLOT) {
    for (let lane = 0; lane < 2 * SLOT; lane += 16) v128.store(plane + lane, v128.load(nodes + lane));
    let sum = f64x2.splat(0);
    for (let cell = program; cell < program + CELL * cells; cell += CELL) {
      const slot = usize(load<u32>(cell, 8));
      const count = i32(load<u16>(cell, 12));
      const step = i32(load<u16>(cell, 14));
      if (step === Step.Taper) {
        if (!taper(nodes + 2 * SLOT, nodes + 3 * SLOT, load<f64>(cell))) break;
      } else if (step === Step.Polynomials) polynomials(slot, count);
      else if (step === Step.Ramp) ramp(slot, count);
      else {
        if (step === Step.AddRampProduct) rampProducts(cell + CELL, count / 2, load<f64>(cell));
        else combine(cell + CELL, count, step === Step.Combine ? slot : FACTOR);
        if (step !== Step.Combine) sum = add(sum, weighed(slot));
        cell += CELL * count;
      }
    }
    total += sumOfLanes(sum);
  }
  return total;
}
