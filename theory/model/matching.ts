import { inverse } from "ml-matrix";
import { dot, lastOf, type Matrix, matrix, sum, tabulate } from "../../lib/arrays.js";
import { bestAssignment } from "../../lib/assignment.js";
import { cached } from "../../lib/cache.js";
import { mean } from "../../lib/statistics.js";
import { moves } from "../rule/rule.js";
import { type Model, teacherOverlaps, teacherWeights } from "./model.js";
import type { Overlaps } from "./overlaps.js";
import { hasUniformTeacher } from "./start.js";

/** New labels: place i gets student `students[i]`, times `signs[i]`, and place n gets teacher `teachers[n]`. */
export interface Labels {
  students: number[];
  signs: number[];
  teachers: number[];
}

/** Added to the diagonal of the teachers' correlations, so that dependent teachers have an inverse too. */
const RIDGE = 0.02;

/** Whether −w is the same student as w: always for an even g, and with −v for an odd g if v is trained. The bias turns with w. */
export function canFlip(model: Model): boolean {
  const { parity } = model.student;
  return parity === "even" || (parity === "odd" && moves(model, "v"));
}

/** The labels that bring each student nearest to a student of `reference`. */
function labelsLike(model: Model, { R }: Overlaps, reference: Matrix): Labels {
  const flips = canFlip(model);
  const overlaps = reference.map((target) => R.map((row) => dot(row, target)));
  const students = bestAssignment(overlaps.map((row) => (flips ? row.map(Math.abs) : row)));
  const signs = students.map((i, place) => (flips && overlaps[place][i] < 0 ? -1 : 1));
  return { students, signs, teachers: tabulate(model.M, (n) => n) };
}

/** The basis that is dual to the teachers' directions. Every run of a model needs it. */
const dualBasis = cached(4, (model: Model): { scales: number[]; dual: Matrix } => {
  const T = teacherOverlaps(model);
  const scales = T.map((row, n) => (row[n] > 0 ? 1 / Math.sqrt(row[n]) : 0));
  const dual = inverse(
    T.map((row, n) => row.map((t, m) => (n === m ? 1 + RIDGE : t * scales[n] * scales[m]))),
  ).to2DArray();
  return { scales, dual };
});

/** Each student as a combination of the teachers' directions. */
function teacherShares(model: Model, R: Matrix): Matrix {
  const { scales, dual } = dualBasis(model);
  const along = R.map((row) => row.map((overlap, n) => overlap * scales[n]));
  return along.map((row) => dual.map((direction) => dot(direction, row)));
}

/** The labels that put each student's own teacher on the diagonal. */
export function labelsByTeacher(model: Model, { R, v }: Overlaps): Labels {
  const { K, M } = model;
  const [flips, odd, a] = [canFlip(model), model.student.parity === "odd", teacherWeights(model)];
  const scores = teacherShares(model, R).map((shares, i) => {
    if (flips) return shares.map(Math.abs);
    // With an odd g, a student whose v has the wrong sign learns its teacher reversed.
    const signed = shares.map((share, n) => (odd && v[i] * a[n] < 0 ? -share : share));
    // An anti-specialized student's own teacher stands out downwards. Of two teachers, neither stands out.
    const centre = mean(signed);
    return M < 3 || K < M ? signed : signed.map((share) => Math.abs(share - centre));
  });
  const favourite = scores.map((row) => row.indexOf(Math.max(...row)));
  let students = tabulate(K, (i) => i);
  let teachers = tabulate(M, (n) => n);
  let own = favourite;
  if (K >= M) {
    const leaders = bestAssignment(matrix(M, K, (n, i) => scores[i][n]));
    own = students.map((i) => (leaders.includes(i) ? leaders.indexOf(i) : favourite[i]));
    const extras = students.filter((i) => !leaders.includes(i));
    students = [...leaders, ...extras.sort((i, k) => own[i] - own[k] || scores[k][own[k]] - scores[i][own[i]])];
  } else {
    own = bestAssignment(scores);
    students.sort((i, k) => own[i] - own[k]);
    // Only teachers that are all alike may change places.
    if (hasUniformTeacher(model))
      teachers = [...students.map((i) => own[i]), ...teachers.filter((n) => !own.includes(n))];
  }
  return { students, signs: students.map((i) => (flips && R[i][own[i]] < 0 ? -1 : 1)), teachers };
}

/** The states with new labels. */
export function relabel<State extends Overlaps>(
  model: Model,
  states: readonly State[],
  { students, signs, teachers }: Labels,
): State[] {
  const isUnmoved = (order: number[]): boolean => order.every((unit, place) => unit === place);
  if (isUnmoved(students) && isUnmoved(teachers) && !signs.includes(-1)) return [...states];
  const odd = model.student.parity === "odd";
  const turned = (list: number[]): number[] => students.map((from, i) => signs[i] * list[from]);
  const moved = ({ Q, R }: Pick<Overlaps, "Q" | "R">): Pick<Overlaps, "Q" | "R"> => ({
    Q: students.map((from, i) => students.map((other, k) => signs[i] * signs[k] * Q[from][other])),
    R: students.map((from, i) => teachers.map((teacher) => signs[i] * R[from][teacher])),
  });
  return states.map((state) => ({
    ...state,
    ...moved(state),
    v: odd ? turned(state.v) : students.map((from) => state.v[from]),
    ...(state.bias && { bias: turned(state.bias) }),
    ...(state.weighted && { weighted: moved(state.weighted) }),
  }));
}

/**
 * The states of one run, relabelled so that they can be averaged with other runs. The last state decides the labels.
 * They put each student's teacher on the diagonal of R or, given a `reference` R, bring R nearest to that.
 */
export function matchUnits<State extends Overlaps>(
  model: Model,
  states: readonly State[],
  reference?: Matrix,
): State[] {
  const last = lastOf(states);
  return relabel(model, states, reference ? labelsLike(model, last, reference) : labelsByTeacher(model, last));
}

/** A statistic, such as the mean, of each entry of Q, R, v and the biases over matched states. */
export function combineOverlaps(states: readonly Overlaps[], statistic: (values: number[]) => number = mean): Overlaps {
  const [{ Q, R, v, bias }] = states;
  return {
    Q: Q.map((row, i) => row.map((_, k) => statistic(states.map((state) => state.Q[i][k])))),
    R: R.map((row, i) => row.map((_, n) => statistic(states.map((state) => state.R[i][n])))),
    v: v.map((_, i) => statistic(states.map((state) => state.v[i]))),
    ...(bias && { bias: bias.map((_, i) => statistic(states.map((state) => Number(state.bias?.[i])))) }),
  };
}

/** The means of a matched state's R and Q on the diagonal, and S and C off it. One unit has nothing off it. */
export interface SiteMeans {
  R: number;
  S: number | null;
  Q: number;
  C: number | null;
}

/** These mean something only if the teachers are alike. */
export function siteMeans({ Q, R }: Overlaps): SiteMeans {
  const split = (A: Matrix): [number, number | null] => {
    const on = Math.min(A.length, A[0].length);
    const off = A.length * A[0].length - on;
    let [trace, total] = [0, 0];
    for (let i = 0; i < on; i++) trace += A[i][i];
    for (const row of A) total += sum(row);
    return [trace / on, off ? (total - trace) / off : null];
  };
  const [[onR, S], [onQ, C]] = [split(R), split(Q)];
  return { R: onR, S, Q: onQ, C };
}
