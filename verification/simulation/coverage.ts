import { RULE_DEFAULTS, SCHEDULED_KEYS } from "../../theory/experiment/rule-keys.js";
import type { Stage } from "../../theory/model/stages.js";

/** What the kernels know of a model. `order` is a limit of the theory, which no simulation takes. */
const KNOWN = [
  ...["K", "M", "student", "teacher", "averages", "T", "a", "v", "teacherBias", "hasBiases"],
  ...[...SCHEDULED_KEYS, "schedules", "noise", "spherical", "order"],
];

/** Whether the kernels simulate all of these stages. Anything that they do not know must be absent or at its default. */
export function kernelsCover(stages: readonly Pick<Stage, "model">[]): boolean {
  const defaults: Record<string, unknown> = RULE_DEFAULTS;
  return stages.every(({ model }) =>
    Object.entries(model).every(([key, value]) => KNOWN.includes(key) || value === defaults[key]),
  );
}
