import { type Axis, colourBy, logAxis, meanWithBand, type Panel, panel } from "../lib/figure.js";
import { thin } from "../lib/table.js";
import type { FixedSetPoint } from "../theory/fixed-set/fixed-set.js";

const ERRORS = { epsilon: "generalization, ε_g", trainingError: "training, ε_t" };

/** Both errors on a log axis that ends at `least`, each in a band of two standard errors. */
export function fixedSetErrorPanel(points: FixedSetPoint[], x: Axis, least: number): Panel {
  const shown = thin(points, 2000);
  const rows = (["epsilon", "trainingError"] as const).flatMap((name) =>
    shown.map(({ time, [name]: error, standardError }) => {
      const [low, value, high] = [-2, 0, 2].map((count) => Math.max(error + count * standardError[name], least / 10));
      return { time, error: ERRORS[name], value, low, high };
    }),
  );
  const span = rows.map(({ value }) => Math.max(value, least));
  const encoding = {
    ...{ x, y: logAxis("value", "error ± 2 standard errors", span) },
    color: { ...colourBy("error", Object.values(ERRORS)), legend: { symbolType: "stroke", symbolStrokeWidth: 2.4 } },
  };
  const band = { type: "area", opacity: 0.25, clip: true } as const;
  return panel(meanWithBand(rows, encoding, band, { type: "line", clip: true, point: shown.length < 12 }), {
    width: 300,
  });
}
