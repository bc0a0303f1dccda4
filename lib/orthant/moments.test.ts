import t from "tap";
import { dot, tabulate } from "../arrays.js";
import { createRandom } from "../random.js";
import { near } from "../testing.js";
import { realDilogarithm } from "./dilogarithm.js";
import { orthantMoments } from "./moments.js";

const random = createRandom(1);
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const any = () => unit(tabulate(4, random.normal));
const opposite = (vector) => vector.map((value) => -value);

/** A unit vector within about `gap` of the span of `vectors`. */
function inSpan(gap, ...vectors) {
  const weights = vectors.map(() => random.normal());
  return unit(
    any().map(
      (value, k) =>
        gap * value +
        dot(
          weights,
          vectors.map((vector) => vector[k]),
        ),
    ),
  );
}

function moment(...vectors) {
  const out = new Float64Array(16);
  orthantMoments(Float64Array.from(vectors.flat()), 4, [...vectors.keys()], out, 0);
  return out[1];
}

t.test("the dilogarithm matches its power series", async (t) => {
  for (const [x, phase] of [
    [-0.3, 0.2],
    [-0.1, 3.1],
    [-1.4, -8],
  ]) {
    const series = tabulate(2000, (k) => (Math.exp((k + 1) * x) * Math.cos((k + 1) * phase)) / (k + 1) ** 2);
    near(
      t,
      realDilogarithm(x, phase),
      series.reduceRight((a, b) => a + b),
      { absolute: 1e-14 },
    );
  }
});

t.test("the two halves of a cone add up to the whole, however degenerate it is", async (t) => {
  const shapes = {
    "two parallel pairs": (gap, a, b) => [a, inSpan(gap, a), b, inSpan(gap, b)],
    "three parallel": (gap, a, b) => [a, inSpan(gap, a), inSpan(gap, a), b],
    "four parallel": (gap, a) => [a, inSpan(gap, a), inSpan(gap, a), inSpan(gap, a)],
    "in a plane": (gap, a, b) => [a, b, inSpan(gap, a, b), inSpan(gap, a, b)],
    dependent: (gap, a, b, c) => [a, b, c, inSpan(gap, a, b, c)],
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const residuals = [1, 1e-3, 1e-6, 1e-9, 1e-13, 0].flatMap((gap) =>
      tabulate(50, () => {
        const [a, b, c, d] = shape(gap, any(), any(), any()).sort(() => random.uniform() - 0.5);
        const four = moment(a, b, c, d) + moment(a, b, c, opposite(d));
        return Math.abs(four + moment(a, b, opposite(c)) - moment(a, b));
      }),
    );
    near(t, Math.max(...residuals), 0, { absolute: 5e-14 }, name);
  }
});
