import { ComputationError } from "../../lib/errors.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import type { Model } from "../model/model.js";
import { withBias } from "../model/overlaps.js";
import { checkNorms, initialOverlaps, perStudent } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";

/** Norms, output weights or biases within this share of each other differ only by rounding. */
const SAME = 1e-12;

/** What a site-symmetric fixed point takes from a start: the norm, which matters on the sphere, the output weight and the bias. */
export interface Anchor {
  Q: number;
  v: number;
  bias?: number;
}

const isAnchored = (experiment: Experiment): boolean =>
  holdsNorms(experiment) || experiment.init?.v !== undefined || experiment.init?.bias !== undefined;

/** Each student's norm, output weight and bias at the start. A list of one stands for all. */
export function startingUnits(experiment: Experiment, model: Model): Record<keyof Anchor, number[]> {
  const { Q = 1, v = model.v, bias = 0 } = (isAnchored(experiment) && experiment.init) || {};
  const listOf = (key: string, values: number | number[]): number[] =>
    Array.isArray(values) ? perStudent(key, values, model) : [values];
  const norms = Array.isArray(Q) ? initialOverlaps(experiment, model).Q.map((row, i) => row[i]) : [Q];
  checkNorms(model, norms);
  return { Q: norms, v: listOf("init.v", v), bias: listOf("init.bias", bias) };
}

/** The anchor of `init`, or unit norms, the scaling's output weight and no bias. */
export function anchorOf(experiment: Experiment, model: Model): Anchor {
  const { Q, v, bias } = startingUnits(experiment, model);
  const differ = (values: number[]): boolean =>
    values.some((value) => Math.abs(value - values[0]) > SAME * Math.abs(values[0]));
  if ((holdsNorms(model) && differ(Q)) || (!moves(model, "v") && differ(v))) {
    throw new ComputationError(
      "There is no site-symmetric state: init gives the students different fixed norms or output weights.",
    );
  }
  if (!moves(model, "bias") && differ(bias)) {
    throw new ComputationError(
      "There is no site-symmetric state: init.bias gives the students different biases, and no etaBias trains them.",
    );
  }
  return { Q: Q[0], v: v[0], ...withBias(model.hasBiases ? bias[0] : undefined) };
}

/** `init`, if the anchor depends on it. */
export function echoAnchor(experiment: Experiment): ExperimentInput {
  const { init } = experiment;
  return init && isAnchored(experiment) ? { init } : {};
}
