import { ComputationError } from "../../lib/errors.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import type { Model } from "../model/model.js";
import { checkNorms, initialOverlaps } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";

/** Norms or output weights within this share of each other differ only by rounding. */
const SAME = 1e-12;

/** What a site-symmetric fixed point takes from a start: the norm, which matters on the sphere, and the output weight. */
export interface Anchor {
  Q: number;
  v: number;
}

/** The anchor of `init`, or unit norms and the scaling's output weight. */
export function anchorOf(experiment: Experiment, model: Model): Anchor {
  const { init } = experiment;
  if (!init || (!holdsNorms(model) && init.v === undefined)) return { Q: 1, v: model.v };
  if (typeof init.Q === "number") {
    checkNorms(model, [init.Q]);
    return { Q: init.Q, v: (init.v as number | undefined) ?? model.v };
  }
  const { Q, v } = initialOverlaps(experiment, model);
  const differs = (value: number, first: number): boolean => Math.abs(value - first) > SAME * Math.abs(first);
  if (
    (holdsNorms(model) && Q.some((row, i) => differs(row[i], Q[0][0]))) ||
    (!moves(model, "v") && v.some((weight) => differs(weight, v[0])))
  ) {
    throw new ComputationError(
      "There is no site-symmetric state: init gives the students different fixed norms or output weights.",
    );
  }
  return { Q: Q[0][0], v: v[0] };
}

/** `init`, if the anchor depends on it. */
export function echoAnchor(experiment: Experiment): ExperimentInput {
  const { init } = experiment;
  return init && (holdsNorms(experiment) || init.v !== undefined) ? { init } : {};
}
