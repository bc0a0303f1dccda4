import type { PlateauPoint, PlateauScan } from "../figures/plateau-scan.js";
import { ComputationError, InputError } from "../lib/errors.js";
import { version } from "../lib/version.js";
import { valuesOf } from "../theory/experiment/access.js";
import { LIMITS } from "../theory/experiment/limits.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../theory/experiment/schema.js";
import { overlapColumns } from "../theory/model/blocks.js";
import type { SymmetricOverlaps } from "../theory/model/overlaps.js";
import { echoAnchor } from "../theory/online/anchor.js";
import { plateau as onePlateau, type PlateauResult, type UniformInput } from "../theory/online/plateau.js";
import { echoStationary, stationaryModel } from "../theory/online/stationary-model.js";

const SCANNED = ["K", "M", "eta"] as const;
type OneSetting = Partial<Record<(typeof SCANNED)[number], number>>;

function scan(experiment: Experiment): PlateauScan {
  const [Ks, Ms, etas] = SCANNED.map((key) =>
    experiment[key] === undefined ? [undefined] : valuesOf(experiment, key),
  );
  if (Ks.length * Ms.length * etas.length > LIMITS.points) {
    throw new InputError(`K, M, eta: together they make more than the limit of ${LIMITS.points} settings.`);
  }
  const settings = Ks.flatMap((K) => Ms.flatMap((M) => etas.map((eta) => ({ ...experiment, K, M, eta }))));
  const models = settings.map(stationaryModel);
  const points = models.map((model, i): PlateauPoint => {
    const place = { K: model.K, M: model.M, eta: settings[i].eta ?? null };
    try {
      const point = onePlateau(settings[i]);
      const { epsilon, escapeRate, specializationRate } = point;
      return { ...place, ...overlapColumns(point), epsilon, escapeRate, specializationRate };
    } catch (error) {
      if (!(error instanceof ComputationError)) throw error;
      return { ...place, reason: error.message };
    }
  });
  const missing = points.filter(({ reason }) => reason);
  if (missing.length === points.length) throw new ComputationError(missing[0].reason);
  // M and a follow K unless they were given.
  const { K, M = Array.isArray(K) ? undefined : K, a, eta } = experiment;
  return {
    experiment: { ...echoStationary(settings[0], models[0]), K, M, a, eta, ...echoAnchor(experiment) },
    version,
    points,
    notes: missing.length
      ? [`${missing.length} of the ${points.length} settings have no plateau. Their rows say why.`]
      : [],
  };
}

/** The plateau. With a list or range of K, M or η, a table of them. */
export function plateau(input: UniformInput & OneSetting): PlateauResult<SymmetricOverlaps>;
export function plateau(input: ExperimentInput & OneSetting): PlateauResult;
export function plateau(input: ExperimentInput): PlateauResult | PlateauScan;
export function plateau(input: ExperimentInput): PlateauResult | PlateauScan {
  const experiment = parseExperiment(input);
  return SCANNED.some((key) => Array.isArray(experiment[key])) ? scan(experiment) : onePlateau(input);
}
