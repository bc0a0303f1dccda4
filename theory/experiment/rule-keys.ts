import type { z } from "zod";
import type { Key } from "./key.js";
import { scheduled } from "./schedule-input.js";
import { choice, flag, number } from "./values.js";

interface RuleKeyEntry extends Key {
  /** How the value is read. The default is plain SGD. */
  value: z.ZodDefault;
  /** What headings and axes call a number, if not by its key. */
  symbol?: string;
}

const notNegative = number({ min: 0 });
const rate = scheduled({ min: 0 });

/** The options of the learning rule, beside η. The schema, the flags, the model and its echo follow from this table. */
export const RULE_OPTIONS = {
  etaOutput: {
    value: rate.default(0),
    form: "schedule",
    symbol: "η_v",
    flag: "--eta-output <rate>",
    help: "learning rate of the second layer, or a formula in t (default: 0)",
  },
  etaBias: {
    value: rate.default(0),
    form: "schedule",
    symbol: "η_b",
    flag: "--eta-bias <rate>",
    help: "learning rate of the biases, or a formula in t (default: 0)",
  },
  batch: {
    value: number({ whole: true, min: 1 }).default(1),
    form: "whole",
    flag: "--batch <size>",
    help: "examples in a step (default: 1)",
  },
  order: {
    value: choice(["full", "small-eta"]).default("full"),
    form: "word",
    flag: "--order <name>",
    help: "full (default), or small-eta to drop the η² term",
  },
  noise: {
    value: notNegative.default(0),
    form: "real",
    flag: "--noise <sigma>",
    help: "standard deviation of the label noise (default: 0)",
  },
  weightDecay: {
    value: rate.default(0),
    form: "schedule",
    symbol: "γ",
    flag: "--weight-decay <gamma>",
    help: "weight decay γ, or a formula in t (default: 0)",
  },
  drift: {
    value: notNegative.default(0),
    form: "real",
    flag: "--drift <rate>",
    help: "rate at which the teacher forgets its direction (default: 0)",
  },
  spherical: {
    value: flag.default(false),
    form: "switch",
    flag: "--spherical",
    help: "keep each student at its initial norm",
  },
} satisfies Record<string, RuleKeyEntry>;

export type RuleKey = keyof typeof RULE_OPTIONS;
export type RuleInputs = { [Name in RuleKey]: z.output<(typeof RULE_OPTIONS)[Name]["value"]> };
/** The options at one time. */
export type RuleOptions = { [Name in RuleKey]: Name extends ScheduledKey ? number : RuleInputs[Name] };

/** The keys that may be functions of time. */
export const SCHEDULED_KEYS = ["eta", "etaOutput", "etaBias", "weightDecay"] as const;
export type ScheduledKey = (typeof SCHEDULED_KEYS)[number];

export const RULE_KEYS = Object.keys(RULE_OPTIONS) as RuleKey[];

/** An object with a value for each option. */
export function mapRuleKeys<Value>(value: (entry: RuleKeyEntry, key: RuleKey) => Value): Record<RuleKey, Value> {
  const values = {} as Record<RuleKey, Value>;
  for (const key of RULE_KEYS) values[key] = value(RULE_OPTIONS[key], key);
  return values;
}

/** The options of plain SGD. */
export const RULE_DEFAULTS = mapRuleKeys(({ value }) => value.def.defaultValue) as RuleOptions;

/** The options alone, of an experiment or a model. */
export const ruleOptionsOf = <Source extends RuleInputs>(source: Source): Pick<Source, RuleKey> =>
  mapRuleKeys((_, key) => source[key]) as Pick<Source, RuleKey>;

/** The options that an experiment sets apart from plain SGD. */
export const changedOptions = (source: { [Name in RuleKey]?: unknown }): RuleKey[] =>
  RULE_KEYS.filter((key) => source[key] !== undefined && source[key] !== RULE_DEFAULTS[key]);

export const symbolOf = (key: RuleKey | "eta"): string =>
  key === "eta" ? "η" : ((RULE_OPTIONS[key] as RuleKeyEntry).symbol ?? key);
