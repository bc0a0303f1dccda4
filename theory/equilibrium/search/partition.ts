// States with a block symmetry. Units that are alike form a group, and groups form a cell. A family is several copies of
// one cell, which can be exchanged as wholes. Site symmetry is one family: K copies of a student and a teacher.

import { tabulate } from "../../../lib/arrays.js";

/** The `kind` of a student. That of a teacher is its place in `Networks.kinds`. */
export const STUDENT = -1;
/** The family of the groups that have no copies. */
export const SINGLE = 0;

export interface Group {
  kind: number;
  /** Its units in one cell. */
  size: number;
  family: number;
}

export interface Partition {
  groups: readonly Group[];
  /** The number of cells in each family. */
  copies: readonly number[];
}

/** Two units are the same, in one cell, or in two cells of one family. Units of different families count as `near`. */
export type Relation = "self" | "near" | "far";

/** The overlap that all pairs of units share which have one relation, and are from the groups g and h ≤ g. */
export interface Entry {
  g: number;
  h: number;
  relation: Relation;
  /** How often it occurs in the matrix Σ of all overlaps. */
  count: number;
  /** It is the sum of these multiples of the sectors' elements (i, j ≤ i). */
  terms: { sector: number; i: number; j: number; share: number }[];
}

/** Σ is similar to a block-diagonal matrix, in which each sector occurs `multiplicity` times. */
export interface Sector {
  /** The group of each row. The first `teachers` are teachers. */
  groups: number[];
  teachers: number;
  multiplicity: number;
}

export interface Layout extends Partition {
  entries: Entry[];
  sectors: Sector[];
  /** The place in `entries` of the overlap between two different units. */
  indexOf(g: number, h: number, far: boolean): number;
}

/** The value of each entry. Teachers are scaled to unit length, so all overlaps are correlations. */
export interface Blocks {
  layout: Layout;
  x: Float64Array;
}

export const isStudent = ({ kind }: Group): boolean => kind === STUDENT;

/** All the units of a group, in every cell. */
export const unitsOf = ({ groups, copies }: Partition, g: number): number => groups[g].size * copies[groups[g].family];

/** The sectors are the groups' means, the differences between the cells of a family, and those within a group. */
export function layoutOf({ groups, copies }: Partition): Layout {
  const G = groups.length;
  const order = tabulate(G, (g) => g).sort((g, h) => Number(isStudent(groups[g])) - Number(isStudent(groups[h])));
  const sectors: Sector[] = [];
  const addSector = (members: number[], multiplicity: number): number => {
    if (!multiplicity || !members.length) return -1;
    return (
      sectors.push({ groups: members, teachers: members.filter((g) => !isStudent(groups[g])).length, multiplicity }) - 1
    );
  };
  const means = addSector(order, 1);
  const cells = copies.map((p, f) =>
    addSector(
      order.filter((g) => groups[g].family === f),
      p - 1,
    ),
  );
  const within = groups.map(({ size, family }, g) => addSector([g], copies[family] * (size - 1)));

  const entries: Entry[] = [];
  const places = new Int32Array(2 * G * G).fill(-1);
  function add(g: number, h: number, relation: Relation, count: number, ...shares: [number, number][]): void {
    if (!count) return;
    const terms: Entry["terms"] = [];
    for (const [sector, share] of shares) {
      if (sector < 0) continue;
      const [i, j] = [sectors[sector].groups.indexOf(g), sectors[sector].groups.indexOf(h)];
      terms.push({ sector, i: Math.max(i, j), j: Math.min(i, j), share });
    }
    // Where only one of the two relations occurs, it answers for both.
    for (const far of relation === "self" ? [] : relation === "far" ? [1] : [0, 1]) {
      places[2 * (g * G + h) + far] = places[2 * (h * G + g) + far] = entries.length;
    }
    if (relation === "far" && places[2 * (g * G + h)] < 0) places[2 * (g * G + h)] = entries.length;
    entries.push({ g, h, relation, count, terms });
  }
  for (const [g, { size: r, family }] of groups.entries()) {
    const [p, cell] = [copies[family], cells[family]];
    for (let h = 0; h <= g; h++) {
      const s = groups[h].size;
      const pairs = p * r * copies[groups[h].family] * s;
      const share = 1 / Math.sqrt(pairs);
      if (groups[h].family !== family) {
        add(g, h, "near", 2 * pairs, [means, share]);
        continue;
      }
      if (g === h) {
        add(g, g, "self", p * r, [means, share], [cell, (p - 1) * share], [within[g], (r - 1) / r]);
        add(g, g, "near", p * r * (r - 1), [means, share], [cell, (p - 1) * share], [within[g], -1 / r]);
      } else add(g, h, "near", 2 * p * r * s, [means, share], [cell, (p - 1) * share]);
      add(g, h, "far", (g === h ? 1 : 2) * p * (p - 1) * r * s, [means, share], [cell, -share]);
    }
  }
  return { groups, copies, entries, sectors, indexOf: (g, h, far) => places[2 * (g * G + h) + Number(far)] };
}

/** The overlap of two different units, from one cell unless `far`. */
export const overlapOf = ({ layout, x }: Blocks, g: number, h: number, far = false): number =>
  x[layout.indexOf(g, h, far)];

/** A finer partition. Each group comes from a `parent`, and lies in the cell or cells that `part` numbers. */
export interface Refinement extends Partition {
  groups: readonly (Group & { parent: number; part: number })[];
}

export const unrefined = ({ groups, copies }: Partition): Refinement => ({
  groups: groups.map(({ kind, size, family }, parent) => ({ kind, size, family, parent, part: 0 })),
  copies,
});

/** Sets `count` cells of a family apart from the others. Their groups come last, in the family's order. */
export function splitCells({ groups, copies }: Refinement, family: number, count = 1): Refinement {
  const left = copies[family] - count;
  const own = count > 1 ? copies.length : SINGLE;
  const apart = groups
    .filter((group) => group.family === family)
    .map((group) => ({ ...group, family: own, part: groups.length }));
  const rest = groups.map((group) => (group.family === family && left === 1 ? { ...group, family: SINGLE } : group));
  return { groups: [...rest, ...apart], copies: [...copies.with(family, left), ...(count > 1 ? [count] : [])] };
}

/** Sets one unit of a group apart from the others, in each of its cells. */
export function splitUnit({ groups, copies }: Refinement, g: number): Refinement {
  return { groups: [...groups.with(g, { ...groups[g], size: groups[g].size - 1 }), { ...groups[g], size: 1 }], copies };
}

/** The function that writes a state of `coarse` in a finer partition. */
export function refiner(coarse: Layout, refinement: Refinement): (state: Blocks) => Blocks {
  const { groups } = refinement;
  const layout = layoutOf(refinement);
  const sources = layout.entries.map(({ g, h, relation }) =>
    relation === "self"
      ? -1
      : coarse.indexOf(groups[g].parent, groups[h].parent, relation === "far" || groups[g].part !== groups[h].part),
  );
  return ({ x }) => {
    const finer = new Float64Array(sources.length);
    for (let e = 0; e < sources.length; e++) finer[e] = sources[e] < 0 ? 1 : x[sources[e]];
    return { layout, x: finer };
  };
}
