// What a result says of a state from the search.

import { highest, leastBy, type Matrix, matrix, sum, tabulate } from "../../../lib/arrays.js";
import type { BranchName, Thermodynamics } from "../branches.js";
import { EQUAL } from "./coarsen.js";
import type { State } from "./free-energy.js";
import type { Networks } from "./networks.js";
import { type Blocks, type Group, isStudent, overlapOf, SINGLE, unitsOf } from "./partition.js";
import { teacherOverlaps } from "./starts.js";

/** Alike units. They lie in `copies` cells of `size` units, and groups with one `family` share their cells. */
export interface UnitGroup {
  size: number;
  copies: number;
  family: number;
  /** For teachers: the first of the teachers that are interchangeable with these, counted from 0. */
  teacher?: number;
}

/** All overlaps of a state, in a form whose size does not grow with K. */
export interface OverlapBlocks {
  /** The students, and then the teachers. */
  groups: UnitGroup[];
  /** The overlap of two different units by their groups; null where there is no such pair. */
  overlaps: (number | null)[][];
  /** The same for two units in different cells of one family. */
  betweenCells: (number | null)[][];
}

export interface SearchedState extends Thermodynamics {
  /** The number of students that have a teacher of their own. */
  specialized: number;
  /** The overlap of a student and a teacher that is largest in size. */
  RMax: number;
  /** The sizes of the groups, as students:teachers. "2×(1:1) 3:3" is two pairs, beside three alike units of each. */
  groups: string;
  blocks: OverlapBlocks;
}

/** A student with less than this share of another's overlap with its favourite teacher has not specialized. */
const FAINT = 0.5;

const studentsOf = ({ layout }: Blocks): number[] => layout.groups.flatMap((group, g) => (isStudent(group) ? [g] : []));

/** For each group of students, the one teacher with which it is best aligned, if there is one. */
function favourites({ kinds }: Networks, state: Blocks) {
  return studentsOf(state).flatMap((g) => {
    const overlaps = teacherOverlaps(state, g).map((each) => ({
      ...each,
      value: kinds[each.kind].alignment(each.value),
    }));
    const best = leastBy(overlaps, ({ value }) => -value);
    const ties = sum(overlaps.map(({ value, count }) => (best.value - value < EQUAL ? count : 0)));
    return ties === 1 && best.value > EQUAL ? [{ g, h: best.h, value: best.value }] : [];
  });
}

/** The students whose favourite teacher has no closer student. Alike students share one only if there are too many. */
function specialists(networks: Networks, state: Blocks): { students: number; teachers: number } {
  const { groups } = state.layout;
  const all = favourites(networks, state);
  const own = all.filter(({ g, h, value }) => {
    const isClosest = all.every((other) => other.value < (other.h === h ? value + EQUAL : value / FAINT));
    return isClosest && (groups[g].size === 1 || networks.K > networks.M);
  });
  const teachers = [...new Set(own.map(({ h }) => h))].map((h) => unitsOf(state.layout, h));
  return { students: sum(own.map(({ g }) => unitsOf(state.layout, g))), teachers: sum(teachers) };
}

/** Whether the students are all alike, and break no symmetry of the teacher. */
function isUnspecialized(networks: Networks, state: Blocks): boolean {
  const { groups } = state.layout;
  const alike = groups.length === 1 + networks.kinds.length && groups.every(({ family }) => family === SINGLE);
  return alike && !(networks.even && favourites(networks, state).length);
}

/** R, S and C of a state with site symmetry. */
export function siteOverlaps(
  { K, M, kinds }: Networks,
  state: Blocks,
): { R: number; S: number; C: number } | undefined {
  const { groups } = state.layout;
  if (K !== M || groups.length !== 2 || groups[0].size !== groups[1].size) return undefined;
  const [[g], [{ length }]] = [studentsOf(state), kinds];
  if (K < 2 || (groups[g].size > 1 && groups[g].size < K)) return undefined;
  const [R, S] = [false, true].map((far) => length * overlapOf(state, 0, 1, far));
  return { R, S, C: overlapOf(state, g, g) };
}

export function branchOf(networks: Networks, state: Blocks): BranchName {
  if (isUnspecialized(networks, state)) return "unspecialized";
  const site = siteOverlaps(networks, state);
  const { K, M, kinds } = networks;
  if (site) return kinds[0].alignment(site.R) > kinds[0].alignment(site.S) ? "specialized" : "anti-specialized";
  const { students, teachers } = specialists(networks, state);
  return students === K && teachers === Math.min(K, M) ? "specialized" : "partly-specialized";
}

/** The group of students that is closest to the teachers of the group `h`. */
function closestTo({ kinds }: Networks, state: Blocks, h: number): number {
  const { alignment } = kinds[state.layout.groups[h].kind];
  return leastBy(studentsOf(state), (g) => -alignment(overlapOf(state, g, h)));
}

function groupsText(networks: Networks, state: Blocks): string {
  const { groups, copies } = state.layout;
  // A family is one part. Of the other groups, teachers go with the students that are closest to them.
  const parts = new Map<number, Group[]>();
  for (const [g, group] of groups.entries()) {
    const key = group.family !== SINGLE ? -group.family : isStudent(group) ? g : closestTo(networks, state, g);
    parts.set(key, [...(parts.get(key) ?? []), group]);
  }
  const sizes = (members: Group[]): string =>
    members
      .map(({ size }) => size)
      .sort((a, b) => b - a)
      .join("+") || "0";
  const texts = [...parts.values()].map((members) => {
    const text = `${sizes(members.filter(isStudent))}:${sizes(members.filter((group) => !isStudent(group)))}`;
    const p = copies[members[0].family];
    return { text: p > 1 ? `${p}×(${text})` : text, rank: p > 1 ? -p : sum(members.map(({ size }) => size)) };
  });
  return texts
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => text)
    .join(" ");
}

function blocksOf(networks: Networks, state: Blocks): OverlapBlocks {
  const { kinds } = networks;
  const { groups, copies } = state.layout;
  const closest = (g: number): number => highest(teacherOverlaps(state, g).map(({ value }) => value));
  const students = studentsOf(state).sort((g, h) => closest(h) - closest(g));
  // Teachers follow the students that are closest to them, so that R is as nearly diagonal as it can be.
  const rank = (h: number): number => students.indexOf(closestTo(networks, state, h));
  const teachers = groups.flatMap((group, h) => (isStudent(group) ? [] : [h])).sort((g, h) => rank(g) - rank(h));
  const order = [...students, ...teachers];
  const length = (g: number): number => (isStudent(groups[g]) ? 1 : kinds[groups[g].kind].length);
  const table = (far: boolean): (number | null)[][] =>
    order.map((g) =>
      order.map((h) => {
        const { family, size } = groups[g];
        const exists = far ? family !== SINGLE && family === groups[h].family : g !== h || size > 1;
        return exists ? length(g) * length(h) * overlapOf(state, g, h, far) : null;
      }),
    );
  return {
    groups: order.map((g) => {
      const { size, family, kind } = groups[g];
      return { size, copies: copies[family], family, ...(kind >= 0 && { teacher: kinds[kind].members[0] }) };
    }),
    overlaps: table(false),
    betweenCells: table(true),
  };
}

export function describe(networks: Networks, state: State): SearchedState {
  const overlaps = studentsOf(state).flatMap((g) =>
    teacherOverlaps(state, g).map(({ kind, value }) => value * networks.kinds[kind].length),
  );
  return {
    epsilon: state.epsilon,
    freeEnergy: state.freeEnergy,
    specialized: isUnspecialized(networks, state) ? 0 : specialists(networks, state).students,
    RMax: leastBy(overlaps, (value) => -Math.abs(value)),
    groups: groupsText(networks, state),
    blocks: blocksOf(networks, state),
  };
}

/** The whole matrices, with the teachers in the experiment's order. */
export function matricesOf(
  { kinds }: Networks,
  { groups, overlaps, betweenCells }: OverlapBlocks,
): { Q: Matrix; R: Matrix } {
  const units = groups.flatMap(({ size, copies, teacher }, g) =>
    tabulate(size * copies, (i) => ({ g, teacher, cell: Math.floor(i / size) })),
  );
  type Unit = (typeof units)[number];
  const students = units.filter(({ teacher }) => teacher === undefined);
  const teachers: Unit[] = [];
  for (const { members } of kinds) {
    for (const [i, unit] of units.filter(({ teacher }) => teacher === members[0]).entries())
      teachers[members[i]] = unit;
  }
  const overlap = (a: Unit, b: Unit): number =>
    a === b ? 1 : (((a.cell === b.cell ? null : betweenCells[a.g][b.g]) ?? overlaps[a.g][b.g]) as number);
  const between = (columns: Unit[]): Matrix =>
    matrix(students.length, columns.length, (i, j) => overlap(students[i], columns[j]));
  return { Q: between(students), R: between(teachers) };
}
