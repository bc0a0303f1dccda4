import type { Expression } from "../../lib/formula/expression.js";
import type { Condition } from "./conditions.js";

/** One comparison. With an `approach` it is about a limit. */
export interface Link {
  left: Expression;
  relation: string;
  right: Expression;
  approach: Condition[];
}
