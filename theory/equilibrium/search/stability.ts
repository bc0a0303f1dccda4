// The Hessian over all overlaps splits by the representations of a state's symmetry. Each one shows in a partition that
// sets at most two units or cells apart, so its unstable modes follow from the counts in a few small Hessians.

import { lazy } from "../../../lib/cache.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { factorLdl } from "../../../lib/ldl.js";
import { energyOf, evaluate, expand, type State } from "./free-energy.js";
import { flatness } from "./minimize.js";
import type { Networks } from "./networks.js";
import {
  type Blocks,
  isStudent,
  type Layout,
  overlapOf,
  type Refinement,
  refiner,
  SINGLE,
  splitCells,
  splitUnit,
  unrefined,
} from "./partition.js";

/** One representation: its dimension, and a partition in which it shows once. */
interface Mode {
  dimension: number;
  refine(): (state: Blocks) => Blocks;
  /** The other modes that show in that partition, each as often as it is listed. */
  includes: Mode[];
  /** Set where the mode changes only this entry, by the product of a difference within each of its groups. */
  entry?: number;
}

const known = new WeakMap<Layout, Mode[]>();

/** A partition with one unit of the group `g` apart. That unit's group comes last. */
function withUnit(partition: Refinement, g: number): Refinement {
  const { family, parent } = partition.groups[g];
  if (family === SINGLE) return splitUnit(partition, g);
  const split = splitCells(partition, family);
  return splitUnit(
    split,
    split.groups.findLastIndex((group) => group.parent === parent),
  );
}

function modesOf(layout: Layout): Mode[] {
  const { groups, copies, entries } = layout;
  const whole = unrefined(layout);
  const modes: Mode[] = [];
  const add = (dimension: number, partition: () => Refinement, others: Mode[], entry?: number): Mode[] => {
    if (dimension <= 0) return [];
    // The first mode keeps the whole symmetry, and so shows in every partition.
    const includes = entry === undefined ? [...modes.slice(0, 1), ...others] : [];
    const mode = { dimension, refine: lazy(() => refiner(layout, partition())), includes, entry };
    modes.push(mode);
    return [mode];
  };
  add(1, () => whole, []);
  const cells = copies.map((p, f) => add(p - 1, () => splitCells(whole, f), []));
  const units = groups.map(({ size, family }, g) =>
    add(copies[family] * (size - 1), () => withUnit(whole, g), cells[family]),
  );
  for (const [e, { g, h, relation, count }] of entries.entries()) {
    const [{ size: r, family }, { size: s }] = [groups[g], groups[h]];
    if (relation === "self" || r === 1 || s === 1 || !(isStudent(groups[g]) || isStudent(groups[h]))) continue;
    const inOneGroup = g === h && relation === "near";
    const dimension = inOneGroup ? (copies[family] * r * (r - 3)) / 2 : (count / (2 * r * s)) * (r - 1) * (s - 1);
    const partition = (): Refinement => {
      const first = withUnit(whole, g);
      const inOneCell = relation === "near" && groups[h].family === family;
      const { part } = first.groups[first.groups.length - 1];
      return withUnit(first, inOneCell ? first.groups.findIndex((each) => each.parent === h && each.part === part) : h);
    };
    add(Math.round(dimension), partition, [], e);
  }
  // All that shows with one cell of each of two families apart, or with two cells of one.
  const twoCells = copies.map((p, f) =>
    copies.slice(0, f + 1).map((q, other) => {
      const partition = (): Refinement => splitCells(splitCells(whole, f), other);
      const alone = [...cells[f], ...cells[other]];
      if (other < f) return [...alone, ...add((p - 1) * (q - 1), partition, alone)];
      const even = [...alone, ...add((p * (p - 3)) / 2, () => splitCells(whole, f, 2), cells[f])];
      return [...even, ...add(((p - 1) * (p - 2)) / 2, partition, even)];
    }),
  );
  for (const [g, { family }] of groups.entries()) {
    for (const unit of units[g]) {
      for (const [f, p] of copies.entries()) {
        const includes = [unit, ...twoCells[Math.max(f, family)][Math.min(f, family)]];
        add(unit.dimension * (p - (f === family ? 2 : 1)), () => splitCells(withUnit(whole, g), f), includes);
      }
    }
  }
  known.set(layout, modes);
  return modes;
}

/** The curvature of a mode that has only one variable, as a multiple of the entropy's. */
function entryCurvature(networks: Networks, state: State, e: number): number {
  const { layout, x, alpha } = state;
  const { g, h, count } = layout.entries[e];
  const energy = energyOf(networks, layout, e);
  const stiffness = energy ? (2 * alpha * networks.K * energy.weight * energy.kernel[2](x[e])) / count : 0;
  return 1 + stiffness * (1 - overlapOf(state, g, g)) * (1 - overlapOf(state, h, h));
}

/** The number of directions that keep a state's partition, and in which the curvature is below `bound`. */
export function curvaturesBelow(networks: Networks, state: State, bound: number): number {
  const { size, hessian } = expand(networks, state);
  return factorLdl(hessian, size, -bound, hessian).length;
}

function negativeCurvatures(networks: Networks, blocks: Blocks, alpha: number): number {
  const state = evaluate(networks, blocks, alpha);
  if (!state) throw new ComputationError(`Rounding hides the stability of a state at α = ${formatNumber(alpha)}.`);
  return curvaturesBelow(networks, state, -flatness(networks, alpha));
}

/** The modes in which F falls from a stationary state, and how often each occurs. */
function* fallingModes(networks: Networks, state: State): Generator<[Mode, number]> {
  const counts = new Map<Mode, number>();
  for (const mode of known.get(state.layout) ?? modesOf(state.layout)) {
    const shown =
      mode.entry === undefined
        ? negativeCurvatures(networks, mode.refine()(state), state.alpha)
        : Number(entryCurvature(networks, state, mode.entry) < -flatness(networks, state.alpha));
    const count = mode.includes.reduce((left, other) => left - (counts.get(other) ?? 0), shown);
    counts.set(mode, Math.max(0, count));
    if (count > 0) yield [mode, count];
  }
}

/** The number of directions, among all overlaps, in which F falls from a stationary state. */
export function unstableModes(networks: Networks, state: State): number {
  let total = 0;
  for (const [{ dimension }, count] of fallingModes(networks, state)) total += dimension * count;
  return total;
}

/** The state in a partition that lets F fall; undefined for a minimum against all perturbations. */
export function wayDown(networks: Networks, state: State): Blocks | undefined {
  for (const [mode] of fallingModes(networks, state)) return mode.refine()(state);
  return undefined;
}
