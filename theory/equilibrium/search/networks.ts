import { highest, lowest, type Matrix, matrix, sum, tabulate } from "../../../lib/arrays.js";
import { cholesky } from "../../../lib/cholesky.js";
import { InputError } from "../../../lib/errors.js";
import type { PairAverages } from "../../activations/activation.js";
import type { UniformOverlaps } from "../../experiment/schema.js";
import { type TwoPoint, type UnitKernel, unitKernel } from "../unit-kernel.js";

/** Teachers that nothing tells apart. */
export interface Kind {
  count: number;
  /** Their places among the M teachers. */
  members: number[];
  a: number;
  /** √T_nn. */
  length: number;
  /** k, k' and k'' of the correlation with a student. */
  kernel: UnitKernel;
  /** A correlation with the sign that a symmetry of the activation leaves free taken out. */
  alignment(c: number): number;
}

/** What the free energy needs of the two networks. */
export interface Networks {
  K: number;
  M: number;
  v: number;
  kinds: Kind[];
  /** The correlation of two different teachers, by their kinds. */
  correlations: Matrix;
  kernel: UnitKernel;
  /** Whether a student and its negative are the same function. */
  even: boolean;
  /** The part of ε_g that does not depend on the overlaps. */
  constant: number;
  /** The α near which the students first differ, and that near which they specialize on the weakest teacher. */
  scales: [number, number];
  /** The absolute rounding error of F, which is also the relative one of the least variance in Σ. */
  rounding(alpha: number): number;
}

export interface Teacher {
  M: number;
  T: UniformOverlaps | Matrix;
  a: number | number[];
}

/** Each kind adds a row to every matrix, and the cost of a search grows as about the seventh power of their number. */
const MOST_KINDS = 8;
/** Teachers with a smaller share of their variance outside the span of the others leave T⁻¹ too few digits. */
const INDEPENDENT = 1e-6;
/** A part of a kernel below this share of it is rounding. */
const NEGLIGIBLE = 1e-10;
/** Near ±1 the fits of a numerical kernel are this many times rougher than its averages. */
const FITTED = 30;
/** A teacher whose nonlinear pull is weaker than this share of the strongest does not stretch the range of the search. */
const WEAKEST = 1e-3;

/** The teachers in sets that can be exchanged. */
function exchangeable({ M, T, a }: Teacher, overlap: (n: number, m: number) => number): number[][] {
  const all = tabulate(M, (n) => n);
  if (!Array.isArray(T) && !Array.isArray(a)) return [all];
  const alike = (n: number, m: number): boolean =>
    (!Array.isArray(a) || a[n] === a[m]) &&
    (!Array.isArray(T) ||
      (overlap(n, n) === overlap(m, m) && all.every((l) => l === n || l === m || overlap(n, l) === overlap(m, l))));
  const sets: number[][] = [];
  for (const n of all) {
    const set = sets.find(([first]) => alike(first, n));
    if (set) set.push(n);
    else if (sets.push([n]) > MOST_KINDS) {
      throw new InputError(
        `${Array.isArray(T) ? "T" : "a"}: the equilibrium theory takes at most ${MOST_KINDS} different kinds of teacher unit. Any number of units may share a kind.`,
      );
    }
  }
  return sets;
}

function checkIndependent(kinds: Kind[], correlations: Matrix): void {
  const own = kinds.map(({ count }, c) => (count > 1 ? 1 - correlations[c][c] : 1));
  const means = matrix(kinds.length, kinds.length, (c, d) =>
    c === d ? own[c] + kinds[c].count * (1 - own[c]) : Math.sqrt(kinds[c].count * kinds[d].count) * correlations[c][d],
  );
  const left = cholesky(means)?.map((row, c) => row[c] ** 2) ?? [0];
  if (!(lowest([...own, ...left]) > INDEPENDENT)) {
    throw new InputError("T: the equilibrium theory needs linearly independent teacher units, since it inverts T.");
  }
}

/** The averages of a student with a teacher of this length, against their correlation. */
function against({ mixed }: TwoPoint, length: number): PairAverages {
  const T = length * length;
  return {
    covariance: (p, _, c) => mixed.covariance(p, T, c * length),
    slopes(p, _, c, out) {
      mixed.slopes(p, T, c * length, out);
      out.J *= length;
    },
    curvature: (p, _, c) => T * mixed.curvature(p, T, c * length),
  };
}

/** K students with the output weight √M/K, and a teacher. `steep` says that k' is infinite at 1, as for sign. */
export function networksOf(averages: TwoPoint, K: number, teacher: Teacher, steep = false): Networks {
  const { M, T, a } = teacher;
  const overlap = (n: number, m: number): number => (Array.isArray(T) ? T[n][m] : n === m ? T.diagonal : T.offDiagonal);
  const kernel = unitKernel(averages);
  const variance = kernel[0](1);
  const isNil = (value: number): boolean => Math.abs(value) < NEGLIGIBLE * variance;
  const even = isNil(variance - kernel[0](-1));
  const kinds = exchangeable(teacher, overlap).map((members): Kind => {
    const [n] = members;
    const [length, weight] = [Math.sqrt(overlap(n, n)), Array.isArray(a) ? a[n] : a];
    const same = length === 1 && averages.mixed === averages.students;
    const mixed = same ? kernel : unitKernel({ ...averages, students: against(averages, length) });
    const [along, opposite] = [mixed[0](1), mixed[0](-1)];
    const sign = isNil(along + opposite) && weight * along < 0 ? -1 : 1;
    const alignment = isNil(along - opposite) ? Math.abs : (c: number): number => sign * c;
    return { count: members.length, members, a: weight, length, kernel: mixed, alignment };
  });
  const between = matrix(kinds.length, kinds.length, (c, d) =>
    overlap(kinds[c].members[0], kinds[d].members.at(-1) ?? 0),
  );
  const correlations = between.map((row, c) => row.map((value, d) => value / (kinds[c].length * kinds[d].length)));
  checkIndependent(kinds, correlations);

  const v = Math.sqrt(M) / K;
  const pairs = kinds.flatMap((first, c) =>
    kinds.map((second, d) => {
      const covariance = (value: number): number =>
        averages.teachers.covariance(first.length ** 2, second.length ** 2, value);
      const others = (second.count - Number(c === d)) * covariance(between[c][d]);
      return first.count * first.a * second.a * (others + (c === d ? covariance(first.length ** 2) : 0));
    }),
  );
  const teacherMean = sum(kinds.map(({ count, a, length }) => count * a * averages.teacherMean(length ** 2)));
  const mean = teacherMean - K * v * averages.studentMean(1);

  const pulls = kinds.map(({ a, kernel: [k, slope] }) => {
    return Math.abs(a) * Math.sqrt(M) * Math.max(Math.abs(k(1) - slope(0)), Math.abs(k(-1) + slope(0)));
  });
  const strongest = Math.max(highest(pulls), WEAKEST * variance);
  const kernelRounding = averages.rounding > Number.EPSILON ? FITTED * averages.rounding : 0;
  const size = Math.max(variance, sum(pairs));
  return {
    ...{ K, M, v, kinds, correlations, kernel, even },
    constant: (mean * mean + sum(pairs) + K * v * v * variance) / 2,
    // With K < M the students are too strong together, and arrange themselves to cancel well before they specialize.
    scales: [Math.min(1, K / M) / strongest, 1 / Math.max(lowest(pulls), WEAKEST * strongest)],
    rounding: (alpha) =>
      K * (1 + alpha * size) * (kernelRounding + 4 * Number.EPSILON * (M + (steep ? alpha * size : 0))),
  };
}
