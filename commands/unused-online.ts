import {
  type ExperimentInput,
  parseExperiment,
  type SymmetricInit,
  type UniformOverlaps,
} from "../theory/experiment/schema.js";
import type { StageInput } from "../theory/experiment/stage-input.js";
import { buildModel } from "../theory/model/model.js";
import type { Reasons } from "./command.js";

/** Whether `a` and `init.v` both put other weights in place of those of the scaling. */
function overridesScaling({ K, M, scaling, a, init }: ExperimentInput, given: ExperimentInput): boolean {
  const v = (init as SymmetricInit | undefined)?.v;
  if ([given.scaling, given.a, v].includes(undefined) || [K, M, scaling].some(Array.isArray)) return false;
  const usual = buildModel(parseExperiment({ K, M, scaling }), 1);
  return [a].flat().some((weight) => weight !== usual.a) || [v].flat().some((weight) => weight !== usual.v);
}

/** The keys of the networks that others leave without effect. */
export function unusedInModel(used: ExperimentInput, given: ExperimentInput): Reasons {
  const { K, M = K, init } = used;
  const { S, C } = (init ?? {}) as Partial<SymmetricInit>;
  const hasV = (given.init as SymmetricInit | undefined)?.v !== undefined;
  return {
    scaling: hasV && overridesScaling(used, given) ? "a and init.v give the output weights" : undefined,
    // Biases of 0 are not echoed.
    teacherBias: false,
    "T.offDiagonal":
      M === 1 && Boolean(Number((given.T as UniformOverlaps | undefined)?.offDiagonal)) && "there is one teacher unit",
    "init.S": K === 1 && M === 1 && Boolean(S) && "there is one student unit",
    "init.C": K === 1 && Boolean(C) && "there is one student unit",
  };
}

/** Those, and the keys that drop out of the on-line ODEs. */
export function unusedInFlow(used: ExperimentInput, given: ExperimentInput): Reasons {
  const stages = [used.stages ?? []].flat(2) as StageInput[];
  const isAlways = (key: "order" | "spherical", value: unknown): boolean =>
    used[key] === value && stages.every((stage) => (stage[key] ?? value) === value);
  const isSmallEta = isAlways("order", "small-eta");
  return {
    ...unusedInModel(used, given),
    order: given.eta === undefined && Array.isArray(used.order) && STATIONARY_REASONS.order,
    batch: isSmallEta && "a batch acts only through the η² term, which the limit of small η drops",
    noise: isSmallEta && "label noise acts only through the η² term, which the limit of small η drops",
    weightDecay: isAlways("spherical", true) && "spherical restores the norms that it would shrink",
  };
}

/** Those, and the parts of `init` that a fixed point does not depend on. They are required, so zeros pass in silence. */
export function unusedAtRest(used: ExperimentInput, given: ExperimentInput): Reasons {
  const starts = [used.init ?? []].flat() as SymmetricInit[];
  const parts = used.spherical ? (["R", "S", "C"] as const) : (["R", "S", "Q", "C"] as const);
  const isSet = (part: keyof SymmetricInit): boolean => starts.some((start) => [start[part]].flat(3).some(Boolean));
  const reasons = parts.map((part) => [`init.${part}`, isSet(part) && STATIONARY_REASONS.init]);
  return { ...unusedInFlow(used, given), ...Object.fromEntries(reasons) };
}

export const STATIONARY_REASONS: Reasons = {
  order: "without eta the result is the limit of small η",
  init: "these fixed points take from the start only init.v, init.bias, and the norm under spherical",
};
