// Takes the steps of program.as.ts for one block of nodes.
import { plus, scaled, times, total } from "../../../../lib/lanes.as";
import { fades } from "./fade.as";
import { continueHermite, SLOT } from "./hermite.as";
import { CELL, cellAt, Step, U } from "./program.as";
import { ramp, rampProduct } from "./ramps.as";

/** The nodes' weights, as far as they have not faded out. */
const WEIGHT: usize = memory.data(SLOT, 32);

/** Sets each node's weight to its own times `fade` of its importance times `size`. Says whether any is left. */
function taper(weights: usize, importances: usize, size: f64): bool {
  let any = f64x2.splat(0);
  for (let lane = 0; lane < SLOT; lane += 16) {
    const kept = inline.always(fades(scaled(size, v128.load(importances + lane))));
    v128.store(WEIGHT + lane, times(kept, v128.load(weights + lane)));
    any = v128.or(any, kept);
  }
  return v128.any_true(any);
}

/** The products of the latest sums, weighted and added over the nodes. */
const PRODUCTS: usize = memory.data(16, 16);

/** Takes the sums that follow one another from the cell `at` on, and returns the address of the next step. */
function sums(at: usize): usize {
  let products = v128.load(PRODUCTS);
  do {
    const own = cellAt(at).slot;
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    for (at += CELL; cellAt(at).step === Step.Term; at += CELL) {
      const factor = v128.load64_splat(at);
      const slot = cellAt(at).slot;
      s0 = plus(s0, times(factor, v128.load(slot)));
      s1 = plus(s1, times(factor, v128.load(slot, 16)));
      s2 = plus(s2, times(factor, v128.load(slot, 32)));
      s3 = plus(s3, times(factor, v128.load(slot, 48)));
      s4 = plus(s4, times(factor, v128.load(slot, 64)));
      s5 = plus(s5, times(factor, v128.load(slot, 80)));
    }
    v128.store(own, s0);
    v128.store(own, s1, 16);
    v128.store(own, s2, 32);
    v128.store(own, s3, 48);
    v128.store(own, s4, 64);
    v128.store(own, s5, 80);
    s0 = times(s0, v128.load(WEIGHT));
    s1 = times(s1, v128.load(WEIGHT, 16));
    s2 = times(s2, v128.load(WEIGHT, 32));
    s3 = times(s3, v128.load(WEIGHT, 48));
    s4 = times(s4, v128.load(WEIGHT, 64));
    s5 = times(s5, v128.load(WEIGHT, 80));
    for (; cellAt(at).step === Step.Product; at += CELL) {
      const slot = cellAt(at).slot;
      let sum = plus(times(s0, v128.load(slot)), times(s1, v128.load(slot, 16)));
      sum = plus(sum, plus(times(s2, v128.load(slot, 32)), times(s3, v128.load(slot, 48))));
      sum = plus(sum, plus(times(s4, v128.load(slot, 64)), times(s5, v128.load(slot, 80))));
      products = plus(products, times(v128.load64_splat(at), sum));
    }
  } while (cellAt(at).step === Step.Sum);
  v128.store(PRODUCTS, products);
  return at;
}

/** The weighted sum over a block of `nodes`, which has four slots: u, v, the weight and the importance. */
export function run(program: usize, nodes: usize): f64 {
  for (let lane = 0; lane < 2 * SLOT; lane += 16) v128.store(U + lane, v128.load(nodes + lane));
  v128.store(PRODUCTS, f64x2.splat(0));
  for (let at = program; ; ) {
    const cell = cellAt(at);
    const step = cell.step;
    if (step === Step.Sum) at = sums(at);
    else if (step === Step.Taper) {
      if (!taper(nodes + 2 * SLOT, nodes + 3 * SLOT, cell.number)) break;
      at += CELL;
    } else if (step === Step.Hermite) {
      const variable = cellAt(at + CELL);
      if (cell.count > variable.count) continueHermite(variable.slot, cell.slot, variable.count, cell.count);
      at += 2 * CELL;
    } else if (step === Step.Ramp) {
      ramp(cell.slot, cell.count);
      at += CELL;
    } else if (step === Step.RampProduct) {
      const factors = at + CELL;
      const order = i32(cell.count);
      const second = cellAt(factors + CELL * order).slot;
      const sum = rampProduct(cellAt(factors).slot, second, cell.number, order, factors, WEIGHT);
      v128.store(PRODUCTS, plus(sum, v128.load(PRODUCTS)));
      at = factors + 2 * CELL * order;
    } else break;
  }
  return total(v128.load(PRODUCTS));
}
