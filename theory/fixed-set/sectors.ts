// A symmetry of the start splits every K × K matrix of the theory into small blocks. Under site symmetry these are two
// numbers, along (1, …, 1) and across it. That makes the theory cheap, and keeps sampling noise from breaking the symmetry.
import { distinct, type Matrix, matrix, maxAbs, tabulate, vector } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { type Model, teacherOverlaps } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import { overlapsOf, solveLower, transposed } from "./small-matrices.js";
import { commonMultiple, fourier, shiftOf } from "./twins.js";

/** Sampling noise can outweigh a difference between two students' overlaps up to about this. */
const NEARLY_ALIKE = 0.03;
/** Twins feel a kink only when it comes between them. That is too rare if the students are closer than this. */
const LEAST_AT_KINK = 5e-4;

/** `size` student directions that are coupled to each other and to `teachers` teacher directions, in equal `copies`. */
export interface Sector {
  size: number;
  teachers: number;
  copies: number;
  /** Direction i of a copy is row `first + i · copies + copy` of the basis, and likewise for the teacher's. */
  first: number;
  firstTeacher: number;
  /** How the directions turn if nearly alike students are moved round their cycles. */
  turn?: Matrix;
}

export interface Symmetry {
  sectors: Sector[];
  /** Orthonormal directions among the students, as rows. Those in which identical students never differ are left out. */
  basis: Matrix;
  /** The teacher's fields are y = loadings · z, for standard normal z. */
  loadings: Matrix;
  /** The class of each student. The students of a class are interchangeable. */
  classOf: number[];
  /** The examples in a set of twins, or 1. */
  twins: number;
  /** Whether some students are nearly alike, and nothing keeps sampling noise from parting them. */
  isPartedByNoise: boolean;
  /** Whether the teacher's units are interchangeable, but the start tells them apart. */
  breaksTeacherSymmetry: boolean;
  /** Whether R, S, Q and C describe the state. */
  isSiteSymmetric: boolean;
}

/** Helmert's orthonormal rows: first the mean of `size` units, then their differences. */
export function helmert(size: number): Matrix {
  return matrix(size, size, (r, i) => {
    if (r === 0) return 1 / Math.sqrt(size);
    return i > r ? 0 : (i < r ? 1 : -r) / Math.sqrt(r * (r + 1));
  });
}

function loadingsOf(model: Model): Matrix {
  if (!hasUniformTeacher(model)) return cholesky(teacherOverlaps(model)) as Matrix;
  const { M, T } = model;
  const variance = (r: number): number => T.diagonal + (r ? -1 : M - 1) * T.offDiagonal;
  const rows = helmert(M);
  return matrix(M, M, (n, r) => rows[r][n] * Math.sqrt(Math.max(0, variance(r))));
}

/** The overlaps ⟨x z⟩ with the teacher's normals, from R = ⟨x y⟩. */
export function whitened(model: Model, { loadings }: Symmetry, R: Matrix): Matrix {
  const columns = transposed(loadings);
  const variances = overlapsOf(columns, columns).map((row, r) => row[r]);
  if (hasUniformTeacher(model))
    return overlapsOf(R, columns).map((row) => row.map((value, r) => variances[r] && value / variances[r]));
  return R.map((row) => solveLower(loadings, row));
}

const isUniform = (A: Matrix): boolean =>
  A.every((row, i) => row.every((value, j) => value === (i === j ? A[0][0] : A[0][1])));

/** The largest change of the state if two students are swapped. */
function difference({ Q, R, v }: Overlaps, i: number, k: number): number {
  const others = Q[i].map((value, j) => (j === i || j === k ? 0 : value - Q[k][j]));
  return maxAbs([v[i] - v[k], Q[i][i] - Q[k][k], ...others, ...R[i].map((value, n) => value - R[k][n])]);
}

/** The students, grouped with the first that is within `tolerance` of them. */
function groupsOf(state: Overlaps, students: number[], tolerance: number): number[][] {
  const leaderOf = students.map((i) => students.find((k) => difference(state, i, k) <= tolerance));
  return distinct(leaderOf).map((leader) => students.filter((_, place) => leaderOf[place] === leader));
}

export function symmetryOf(model: Model, start: Overlaps): Symmetry {
  const { K, M } = model;
  const { Q, R, v } = start;
  const loadings = loadingsOf(model);
  const isTeacherAlike = hasUniformTeacher(model);
  const breaksTeacherSymmetry = isTeacherAlike && R.some((row) => distinct(row).length > 1);

  if (breaksTeacherSymmetry && K === M && isUniform(R) && isUniform(Q) && distinct(v).length === 1) {
    const along = { size: 1, teachers: 1, copies: 1, first: 0, firstTeacher: 0 };
    const across = { ...along, copies: K - 1, first: 1, firstTeacher: 1 };
    const classOf = v.map(() => 0);
    return {
      sectors: [along, across],
      basis: helmert(K),
      loadings,
      classOf,
      twins: 1,
      isPartedByNoise: false,
      breaksTeacherSymmetry,
      isSiteSymmetric: true,
    };
  }

  const members = groupsOf(start, [...v.keys()], 0);
  const spread = (rows: Matrix, units: number[]): Matrix =>
    rows.map((row) => vector(K, (i) => row[units.indexOf(i)] ?? 0));
  const directions = members.map((units) => spread(helmert(units.length), units));
  // Where the teacher's units are alike, relabelling them does what twins would.
  const single = members.filter((units) => units.length === 1).flat();
  const groups = isTeacherAlike ? [] : groupsOf(start, single, NEARLY_ALIKE).filter((units) => units.length > 1);
  const cycles = groups.filter(
    (units) => !model.student.kinks.length || groupsOf(start, units, LEAST_AT_KINK).length > 1,
  );
  const basis = [
    ...cycles.flatMap((units) => spread(fourier(units.length), units)),
    ...directions.filter((_, index) => !cycles.flat().includes(members[index][0])).map(([mean]) => mean),
  ];
  const teachers = isTeacherAlike && !breaksTeacherSymmetry ? 1 : M;
  const turn = cycles.length ? overlapsOf(basis, overlapsOf(basis, shiftOf(K, cycles))) : undefined;
  const sectors: Sector[] = [{ size: members.length, teachers, copies: 1, first: 0, firstTeacher: 0, turn }];
  for (const [index, [i, k]] of members.entries()) {
    if (k === undefined || Q[i][k] === Q[i][i]) continue;
    const differences = directions[index].slice(1);
    const copies = differences.length;
    sectors.push({ size: 1, teachers: 0, copies, first: basis.length, firstTeacher: 0 });
    basis.push(...differences);
  }
  const classOf = v.map((_, i) => members.findIndex((units) => units.includes(i)));
  const twins = commonMultiple(cycles.map((units) => units.length));
  const isPartedByNoise =
    !isTeacherAlike &&
    groupsOf(
      start,
      members.map(([i]) => i),
      NEARLY_ALIKE,
    ).some((units) => units.length > 1 && units.some((i) => !cycles.flat().includes(i)));
  const isSiteSymmetric = members.length === 1 && teachers === 1 && Math.min(K, M) > 1;
  return { sectors, basis, loadings, classOf, twins, isPartedByNoise, breaksTeacherSymmetry, isSiteSymmetric };
}

/** A sector's block of a K × K matrix. */
export function studentBlock({ basis }: Symmetry, { size, copies, first }: Sector, A: Matrix): Matrix {
  const rows = tabulate(size, (i) => basis[first + i * copies]);
  return overlapsOf(rows, overlapsOf(rows, A));
}

/** A sector's block of a diagonal matrix. */
export function diagonalBlock({ basis }: Symmetry, { size, copies, first }: Sector, diagonal: number[]): Matrix {
  const rows = tabulate(size, (i) => basis[first + i * copies]);
  return overlapsOf(
    rows,
    matrix(size, diagonal.length, (i, unit) => rows[i][unit] * diagonal[unit]),
  );
}

/** The diagonal of the K × K matrix that has these blocks. */
export function unitDiagonal({ sectors, basis }: Symmetry, blocks: Matrix[]): number[] {
  const diagonal = vector(basis[0].length, () => 0);
  for (const [index, { size, copies, first }] of sectors.entries())
    for (let row = first; row < first + copies; row++)
      for (let i = 0; i < size; i++)
        for (let j = 0; j < size; j++)
          for (let unit = 0; unit < diagonal.length; unit++)
            diagonal[unit] += basis[row + i * copies][unit] * blocks[index][i][j] * basis[row + j * copies][unit];
  return diagonal;
}

/** A sector's block of a K × M matrix between the students and the teacher's normals. */
export function teacherBlock({ basis }: Symmetry, sector: Sector, A: Matrix): Matrix {
  const { size, teachers, copies, first, firstTeacher } = sector;
  const columns = matrix(teachers, A.length, (j, i) => A[i][firstTeacher + j * copies]);
  return overlapsOf(
    tabulate(size, (i) => basis[first + i * copies]),
    columns,
  );
}

/** Q and R of the units, from each sector's blocks of ⟨x x⟩ and ⟨x z⟩. */
export function assemble(symmetry: Symmetry, blocks: { Q: Matrix; R: Matrix }[]): Pick<Overlaps, "Q" | "R"> {
  const { sectors, basis, loadings } = symmetry;
  const Q = matrix(basis.length, basis.length, () => 0);
  const R = matrix(loadings.length, basis.length, () => 0);
  for (const [index, { size, teachers, copies, first, firstTeacher }] of sectors.entries()) {
    for (let copy = 0; copy < copies; copy++) {
      for (let i = 0, row = first + copy; i < size; i++, row += copies) {
        for (let j = 0; j < size; j++) Q[row][first + j * copies + copy] = blocks[index].Q[i][j];
        for (let j = 0; j < teachers; j++) R[firstTeacher + j * copies + copy][row] = blocks[index].R[i][j];
      }
    }
  }
  const units = transposed(basis);
  return { Q: overlapsOf(units, overlapsOf(units, Q)), R: overlapsOf(overlapsOf(units, R), loadings) };
}
