import { RULE_DEFAULTS, RULE_KEYS, RULE_OPTIONS } from "../experiment/rule-keys.js";

/** Each option with a value other than its default, so that tests take in a new option by themselves. */
export const TRIAL_OPTIONS = Object.fromEntries(
  RULE_KEYS.map((key) => {
    const { value } = RULE_OPTIONS[key];
    const candidates = key === "order" ? ["small-eta"] : RULE_OPTIONS[key].form === "switch" ? [true] : [0.5, 4];
    return [key, candidates.find((each) => each !== RULE_DEFAULTS[key] && value.safeParse(each).success)];
  }),
);
