import t from "tap";
import { dot, matrix, maxAbs, tabulate } from "../../../lib/arrays.js";
import { createRandom } from "../../../lib/random.js";
import { near } from "../../../lib/testing.js";
import { leakyFourPoint, MOST_FIELDS } from "./four-point.js";

const RELU = { odd: 0.5, even: 0.5 };
const random = createRandom(1);
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const any = () => unit(tabulate(4, random.normal));

/** A unit vector within about `gap` of the span of `vectors`. */
function inSpan(gap, ...vectors) {
  const weights = vectors.map(() => random.normal());
  return unit(any().map((value, k) => vectors.reduce((total, v, j) => total + weights[j] * v[k], gap * value)));
}

const SHAPES = {
  "two parallel pairs": (gap, a, b) => [a, inSpan(gap, a), b, inSpan(gap, b)],
  "three parallel": (gap, a, b) => [a, inSpan(gap, a), inSpan(gap, a), b],
  "four parallel": (gap, a) => [a, inSpan(gap, a), inSpan(gap, a), inSpan(gap, a)],
  "three in a plane": (gap, a, b, c) => [a, b, c, inSpan(gap, a, b)],
  "four in a plane": (gap, a, b) => [a, b, inSpan(gap, a, b), inSpan(gap, a, b)],
  dependent: (gap, a, b, c) => [a, b, c, inSpan(gap, a, b, c)],
};

/** ReLU's sums for these pairs, with the weights c_a c_b, and with biases if there are `means`. */
function sums(vectors, c, pairs, means) {
  const size = vectors.length;
  const table = (entry) => Float64Array.from(matrix(size, size, entry).flat());
  const [sigma, weights] = [table((a, b) => dot(vectors[a], vectors[b])), table((a, b) => c[a] * c[b])];
  const out = new Float64Array(pairs.length);
  const fields = { size, students: size, sigma, means: Float64Array.from(means ?? []), weights, pairs };
  leakyFourPoint(RELU, RELU, Boolean(means))(fields, out);
  return [...out];
}

t.test("the two parts of a cut cone add up to the whole, however degenerate it is", async (t) => {
  // x and y are positive where x − y and y are, or where y − x and x are.
  const pairs = [
    [0, 1],
    [4, 1],
    [5, 0],
  ];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const residuals = [1, 1e-3, 1e-6, 1e-9, 1e-13, 0].flatMap((gap) =>
      tabulate(30, (trial) => {
        const [x, y, a, b] = shape(gap, any(), any(), any()).sort(() => random.uniform() - 0.5);
        // Σ cannot hold the direction of the difference of nearly equal fields, or a tiny angle between two gates.
        if (Math.abs(dot(x, y)) > 0.99) return 0;
        const cut = x.map((value, k) => value - y[k]);
        const h = tabulate(4, trial % 3 ? random.normal : () => 0.5);
        const means = trial % 2 ? [...h, h[0] - h[1], h[1] - h[0]] : undefined;
        const [whole, ...parts] = sums([x, y, a, b, cut, cut.map((value) => -value)], [0, 0, 1, 1, 0, 0], pairs, means);
        return whole - parts[0] - parts[1];
      }),
    );
    near(t, maxAbs(residuals), 0, { absolute: 5e-14 }, name);
  }
});

t.test("the minors and faces of biased fields give the sums of centred ones", async (t) => {
  const pairs = [
    [0, 0],
    [0, 1],
    [0, 3],
    [2, 1],
  ];
  const c = [1, -1, 0.5, -1];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const residuals = [1, 1e-3, 1e-6, 1e-9, 0].flatMap((gap) => {
      const vectors = shape(gap, any(), any(), any());
      const centred = sums(vectors, c, pairs);
      return sums(vectors, c, pairs, [0, 0, 0, 0]).map((value, at) => value - centred[at]);
    });
    near(t, maxAbs(residuals), 0, { absolute: 1e-14 }, name);
  }
});

t.test("fields with one shared part match a single integral over it", async (t) => {
  // z_m = l_m u + √(1 − l_m²) ξ_m + h_m are independent given u. The values are mpmath's integrals over u, at 30 digits.
  const cases = [
    [[0.6, -0.3, 0.8, 0.5], [0.4, -0.7, 1.5, -0.2], 0.4030484683239042, 0.6258107717490575],
    [[0.99999999, 0.4, 0.99999998, -0.99999999], [0.3, 0.1, -0.5, 0.9], 0.37384210379886906, 0.29683729777610124],
    [[0.99999, 0.99998, 0.99999999, 0.999999], [0.5, 0.501, 0.5, -1], 1.9999988486849078, 1.5163261566010082],
  ];
  for (const [loads, h, centred, biased] of cases) {
    const vectors = loads.map((l, m) => [l, ...tabulate(4, (j) => (j === m ? Math.sqrt((1 - l) * (1 + l)) : 0))]);
    // The angle between the gates is known only to the rounding of Σ over that angle.
    const absolute = 2e-15 / Math.hypot(vectors[0][1], vectors[1][2]);
    near(t, sums(vectors, [0, 0, 1, 1], [[0, 1]]), centred, { absolute });
    near(t, sums(vectors, [0, 0, 1, 1], [[0, 1]], h), biased, { absolute: 4 * absolute });
  }
});

t.test("the last of the most fields are summed as the first are", async (t) => {
  const vectors = tabulate(MOST_FIELDS, () => tabulate(6, random.normal));
  const [c, means] = [vectors.map((_, a) => (a < MOST_FIELDS - 5 ? 0 : random.normal())), vectors.map(random.normal)];
  const last = (list) => list?.slice(-5);
  for (const h of [undefined, means]) {
    const want = sums(last(vectors), last(c), [[1, 3]], last(h));
    near(t, sums(vectors, c, [[MOST_FIELDS - 4, MOST_FIELDS - 2]], h), want, { relative: 1e-12 });
  }
});
