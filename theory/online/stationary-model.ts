import { InputError } from "../../lib/errors.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { buildModel, echoModel, type Model } from "../model/model.js";

/** The model for fixed points. Without η it is the small-η one, with rates per unit η. */
export function stationaryModel(experiment: Experiment): Model {
  if (experiment.eta !== undefined) return buildModel(experiment);
  const rival = (["weightDecay", "etaOutput"] as const).find((key) => experiment[key]);
  if (rival) throw new InputError(`eta: is required with ${rival}, since the result depends on their ratio.`);
  return buildModel({ ...experiment, order: "small-eta" }, 1);
}

/** The keys that repeat `stationaryModel`. */
export function echoStationary(experiment: Experiment, model: Model): ExperimentInput {
  const { eta, ...keys } = echoModel(experiment, model);
  return experiment.eta === undefined ? keys : { ...keys, eta };
}
