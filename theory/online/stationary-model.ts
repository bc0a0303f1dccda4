import { InputError } from "../../lib/errors.js";
import { changedOptions } from "../experiment/rule-keys.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { buildModel, echoModel, type Model } from "../model/model.js";
import { stabilityModel } from "./search-model.js";

/** The model for fixed points. Without η it is the small-η one, with rates per unit η. */
export function stationaryModel(experiment: Experiment): Model {
  if (experiment.eta !== undefined) return stabilityModel(buildModel(experiment));
  // Label noise and the batch act only through the η² term. Any other number may set a pace of its own.
  const rival = changedOptions(experiment).find(
    (key) => key !== "noise" && key !== "batch" && typeof experiment[key] === "number",
  );
  if (rival) throw new InputError(`eta: is required with ${rival}, since the result depends on their ratio.`);
  return stabilityModel(buildModel({ ...experiment, order: "small-eta" }, 1));
}

/** The keys that repeat `stationaryModel`. */
export function echoStationary(experiment: Experiment, model: Model): ExperimentInput {
  const { eta, ...keys } = echoModel(experiment, model);
  return experiment.eta === undefined ? keys : { ...keys, eta };
}
