import { dot } from "../../lib/arrays.js";
import { type Model, teacherWeights } from "../model/model.js";

/** ε_g is a difference of terms as large as Σ a². Below this share of those, its spread is lost in their rounding. */
const RESOLUTION = 1e-10;

/** The least ε_g whose spread is resolved. */
export function leastError(model: Model): number {
  const a = teacherWeights(model);
  return RESOLUTION * (dot(a, a) || 1);
}
