import { matrix } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { errorFunction } from "../model/error.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { fieldModel, meanEigenvalue } from "../model/parts.js";
import { addCentre, type Chart, isRough } from "./chart.js";
import { GeneralFlow } from "./general-flow.js";
import { Packing } from "./packing.js";
import { roughModel } from "./rough-model.js";
import { partsOfChart, spreadCoding, spreadFlow, spreadMeasure } from "./spread.js";

/** The stiff solver can hold a few hundred vectors, which then take up to a gigabyte. */
const MOST_VARIABLES = 400_000;

/**
 * The ODEs for the matrices Q and R. `held` gives what the rule holds fixed: the norms on the sphere, and the lists unless
 * they move. The overlaps with the `idle` teachers keep their relative accuracy.
 */
export function generalChart(model: Model, held: Overlaps, idle?: readonly number[]): Chart<Overlaps> {
  const { K, M } = model;
  const packing = new Packing(model);
  const length = packing.size;
  const parts = partsOfChart(model, packing.overlaps);
  if (parts && parts.count * parts.size > MOST_VARIABLES) {
    throw new InputError(
      `spectrum: ${parts.count} values with ${parts.size} overlaps each are above the limit of ${MOST_VARIABLES} overlaps. Use fewer values, or a site-symmetric init: {R, S, Q, C}.`,
    );
  }
  const norms = ({ Q }: Overlaps): number[] => Q.map((row, i) => row[i]);
  const flowOf = (flow: GeneralFlow): Flow =>
    parts
      ? spreadFlow(model, parts, length, flow.byParts(norms(held).map((Q) => meanEigenvalue(model) * Q)))
      : (y, out, time) => flow.evaluate(y, out, time);
  const flow = new GeneralFlow(fieldModel(model), packing, held, idle);
  const rough = lazy(() => flowOf(new GeneralFlow(roughModel(fieldModel(model)), packing, held)));
  const measure: OdeSystem["measure"] = (y, scale, rounding) => flow.measure(y, scale, rounding);
  let error: Chart<Overlaps>["error"] | undefined;
  const chart: Chart<Overlaps> = {
    system: {
      size: length + (parts ? (parts.count - 1) * parts.size : 0),
      parts,
      flow: flowOf(flow),
      cheapFlow: model.order === "full" ? (y, out, time) => rough()(y, out, time) : undefined,
      isRough: isRough(model),
      measure: parts ? spreadMeasure(model, parts, length, measure, (y, out) => flow.scale(y, out)) : measure,
    },
    ...spreadCoding<Overlaps>(model, packing.overlaps, {
      encode: (state) => packing.variablesOf(state),
      decode: (y) => packing.stateOf(y, held),
      centre: (state) => ({
        ...state,
        Q: matrix(K, K, (i, k) => (i === k ? state.Q[i][i] : 0)),
        R: matrix(K, M, () => 0),
      }),
    }),
    error(state) {
      error ??= errorFunction(model);
      return error(state);
    },
    errorAt: model.spectrum ? undefined : (y) => flow.error(y),
    norms,
    tolerate: (share) => flow.tolerate(share),
  };
  addCentre(model, chart);
  return chart;
}
