import { maxAbs, sum } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { moves } from "../rule/rule.js";
import { distance } from "./distance.js";
import type { State } from "./route.js";

export type Label = "plateau" | "specialized" | "anti-specialized" | "other";

/** Overlaps closer than this are equal. */
const SAME = 1e-5;

/** Whether all students have the same overlaps with the teachers, and the same bias. */
export function areAlike(state: State): boolean {
  if ("S" in state) return state.R === state.S;
  const rows = state.R.map((row, i) => [...row, state.bias?.[i] ?? 0]);
  return rows.every((row) => maxAbs(row.map((value, n) => value - rows[0][n])) < SAME);
}

/** Whether each student has the same overlap with every teacher, as students that only their biases tell apart do. */
export function favoursNoTeacher(state: State): boolean {
  if ("S" in state) return state.R === state.S;
  return state.R.every((row) => maxAbs(row.map((value) => value - row[0])) < SAME);
}

/** How a student's overlap with one teacher stands out from those with the others: by its sign, or 0 if none does. */
function standout(row: number[]): { teacher: number; sign: number } {
  const deviations = row.map((value) => value - sum(row) / row.length);
  const [high, low] = [Math.max(...deviations), Math.min(...deviations)];
  const deviation = high + low > -SAME ? high : low;
  const equals = deviations.filter((value) => Math.abs(value - deviation) < SAME).length;
  return { teacher: deviations.indexOf(deviation), sign: equals === 1 ? Math.sign(deviation) : 0 };
}

/** 1 if each student singles out a teacher by a larger overlap and they cover as many as they can, −1 if by a smaller one. */
function leaning(model: Model, state: State): number {
  // An even activation does not see the sign of an overlap, if it has no bias or can reverse that too.
  const isStudentEven = model.student.parity === "even" && (moves(model, "bias") || ![state.bias].flat().some(Boolean));
  const seen = isStudentEven || (model.teacher.parity === "even" && model.teacherBias === 0) ? Math.abs : Number;
  if ("S" in state) {
    const excess = seen(state.R) - seen(state.S);
    if (Math.abs(excess) <= SAME * Math.abs(state.R - state.S)) return 0;
    // Of two units, each that shuns one teacher leans to the other.
    return model.K === 2 ? 1 : Math.sign(excess);
  }
  const standouts = state.R.map((row) => standout(row.map((value) => seen(value))));
  if (new Set(standouts.map(({ teacher }) => teacher)).size < Math.min(model.K, model.M)) return 0;
  return standouts.every(({ sign }) => sign === standouts[0].sign) ? standouts[0].sign : 0;
}

/** With one teacher there is nothing to share out, so the students are specialized where learning ends. */
export function labelOf(model: Model, point: State & { stable: boolean }, plateau: State | undefined): Label {
  if (plateau && distance(model, point, plateau).whole < SAME) return "plateau";
  if (model.M === 1)
    return (point.stable || model.K === 1) && maxAbs([point.R].flat(2)) > SAME ? "specialized" : "other";
  return (["anti-specialized", "other", "specialized"] as const)[leaning(model, point) + 1];
}
