import { z } from "zod";
import type { ActivationInput } from "../activations/index.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { mapRuleKeys, type RuleInputs } from "./rule-keys.js";
import { type ScheduleInput, scheduled } from "./schedule-input.js";
import { byForm, choice, list, number, refuse, series, show } from "./values.js";

/** The settings that replace the earlier ones after the time `from`. */
export interface StageInput extends Partial<RuleInputs> {
  from: number;
  eta?: number | ScheduleInput;
  /** Which of the teachers that `taskOverlap` makes gives the labels, counted from 1. */
  task?: number;
  a?: number | number[];
  teacherBias?: number | number[];
  teacherActivation?: ActivationInput;
  /** A new output layer starts from `v`, or else from the weights with which the run began. */
  head?: "shared" | "new";
  v?: number | number[];
}

export const activationInput = z.custom<ActivationInput>(
  (value) => typeof value === "function" || typeof value === "string",
  "must be a name such as erf or relu, or a formula in x",
);

const CHANGES = {
  eta: scheduled({ min: 0 }),
  ...mapRuleKeys(({ value }) => value.unwrap()),
  task: number({ whole: true, min: 1, max: LIMITS.fields - 1 }),
  a: series({}),
  teacherBias: series({}),
  teacherActivation: activationInput,
  head: choice(["shared", "new"]),
  v: series({}),
};

export const STAGE_KEYS = ["from", ...Object.keys(CHANGES)];

const stage = z
  .object({ from: number({ min: 0, max: LIMITS.time }), ...z.object(CHANGES).partial().shape })
  .refine(
    ({ head, v }) => head !== "shared" || v === undefined,
    "v starts a new output layer, so head cannot be shared",
  );

const notAStage = (value: unknown): z.ZodType =>
  refuse(`must be a mapping such as {from: 100, eta: 0.1}, not ${show(value)}`);

const inOrder = list(byForm<StageInput>((value) => (isMapping(value) ? stage : notAStage(value))))
  .refine((stages) => stages.length <= LIMITS.stages, `has more than the limit of ${LIMITS.stages} stages`)
  .superRefine((stages, context) => {
    const late = stages.findIndex((each, i) => i > 0 && each?.from <= stages[i - 1]?.from);
    if (late < 0) return;
    context.addIssue(`must be in the order of time, but from: ${stages[late].from} follows ${stages[late - 1].from}`);
  });

/** An empty list is no stages, so that a flag can take those of a file away. */
export const stagesInput = byForm<StageInput[] | undefined>((value) =>
  Array.isArray(value) && !value.length ? z.unknown().transform(() => undefined) : inOrder,
);

/** How many teachers the stages take turns with. */
export const taskCount = ({ stages = [] }: { stages?: StageInput[] }): number =>
  Math.max(1, ...stages.map(({ task = 1 }) => task));
