import { RULE_DEFAULTS } from "../../theory/experiment/rule-keys.js";
import type { Model } from "../../theory/model/model.js";

/** What the kernels know of a model. `order` is a limit of the theory, which no simulation takes. */
const NETWORKS = ["K", "M", "student", "teacher", "averages", "T", "a", "v", "order"];
/** The rule that they know, as long as each value is a constant. */
const CONSTANTS = ["eta", "etaOutput", "noise", "weightDecay", "spherical"];

/** Whether the kernels simulate all of this model. Anything that they do not know must be absent or at its default. */
export function kernelsCover(model: Model): boolean {
  const defaults: Record<string, unknown> = { ...RULE_DEFAULTS, teacherBias: 0 };
  return Object.entries(model).every(([key, value]) =>
    CONSTANTS.includes(key)
      ? typeof value === "number" || typeof value === "boolean"
      : NETWORKS.includes(key) || value === defaults[key],
  );
}
