import { ComputationError } from "../../lib/errors.js";
import type { Fields } from "./activation.js";

export function reluFourPoint(_fields: Fields, _out: Float64Array): void {
  throw new ComputationError("The η² term of ReLU is not available: use order: small-eta.");
}
