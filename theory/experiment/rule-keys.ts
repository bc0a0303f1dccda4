import type { z } from "zod";
import { choice, flag, number } from "./values.js";

interface RuleKeyEntry {
  /** How the value is read. The default is plain SGD. */
  value: z.ZodDefault;
  /** What headings and axes call a number, if not by its key. */
  symbol?: string;
  flag: string;
  help: string;
}

const notNegative = number({ min: 0 });

/** The options of the learning rule, beside η. The schema, the flags, the model and its echo follow from this table. */
export const RULE_OPTIONS = {
  etaOutput: {
    value: notNegative.default(0),
    symbol: "η_v",
    flag: "--eta-output <rate>",
    help: "learning rate of the second layer (default: 0)",
  },
  order: {
    value: choice(["full", "small-eta"]).default("full"),
    flag: "--order <name>",
    help: "full (default), or small-eta to drop the η² term",
  },
  noise: {
    value: notNegative.default(0),
    flag: "--noise <sigma>",
    help: "standard deviation of the label noise (default: 0)",
  },
  weightDecay: {
    value: notNegative.default(0),
    symbol: "γ",
    flag: "--weight-decay <gamma>",
    help: "weight decay γ (default: 0)",
  },
  spherical: {
    value: flag.default(false),
    flag: "--spherical",
    help: "keep each student at its initial norm",
  },
} satisfies Record<string, RuleKeyEntry>;

export type RuleKey = keyof typeof RULE_OPTIONS;
export type RuleOptions = { [Key in RuleKey]: z.output<(typeof RULE_OPTIONS)[Key]["value"]> };

export const RULE_KEYS = Object.keys(RULE_OPTIONS) as RuleKey[];

/** An object with a value for each option. */
export function mapRuleKeys<Value>(value: (entry: RuleKeyEntry, key: RuleKey) => Value): Record<RuleKey, Value> {
  return Object.fromEntries(RULE_KEYS.map((key) => [key, value(RULE_OPTIONS[key], key)])) as Record<RuleKey, Value>;
}

export const RULE_SCHEMA = mapRuleKeys(({ value }) => value) as { [Key in RuleKey]: z.ZodType<RuleOptions[Key]> };

/** The options of plain SGD. */
export const RULE_DEFAULTS = mapRuleKeys(({ value }) => value.def.defaultValue) as RuleOptions;

/** The options alone, of an experiment or a model. */
export const ruleOptionsOf = (source: RuleOptions): RuleOptions => mapRuleKeys((_, key) => source[key]) as RuleOptions;

export const symbolOf = (key: RuleKey): string => (RULE_OPTIONS[key] as RuleKeyEntry).symbol ?? key;
