import { type Figure, figure, layer, linearAxis, logAxis, marker, panel } from "../lib/figure.js";
import { describeModel } from "../theory/model/model.js";
import type { RatesResult } from "../theory/online/rates.js";

/** The final decay rate against η, and the residual error if there is noise, weight decay or drift. */
export function learningRatesFigure(result: RatesResult): Figure {
  const { experiment, points, criticalEta, optimalEta, trappingEta, tracking } = result;
  const x = linearAxis("eta", "learning rate η", {
    domain: [0, 1.1 * Math.max(criticalEta, ...points.map(({ eta }) => eta))],
    nice: false,
  });
  const marks = [
    ...marker("x", x, optimalEta, "η_opt"),
    ...marker("x", x, criticalEta, "η_c"),
    ...(trappingEta === null ? [] : marker("x", x, trappingEta, "η_trap")),
  ];
  const line = { type: "line", point: points.length < 12 } as const;
  const rates = points.map(({ eta, decayRate }) => ({ eta, decayRate }));
  const errors = points.flatMap(({ eta, residualError }) => (residualError ? [{ eta, residualError }] : []));
  const y = logAxis(
    "residualError",
    "residual error ε_g",
    errors.map(({ residualError }) => residualError),
  );
  return figure(`Final convergence: ${describeModel(experiment)}`, [
    panel([
      layer(rates, line, { x, y: linearAxis("decayRate", "decay rate of ε_g", { zero: true, padding: 16 }) }),
      ...marks,
    ]),
    ...(errors.length
      ? [panel([layer(errors, line, { x, y }), ...(tracking ? marker("x", x, tracking.eta, "η_track") : marks)])]
      : []),
  ]);
}
