import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { shapeOf } from "./fitted.js";
import { resolveActivation } from "./index.js";

const SPIKES = [
  (at, width) => `x + 10max(0, 1 - |x - (${at})|/${width})`,
  (at, width) => `tanh(x) + exp(-((x - (${at}))/${width})^2)`,
  (at, width) => `x + 1/(1 + ((x - (${at}))/${width})^4)`,
  (at, width) => `x + sigmoid((x - (${at}))/${width}) - sigmoid((x - (${at}))/${width} - 1)`,
  (at, width) => `x + relu(x - (${at})) relu((${at}) + ${width} - x)/(${width})^2`,
];

t.test("a spike of any width is fitted, or refused with its place", async (t) => {
  for (const spike of SPIKES) {
    for (const width of [5e-3, 1e-4, 1e-7, 1e-13]) {
      for (const at of [0.37, 0, -2.6251]) {
        const formula = spike(at, width);
        let value: (x: number) => number;
        try {
          ({ value } = resolveActivation(formula));
        } catch (error) {
          t.ok(width < 1e-3 && / at x = /.test(error.message), error.message);
          continue;
        }
        const points = linspace(at - 3 * width, at + 3 * width, 40);
        near(t, points.map(shapeOf(value).value), points.map(value), { absolute: 1e-8 }, formula);
      }
    }
  }
});

t.test("a spike enters the averages", async (t) => {
  const meanOf = (input) => resolveActivation(input).averages.studentMean(1);
  // ⟨exp(−k(x − a)²)⟩ is a Gaussian integral.
  const bump = Math.exp((-1e6 * 0.37 ** 2) / (1 + 2e6)) / Math.sqrt(1 + 2e6);
  near(t, meanOf("x + exp(-1e6 (x - 0.37)^2)"), bump, { absolute: 1e-13 });
  // A triangle of area A and half-width w at a gives A φ(a) (1 + (a² − 1) w²/12 + O(w⁴)).
  const triangle = (0.05 * Math.exp(-(0.37 ** 2) / 2) * (1 + (0.37 ** 2 - 1) / 12 / 200 ** 2)) / Math.sqrt(2 * Math.PI);
  for (const input of ["x+10max(0,1-200|x-0.37|)", (x) => x + 10 * Math.max(0, 1 - 200 * Math.abs(x - 0.37))]) {
    near(t, meanOf(input), triangle, { absolute: 1e-11 });
    near(t, resolveActivation(input).kinks, [0.365, 0.37, 0.375], { absolute: 1e-12 });
  }
});

t.test("a line that changes far out is not taken for one that goes on", async (t) => {
  t.notOk(resolveActivation("x + step(x - 100)").linear);
});
