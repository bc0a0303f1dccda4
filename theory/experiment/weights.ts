// Whole weight matrices, which stand for their overlaps and the sizes.
import { dot, type Matrix, matrix, sum } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { fold } from "./values.js";

type Keyed = Record<string, unknown>;
type Rows = readonly ArrayLike<number>[];

/** A row of N weights for each hidden unit. One list is one unit. */
export interface WeightsInput {
  teacher: Rows | ArrayLike<number>;
  /** Without it, the start is as `init` says. */
  student?: Rows | ArrayLike<number>;
  /** `sqrtN` if a unit's field is w·ξ/√N, and `none` if it is w·ξ, as in PyTorch. */
  normalization: "sqrtN" | "none";
}

export const WEIGHTS_PARTS = ["student", "teacher", "normalization"];

const FIELDS = { sqrtN: "x = w·ξ/√N", none: "x = w·ξ, as in PyTorch" };
type Normalization = keyof typeof FIELDS;

/** The wrong normalization is off by a factor N. It shows as a T_nn beyond the second factor from 1, where the right one is within the first. */
const [USUAL_NORM, ABSURD_NORM] = [10, 20];

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);
const shapeOf = (rows: Rows): string => `${rows.length} × ${rows[0].length}`;
const overlaps = (A: Rows, B: Rows, divisor: number): Matrix =>
  matrix(A.length, B.length, (i, k) => dot(A[i], B[k]) / divisor);

function readRows(key: string, given: unknown): Rows {
  const rows = (isList(given) && isList(given[0]) ? given : [given]) as Rows;
  const isRow = (row: unknown): boolean =>
    isList(row) && row.length > 0 && row.length === rows[0].length && Array.prototype.every.call(row, Number.isFinite);
  const odd = rows.findIndex((row) => !isRow(row));
  if (odd < 0) return rows;
  throw new InputError(`${key}: must be rows of equally many finite numbers, and row ${odd + 1} is not.`);
}

/** Refuses weights that are not `units` × `N`. A size that is not given may be anything that leaves more inputs than units. */
function checkSize(key: string, rows: Rows, symbol: string, units: unknown, N: unknown): void {
  const most = symbol === "K" ? LIMITS.wide.K : LIMITS.fields - 1;
  const fits = (height: number, width: number): boolean =>
    height === Number(units ?? height) && width === Number(N ?? width) && height < width && height <= most;
  if (fits(rows.length, rows[0].length)) return;
  const shape = units || N ? `${units ?? symbol} × ${N ?? "N"}` : `${symbol} × N`;
  const advice = fits(rows[0].length, rows.length)
    ? "Its transpose would fit."
    : `${symbol} must be below N, and at most ${most}.`;
  throw new InputError(`${key}: is ${shapeOf(rows)}, but it must be ${shape}, with a row for each unit. ${advice}`);
}

/** What w·w is divided by to give an overlap. The choice has no default, and is checked against the teacher's norms. */
function divisorOf(typed: unknown, teacher: Rows): number {
  const divisors = { sqrtN: teacher[0].length, none: 1 };
  const norm = (name: Normalization): number => sum(teacher.map((w) => dot(w, w))) / teacher.length / divisors[name];
  const isWithin = (factor: number, name: Normalization): boolean => Math.abs(Math.log(norm(name))) < Math.log(factor);
  const names = Object.keys(FIELDS) as Normalization[];
  const choices = names.map((name) => `${formatNumber(norm(name), 3)} with ${name} (${FIELDS[name]})`).join(", and ");
  const chosen = names.find((name) => typeof typed === "string" && fold(name) === fold(typed));
  if (!chosen)
    throw new InputError(`weights.normalization: must be given as sqrtN or none. The mean T_nn is ${choices}.`);
  if (isWithin(ABSURD_NORM, chosen) || !names.some((name) => isWithin(USUAL_NORM, name))) return divisors[chosen];
  throw new InputError(
    `weights.normalization: ${chosen} does not fit these weights. The mean T_nn is ${choices}. If you do mean that teacher, give its overlaps as T.`,
  );
}

/** Refuses the keys that would contradict the weights. */
function checkBeside({ T, init = {}, spectrum }: Keyed, hasStudent: boolean): void {
  if (T !== undefined) throw new InputError("T: cannot stand beside weights, which give it.");
  if (spectrum !== undefined) {
    throw new InputError("weights: cannot stand beside spectrum, which does not say which input has which variance.");
  }
  if (hasStudent && (!isMapping(init) || "Q" in init || "R" in init)) {
    throw new InputError("init: can give only v and bias beside weights.student, which gives Q and R.");
  }
}

/** The input with `T`, `init.Q`, `init.R`, `K`, `M` and `N` in place of its `weights`. */
export function withoutWeights(given: Keyed): Keyed {
  if (given.weights === undefined) return given;
  const { weights, ...input } = given;
  const parts = weights as Keyed;
  if (parts.teacher === undefined) throw new InputError("weights.teacher: is required, since R and T follow from it.");
  checkBeside(input, parts.student !== undefined);
  const teacher = readRows("weights.teacher", parts.teacher);
  checkSize("weights.teacher", teacher, "M", input.M, input.N);
  const [M, N] = [teacher.length, teacher[0].length];
  const student = parts.student === undefined ? undefined : readRows("weights.student", parts.student);
  if (student) checkSize("weights.student", student, "K", input.K, N);
  const divisor = divisorOf(parts.normalization, teacher);
  const withTeacher = { ...input, M, N, T: overlaps(teacher, teacher, divisor) };
  if (!student) return withTeacher;
  const start = { Q: overlaps(student, student, divisor), R: overlaps(student, teacher, divisor) };
  return { ...withTeacher, K: student.length, init: { ...(input.init as Keyed), ...start } };
}
