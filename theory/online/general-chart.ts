import { matrix } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { valueAt } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { addCentre, type Chart } from "./chart.js";
import { GeneralFlow } from "./general-flow.js";
import { Packing } from "./packing.js";
import { roughModel } from "./rough-model.js";

/** The ODEs for the matrices Q and R. `held` gives the output weights and biases, unless those move. */
export function generalChart(model: Model, held: Pick<Overlaps, "v" | "bias">): Chart<Overlaps> {
  const { K, M } = model;
  const packing = new Packing(model);
  const flow = new GeneralFlow(model, packing, held);
  const rough = lazy(() => new GeneralFlow(roughModel(model), packing, held));
  const chart: Chart<Overlaps> = {
    system: {
      size: packing.entries.length,
      flow: (y, out, time) => flow.evaluate(y, out, time),
      cheapFlow: model.order === "full" ? (y, out, time) => rough().evaluate(y, out, time) : undefined,
      measure: (y, scale, rounding) => flow.measure(y, scale, rounding),
    },
    encode: (state) => new Float64Array(packing.entries.map((entry) => valueAt(state, entry))),
    decode: (y) => flow.decode(y),
    error: flow.error,
    norms: ({ Q }) => Q.map((row, i) => row[i]),
    centre: (state) => ({
      ...state,
      Q: matrix(K, K, (i, k) => (i === k ? state.Q[i][i] : 0)),
      R: matrix(K, M, () => 0),
    }),
  };
  addCentre(model, chart);
  return chart;
}
