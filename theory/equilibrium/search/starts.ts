// Starts for the search, described by what the students do: so many aim at teachers of this kind, and so many at none.

import { highest, leastBy, rising, sum, tabulate } from "../../../lib/arrays.js";
import type { Random } from "../../../lib/random.js";
import { EQUAL } from "./coarsen.js";
import { factor, fromFactors, sectorsOf } from "./free-energy.js";
import type { Networks } from "./networks.js";
import {
  type Blocks,
  type Group,
  isStudent,
  layoutOf,
  overlapOf,
  type Partition,
  SINGLE,
  STUDENT,
  unitsOf,
} from "./partition.js";

/** Students that do the same, each for a teacher of its own if there is a `kind`. They spread evenly over that kind. */
export interface Role {
  count: number;
  kind?: number;
  /** The overlap with that teacher, and that with the other teachers of each kind. */
  own: number;
  others: number[];
}

/** The overlap of a student that is newly aimed at a teacher: within the well of a specialized one. */
const AIM = 0.9;
/** A start keeps at least this share of each student outside the teachers' span. */
const OUTSIDE = 1e-4;

/** The state with these overlaps between students and teachers, whose students are orthogonal outside the teachers' span. */
function startFrom(
  networks: Networks,
  partition: Partition,
  R: (g: number, h: number, far: boolean) => number,
): Blocks {
  const layout = layoutOf(partition);
  const { groups, entries, sectors } = layout;
  const x = Float64Array.from(entries, ({ g, h, relation }) => {
    const [first, second] = [isStudent(groups[g]), isStudent(groups[h])];
    if (relation === "self" || (first && second)) return Number(relation === "self");
    if (!first && !second) return networks.correlations[groups[g].kind][groups[h].kind];
    return first ? R(g, h, relation === "far") : R(h, g, relation === "far");
  });
  const factors = sectorsOf({ layout, x });
  const inside = groups.map(() => 0);
  for (const [s, { groups: rows, teachers, multiplicity }] of sectors.entries()) {
    const n = rows.length;
    factor(factors[s], n, teachers);
    for (let i = teachers; i < n; i++) {
      const square = sum(factors[s].slice(i * n, i * n + teachers).map((value) => value * value));
      inside[rows[i]] += (multiplicity * square) / unitsOf(layout, rows[i]);
    }
  }
  for (const [s, { groups: rows, teachers }] of sectors.entries()) {
    for (let i = teachers, n = rows.length; i < n; i++) {
      factors[s][i * n + i] = Math.sqrt(Math.max(1 - inside[rows[i]], OUTSIDE));
    }
  }
  return fromFactors({ layout, x }, factors);
}

/** The start in which the students have these roles. Each role of a kind begins at the teacher where the last one ended. */
export function startOf(networks: Networks, given: readonly Role[]): Blocks {
  const roles = given.filter(({ count }) => count > 0);
  const groups: (Group & { role?: Role; cell?: number })[] = [];
  const copies = [1];
  for (const [kind, { count: teachers }] of networks.kinds.entries()) {
    const aimed = roles.filter((role) => role.kind === kind);
    const ends = tabulate(aimed.length + 1, (i) => sum(aimed.slice(0, i).map(({ count }) => count)));
    const cuts = rising([teachers, ...ends.map((end) => end % teachers)]);
    for (const [i, first] of cuts.slice(0, -1).entries()) {
      const [cell, p] = [groups.length, cuts[i + 1] - first];
      const reached = ends.map((end) => Math.ceil((end - first) / teachers));
      const students = aimed
        .map((role, j) => ({ role, size: reached[j + 1] - reached[j] }))
        .filter(({ size }) => size > 0);
      const family = p > 1 && students.length ? copies.push(p) - 1 : SINGLE;
      groups.push({ kind, size: students.length ? 1 : p, family, cell });
      for (const { role, size } of students) groups.push({ kind: STUDENT, size, family, role, cell });
    }
  }
  for (const role of roles)
    if (role.kind === undefined) groups.push({ kind: STUDENT, size: role.count, family: SINGLE, role });
  return startFrom(networks, { groups, copies }, (g, h, far) => {
    const { own, others } = groups[g].role as Role;
    return !far && groups[g].cell === groups[h].cell ? own : others[groups[h].kind];
  });
}

/** A start with no symmetry: random directions, some of them close to a teacher. */
export function randomStart(networks: Networks, random: Random): Blocks {
  const { K, M, kinds } = networks;
  const teachers = kinds.flatMap(({ count }, kind) => tabulate(count, () => kind));
  const groups = [...teachers, ...tabulate(K, () => STUDENT)].map((kind) => ({ kind, size: 1, family: SINGLE }));
  const R = tabulate(K, () => {
    const row = tabulate(M, () => random.normal() ** 3);
    return row.map((value) => (AIM * value) / Math.hypot(...row));
  });
  return startFrom(networks, { groups, copies: [1] }, (g, h) => R[g - M][h]);
}

/** Students that lean a little toward all teachers alike. */
export function sharedRole({ kinds, M }: Networks, count: number): Role {
  return { count, own: 0, others: kinds.map(({ a }) => Math.sign(a) / (2 * M)) };
}

/** Students along (`sign` 1) or against (−1) teachers of one kind. */
export function aimedRole({ correlations }: Networks, count: number, kind: number, sign = 1): Role {
  return { count, kind, own: sign * AIM, others: correlations[kind].map((value) => sign * AIM * value) };
}

/** The overlaps of one student of the group `g` with the teachers: each value, and how many teachers have it. */
export function teacherOverlaps(state: Blocks, g: number) {
  const { groups, copies } = state.layout;
  return groups.flatMap(({ kind, size, family }, h) => {
    if (kind === STUDENT) return [];
    const [near, p] = [{ h, kind, value: overlapOf(state, g, h) }, copies[family]];
    if (family !== groups[g].family || p === 1) return [{ ...near, count: size * p }];
    return [
      { ...near, count: size },
      { h, kind, value: overlapOf(state, g, h, true), count: size * (p - 1) },
    ];
  });
}

/** The roles that come closest to a state. */
export function rolesOf({ kinds }: Networks, state: Blocks): Role[] {
  const candidates = state.layout.groups.flatMap((group, g) => {
    if (!isStudent(group)) return [];
    const overlaps = teacherOverlaps(state, g);
    const means = kinds.map(
      ({ count }, c) => sum(overlaps.map((each) => (each.kind === c ? each.count * each.value : 0))) / count,
    );
    const excess = ({ kind, value, count }: (typeof overlaps)[number]): number =>
      count > 1 ? 0 : Math.abs(value - means[kind]) + EQUAL * Math.sign(value - means[kind]);
    const best = leastBy(overlaps, (each) => -excess(each));
    return [{ count: unitsOf(state.layout, g), means, best, excess: excess(best) }];
  });
  const roles: (Role & { teachers?: number[] })[] = [];
  for (const { count, means, best, excess } of candidates.toSorted((a, b) => b.excess - a.excess)) {
    const { h, kind, value: own } = best;
    // The other students feel a specialized one too, but less than half as strongly.
    const strongest = highest(candidates.map((other) => (other.best.kind === kind ? other.excess : 0)));
    if (excess < Math.max(strongest / 2, 10 * EQUAL)) {
      roles.push({ count, own: 0, others: means });
      continue;
    }
    const others = means.with(kind, (kinds[kind].count * means[kind] - own) / (kinds[kind].count - 1));
    const isAlike = (role: Role): boolean => role.kind === kind && role.own > role.others[kind] === own > others[kind];
    // The closest students come first, so the last alike role is the nearest.
    const same = roles.findLast((role) => isAlike(role) && !role.teachers?.includes(h));
    if (same) Object.assign(same, { count: same.count + count, teachers: [...(same.teachers ?? []), h] });
    else roles.push({ count, kind, own, others, teachers: [h] });
  }
  return roles;
}

/** The roles after each has gained so many students. */
export function changed(roles: readonly Role[], gains: readonly number[]): Role[] {
  return roles.map((role, i) => ({ ...role, count: role.count + gains[i] }));
}

/** The gain of each role when `count` students change from one to another. */
export function transfer(roles: readonly Role[], from: number, to: number, count: number): number[] {
  return roles.map((_, i) => (i === to ? count : i === from ? -count : 0));
}

/** The number of teachers over which a role spreads. */
export const teachersOf = ({ kinds }: Networks, { kind }: Role): number => (kind === undefined ? 1 : kinds[kind].count);

/** The numbers of students that are worth moving from one role, which keeps at least `least` of them, to another. */
export function transferSizes(
  networks: Networks,
  roles: readonly Role[],
  from: number,
  to: number,
  least = 0,
): number[] {
  if (from === to) return [];
  const [giver, taker] = [roles[from], roles[to]];
  const [p, q] = [teachersOf(networks, giver), teachersOf(networks, taker)];
  // F has a cusp wherever all teachers of a kind have equally many students, so a move also goes to the next such place.
  const counts = [1, giver.count % p || p, q - (taker.count % q)];
  return rising(counts.map((count) => Math.min(count, giver.count - least))).filter((count) => count > 0);
}

/** A change of the groups' sizes, as the start after it is made `times` times. Undefined where too few units are left. */
type Move = (times: number) => Blocks | undefined;

/** Teachers change between groups of one kind, as where each student learns the sum of several. */
export function teacherMoves(networks: Networks, state: Blocks): Move[] {
  const { groups, copies } = state.layout;
  return groups.flatMap((giver, g) =>
    groups.flatMap((taker, h): Move[] => {
      if (g === h || isStudent(giver) || giver.kind !== taker.kind || giver.size === 1) return [];
      const [p, q] = [copies[giver.family], copies[taker.family]];
      if (p % q && q % p) return [];
      const move: Move = (times) => {
        const [lost, gained] = [(times * Math.max(p, q)) / p, (times * Math.max(p, q)) / q];
        if (lost >= giver.size) return undefined;
        const resized = groups
          .with(g, { ...giver, size: giver.size - lost })
          .with(h, { ...taker, size: taker.size + gained });
        return startFrom(networks, { groups: resized, copies }, (i, n, far) => overlapOf(state, i, n, far));
      };
      return [move];
    }),
  );
}
