import { RULE_DEFAULTS, SCHEDULED_KEYS } from "../../theory/experiment/rule-keys.js";
import type { Stage } from "../../theory/model/stages.js";

/** What every kernel knows of a model. `order` is a limit of the theory, which no simulation takes. */
const BASIC = [
  ...["K", "M", "student", "teacher", "averages", "T", "a", "v", "teacherBias", "hasBiases"],
  ...[...SCHEDULED_KEYS, "schedules", "noise", "spherical", "order"],
];
/** What the general chain knows. */
const GENERAL = [...BASIC, "batch", "drift", "spectrum"];

/** The fastest simulator that knows all of these stages. What it does not know must be absent or at its default. */
export function simulatorFor(
  stages: readonly Pick<Stage, "model">[],
  isOnline: boolean,
): "basic" | "general" | "plain" {
  const defaults: Record<string, unknown> = RULE_DEFAULTS;
  const knows = (keys: string[]): boolean =>
    stages.every(({ model }) =>
      Object.entries(model).every(([key, value]) => keys.includes(key) || value === defaults[key]),
    );
  if (knows(BASIC)) return "basic";
  return isOnline && knows(GENERAL) ? "general" : "plain";
}
