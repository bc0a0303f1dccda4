import { createRandom } from "../lib/random.js";

/** Fresh sizes and seeds, so that no figure comes from a case that the code was tuned to. */
export interface Draws {
  /** From `least` to `most`, both included. */
  whole(least: number, most: number): number;
  oneOf<Item>(items: readonly Item[]): Item;
  seed(): number;
}

export function createDraws(seed: number): Draws {
  const { uniform } = createRandom(seed);
  const whole = (least: number, most: number): number => least + Math.floor((most - least + 1) * uniform());
  return { whole, oneOf: (items) => items[whole(0, items.length - 1)], seed: () => whole(0, 1e6) };
}
