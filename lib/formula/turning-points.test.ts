import t from "tap";
import { readFormula } from "./read.js";
import { turningPoints } from "./turning-points.js";

const pointsOf = (text, limit = 100) => turningPoints(readFormula(text), "t", 0, 1000, limit);

t.test("jumps, kinks, poles and extrema are found at any scale", async (t) => {
  // By hand.
  const cases = {
    "1/(1 + t)": [],
    "step(t - 5) - step(t - 5.0001)": [5, 5.0001],
    "exp(-(t - 500.3)^2/1e-12)": [500.3],
    "clamp(2 - t/100, 0.1, 1)": [100, 190],
    "min(1, 20/t)": [20],
    "sigmoid(1000 (t - 7))": [7],
    "1/(t - 50.1)": [50.1],
    "t exp(-1000 t)": [0.001],
    "t^2 - 200 t": [100],
    "sin(pi t/800)^2": [400, 800],
  };
  for (const [text, expected] of Object.entries(cases)) {
    const digits = pointsOf(text).map((time) => Number(time.toPrecision(6)));
    t.same(digits, expected, text);
  }
});

t.test("a formula that turns too often has no answer", async (t) => {
  t.equal(pointsOf("sin(t)"), undefined);
  t.equal(pointsOf("sin(1/(t - 3))"), undefined);
});
