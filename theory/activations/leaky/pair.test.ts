import t from "tap";
import { maxAbs } from "../../../lib/arrays.js";
import { near } from "../../../lib/testing.js";
import { shapeOf } from "../fitted.js";
import { withShifts } from "../numeric/expansions.js";
import { numericPair } from "../numeric/pair.js";
import { biasedLeakyPair, leakyPair } from "./pair.js";

const LINES = [
  { odd: 0.3, even: -0.8 },
  { odd: 0.6, even: 0.4 },
];

function averagesAt(pair, p, q, rho, ...means) {
  const [c, slopes] = [rho * Math.sqrt(p * q), { J: 0, H: 0, L: 0 }];
  pair.slopes(p, q, c, slopes, ...means);
  const curvature = Math.abs(rho) < 1 ? pair.curvature(p, q, c, ...means) : 0;
  return [pair.covariance(p, q, c, ...means) / c, slopes.J, slopes.H, curvature, means.length ? slopes.L : 0];
}

t.test("the closed forms match the Hermite series of the fitted functions", async (t) => {
  const fitted = numericPair(...LINES.map(({ odd, even }) => withShifts(shapeOf((x) => odd * x + even * Math.abs(x)))));
  for (const means of [[], [0, 0.4], [-1.3, 0.7], [2, -3]]) {
    const closed = (means.length ? biasedLeakyPair : leakyPair)(...LINES);
    const errors = [-1, -0.7, 1e-9, 0.5, 0.99, 1].flatMap((rho) => {
      const [got, want] = [closed, fitted].map((pair) => averagesAt(pair, 0.25, 4, rho, ...means));
      return got.map((value, at) => value - want[at]);
    });
    near(t, maxAbs(errors), 0, { absolute: 1e-13 }, `means ${means}`);
  }
});
