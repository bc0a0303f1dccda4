// Finds the symmetry that a state has, and writes it in the partition with the fewest groups.

import { leastBy, sum, tabulate } from "../../../lib/arrays.js";
import type { Networks } from "./networks.js";
import {
  type Blocks,
  type Group,
  isStudent,
  layoutOf,
  overlapOf,
  type Partition,
  SINGLE,
  unitsOf,
} from "./partition.js";

/** Overlaps this close are equal. Newton's method leaves 1e-7 at a relative 1e-8 from a continuous transition. */
export const EQUAL = 1e-6;

const close = (a: number, b: number): boolean => Math.abs(a - b) < EQUAL;

/** The groups in sets whose units have the same overlaps, in any order. They are told apart by sums of powers. */
function lookalikes({ layout, x }: Blocks, signless = false): number[][] {
  const { groups, entries } = layout;
  const sums = groups.map(() => [0, 0, 0]);
  const add = (g: number, h: number, pairs: number, value: number): void => {
    const weight = (pairs / unitsOf(layout, g)) * Math.sqrt(2 + groups[h].kind);
    for (let power = 0, term = weight * value; power < 3; power++, term *= value) sums[g][power] += term;
  };
  for (const [e, { g, h, count }] of entries.entries()) {
    add(g, h, count / 2, signless ? Math.abs(x[e]) : x[e]);
    add(h, g, count / 2, signless ? Math.abs(x[e]) : x[e]);
  }
  const sets: number[][] = [];
  for (const [g, { kind }] of groups.entries()) {
    const set = sets.find(([h]) => groups[h].kind === kind && sums[g].every((value, n) => close(value, sums[h][n])));
    if (set) set.push(g);
    else sets.push([g]);
  }
  return sets;
}

/**
 * The state in a coarser partition, if it has that symmetry. Each of the `sets` of groups becomes the group beside it,
 * in which the old one lies in the cell or cells that `cellOf` names.
 */
function merged(state: Blocks, sets: [number[], Group][], copies: readonly number[], cellOf = (_: number) => 0) {
  const { groups, entries } = state.layout;
  const kept = groups.flatMap((group, g): [number[], Group][] =>
    sets.some(([set]) => set.includes(g)) ? [] : [[[g], group]],
  );
  const all = [...kept, ...sets];
  const families = copies.map((p, f) => (all.some(([, { family }]) => family === f) ? p : 1));
  const partition: Partition = {
    groups: all.map(([, { kind, size, family }]) => ({ kind, size, family })),
    copies: families,
  };
  const layout = layoutOf(partition);
  const target = groups.map((_, g) => all.findIndex(([set]) => set.includes(g)));
  const places = entries.map(({ g, h, relation }) =>
    relation === "self" ? -1 : layout.indexOf(target[g], target[h], relation === "far" || cellOf(g) !== cellOf(h)),
  );
  const x = Float64Array.from(layout.entries, ({ relation }) => Number(relation === "self"));
  for (const [e, place] of places.entries()) {
    if (place >= 0) x[place] += (entries[e].count / layout.entries[place].count) * state.x[e];
  }
  return places.every((place, e) => place < 0 || close(x[place], state.x[e])) ? { layout, x } : undefined;
}

/** Joins groups of one family whose units can be exchanged one by one. */
function joinTwins(state: Blocks, set: number[]): Blocks | undefined {
  const { groups, copies } = state.layout;
  for (const g of set) {
    const { kind, family } = groups[g];
    const agree = (h: number): boolean =>
      groups.every((_, k) => k === g || k === h || close(overlapOf(state, g, k), overlapOf(state, h, k)));
    const twins = set.filter((h) => groups[h].family === family && agree(h));
    const size = sum(twins.map((h) => groups[h].size));
    const joined = twins.length > 1 && merged(state, [[twins, { kind, size, family }]], copies);
    if (joined) return joined;
  }
  return undefined;
}

/** Takes a group out of its family if it cannot tell its own cell from the others. */
function leaveFamily(state: Blocks, g: number): Blocks | undefined {
  const { groups, copies } = state.layout;
  if (groups[g].family === SINGLE) return undefined;
  if (!groups.every((_, h) => close(overlapOf(state, g, h), overlapOf(state, g, h, true)))) return undefined;
  return merged(state, [[[g], { kind: groups[g].kind, size: unitsOf(state.layout, g), family: SINGLE }]], copies);
}

/** Makes one family of the groups of `set`, each with the groups that single it out. */
function joinCells(state: Blocks, set: number[], sets: number[][]): Blocks | undefined {
  const { groups, copies } = state.layout;
  if (set.length < 2) return undefined;
  const spread = (g: number, h: number): number =>
    sum(set.map((other) => Math.abs(overlapOf(state, g, h) - overlapOf(state, other, h, true))));
  const linked = sets.filter((other) => other !== set && other.some((h) => set.some((g) => spread(g, h) > EQUAL)));
  const cell = [set, ...linked];
  if (cell.some((each) => each.length !== set.length || each.some((g) => groups[g].size !== groups[each[0]].size))) {
    return undefined;
  }
  // Between two cells either pairing is a symmetry, and the larger overlap decides.
  const owner = (h: number): number =>
    set.includes(h) ? h : leastBy(set, (g) => -spread(g, h) - EQUAL * set.length * Math.abs(overlapOf(state, g, h)));
  const cells = groups.map((_, h) => (cell.some((each) => each.includes(h)) ? owner(h) : -1));
  const isWhole = (each: number[]): boolean =>
    set.every((g) => each.some((h) => cells[h] === g && groups[h].family === groups[g].family));
  const staying = groups.filter((_, h) => cells[h] < 0).map(({ family }) => family);
  if (!cell.every(isWhole) || set.some((g) => groups[g].family !== SINGLE && staying.includes(groups[g].family))) {
    return undefined;
  }
  const total = sum(set.map((g) => copies[groups[g].family]));
  const joined = cell.map((each): [number[], Group] => [each, { ...groups[each[0]], family: copies.length }]);
  return merged(state, joined, [...copies, total], (h) => cells[h]);
}

function firstOf<Item>(items: readonly Item[], attempt: (item: Item) => Blocks | undefined): Blocks | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result) return result;
  }
  return undefined;
}

/** With an even activation, turns each student so that its largest overlap with a teacher is positive. */
function upright({ layout, x }: Blocks): Blocks {
  const { groups, entries } = layout;
  const teachers = groups.flatMap((group, h) => (isStudent(group) ? [] : [h]));
  const signs = groups.map((group, g) => {
    const overlaps = isStudent(group) ? teachers.map((h) => x[layout.indexOf(g, h, false)]) : [1];
    return leastBy(overlaps, (value) => -Math.abs(value)) < 0 ? -1 : 1;
  });
  return { layout, x: x.map((value, e) => value * signs[entries[e].g] * signs[entries[e].h]) };
}

/** The same state with as few groups as are found. */
export function coarsen({ even }: Networks, given: Blocks): Blocks {
  for (let state = even ? upright(given) : given; ; ) {
    const sets = lookalikes(state);
    const coarser =
      firstOf(
        tabulate(state.layout.groups.length, (g) => g),
        (g) => leaveFamily(state, g),
      ) ??
      firstOf(sets, (set) => joinTwins(state, set)) ??
      firstOf(sets, (set) => joinCells(state, set, sets));
    if (!coarser) return state;
    state = coarser;
  }
}

/** A number that falls where a branch merges with a more symmetric one, also if blocks cannot express that symmetry. */
export function asymmetry(networks: Networks, state: Blocks): number {
  const { even } = networks;
  const zeros = even ? sum(state.layout.entries.map(({ count }, e) => (close(state.x[e], 0) ? count : 0))) : 0;
  return coarsen(networks, state).layout.entries.length + lookalikes(state, even).length - zeros;
}
