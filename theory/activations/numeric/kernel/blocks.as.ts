// The nodes of a plane in blocks of like importance, so that the nodes of a block fade out together.
import { horner, plus, scaled, times } from "../../../../lib/lanes.as";
import { BLOCK, SLOT, slots } from "./hermite.as";
import { create, List, list } from "./memory.as";
import { exponential } from "./normal.as";

/** Nodes are ordered by their importance's power of 2, down to this one. */
const RANKS = 32;

function rankOf(importance: f64): i32 {
  return clz(i32(importance * f64(1 << (RANKS - 2))) | 1);
}

/** Each block has four slots: u, v, the weight, and the importance as a share of the greatest. */
@unmanaged
export class Blocks {
  first: usize;
  end: usize;
}

/** Multiplies the `weights` by exp(−(u² + v²)/2). Unless all `areImportant`, a node is so by its weight times 1 + u² + v². */
export function blocksOf(u: List<f64>, v: List<f64>, weights: List<f64>, count: i32, areImportant: bool): Blocks {
  const importances = list<f64>(count);
  for (let j = 0; j < count; j += 2) {
    const square = plus(times(u.lanes(j), u.lanes(j)), times(v.lanes(j), v.lanes(j)));
    const weight = times(weights.lanes(j), inline.always(exponential(scaled(-0.5, square))));
    weights.setLanes(j, weight);
    const importance = times(f64x2.abs(weight), horner(square, f64x2.splat(1), 1));
    importances.setLanes(j, areImportant ? f64x2.splat(1) : importance);
  }
  let greatest = 0.0;
  for (let j = 0; j < count; j++) if (importances[j] > greatest) greatest = importances[j];

  const places = list<i32>(RANKS);
  for (let rank = 0; rank <= RANKS; rank++) places[rank] = 0;
  for (let j = 0; j < count; j++) {
    importances[j] /= greatest;
    if (weights[j] !== 0) places[rankOf(importances[j]) + 1] += 1;
  }
  for (let rank = 1; rank <= RANKS; rank++) places[rank] += places[rank - 1];

  const blocks = create<Blocks>();
  const length = 4 * ((places[RANKS] + BLOCK - 1) / BLOCK);
  blocks.first = slots(length);
  blocks.end = blocks.first + SLOT * length;
  if (length) memory.fill(blocks.end - 4 * SLOT, 0, 4 * SLOT);
  for (let j = 0; j < count; j++) {
    if (weights[j] === 0) continue;
    const rank = rankOf(importances[j]);
    const place = usize(places[rank]);
    places[rank] += 1;
    const at = blocks.first + 4 * SLOT * (place / BLOCK) + 8 * (place % BLOCK);
    store<f64>(at, u[j]);
    store<f64>(at, v[j], SLOT);
    store<f64>(at, weights[j], 2 * SLOT);
    store<f64>(at, importances[j], 3 * SLOT);
  }
  return blocks;
}
