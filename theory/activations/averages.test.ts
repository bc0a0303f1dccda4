import t from "tap";
import { dot, matrix, tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { near } from "../../lib/testing.js";
import { erf, shiftedErf } from "./erf.js";
import { linear } from "./linear.js";
import { relu } from "./relu.js";

const random = createRandom(7);

/** The average of f(ξ) over a standard normal ξ in the plane, on a polar grid. */
function planeAverage(f) {
  const [rays, rings] = [1500, 120];
  let total = 0;
  for (let ring = 0; ring < rings; ring++) {
    const s = ((ring + 0.5) * 3) / rings;
    const weight = (2 * s ** 3 * Math.exp(-(s ** 4) / 2) * 3) / rings / rays;
    for (let ray = 0; ray < rays; ray++) {
      const angle = (2 * Math.PI * (ray + 0.5)) / rays;
      total += weight * f([s * s * Math.cos(angle), s * s * Math.sin(angle)]);
    }
  }
  return total;
}

function fourPoint(activation, vectors, c, pairs) {
  const size = vectors.length;
  const sigma = Float64Array.from(matrix(size, size, (a, b) => dot(vectors[a], vectors[b])).flat());
  const weights = Float64Array.from(matrix(size, size, (a, b) => c[a] * c[b]).flat());
  const out = new Float64Array(pairs.length);
  activation.averages.fourPoint({ size, students: 2, sigma, means: new Float64Array(size), weights, pairs }, out);
  return [...out];
}

for (const activation of [erf, shiftedErf, linear, relu]) {
  const { name, value, slope, averages } = activation;

  t.test(`${name}: I matches quadrature, and J, H and ∂J/∂c are its derivatives`, async (t) => {
    const [x, y] = [
      [1.3, 0],
      [-0.4, 0.7],
    ];
    const [p, q, c] = [dot(x, x), dot(y, y), dot(x, y)];
    const I = (p, c) => averages.students.covariance(p, q, c) + averages.studentMean(p) * averages.studentMean(q);
    near(
      t,
      I(p, c),
      planeAverage((xi) => value(dot(x, xi)) * value(dot(y, xi))),
      { absolute: 1e-6 },
    );
    const [slopes, h] = [{ J: 0, H: 0 }, 1e-4];
    averages.students.slopes(p, q, c, slopes);
    near(t, slopes.J, (I(p, c + h) - I(p, c - h)) / (2 * h), { absolute: 1e-7 });
    near(t, slopes.H, (I(p + h, c) - I(p - h, c)) / h, { absolute: 1e-7 });
    near(t, averages.students.curvature(p, q, c), (I(p, c + h) - 2 * I(p, c) + I(p, c - h)) / h ** 2, {
      absolute: 1e-6,
    });
  });

  t.test(`${name}: the four-point sum matches quadrature for dependent fields`, async (t) => {
    const vectors = [
      [2.1, 0.3],
      [-0.4, 0.9],
      [1, 0],
      [0.1, 0.05],
      [1.5, 1.6],
    ];
    const c = [-1, -0.7, 1.2, 0.5, 0.8];
    const squaredError = (xi) =>
      dot(
        c,
        vectors.map((vector) => value(dot(vector, xi))),
      ) ** 2;
    const expected = planeAverage((xi) => slope(dot(vectors[0], xi)) * slope(dot(vectors[1], xi)) * squaredError(xi));
    near(
      t,
      fourPoint(activation, vectors, c, [[0, 1]]),
      expected,
      activation === relu ? { relative: 3e-3 } : { absolute: 2e-6 },
    );
  });
}

t.test("the four-point sums match Monte Carlo on random and degenerate covariances", async (t) => {
  const [a, b, c, d] = tabulate(4, () => tabulate(4, () => 0.3 + 0.6 * random.normal()));
  const times = (factor, vector) => vector.map((entry) => factor * entry);
  const cases = {
    random: [a, b, c, d],
    "parallel students": [a, times(2, a), c, d],
    "students equal to teachers": [a, b, a, b],
    antiparallel: [a, b, times(-1, a), d],
    dependent: [a, b, c, a.map((entry, k) => entry + b[k] - c[k])],
  };
  const weights = [-1, -0.5, 1.5, 0.8];
  const samples = tabulate(100_000, () => tabulate(4, random.normal));
  for (const [name, vectors] of Object.entries(cases)) {
    const fields = samples.map((xi) => vectors.map((vector) => dot(vector, xi)));
    for (const activation of [relu, erf]) {
      const { value, slope } = activation;
      const terms = fields.map((z) => slope(z[0]) * slope(z[1]) * dot(weights, z.map(value)) ** 2);
      const mean = terms.reduce((x, y) => x + y) / terms.length;
      const standardError = Math.sqrt((dot(terms, terms) / terms.length - mean ** 2) / terms.length);
      near(
        t,
        fourPoint(activation, vectors, weights, [[0, 1]]),
        mean,
        { absolute: 4 * standardError },
        `${activation.name}, ${name}`,
      );
    }
  }
});

t.test("the erf kernel's arcsine is right to rounding over its whole range", async (t) => {
  // With both gates on a field of zero variance, Σ' = Σ and J = 2/π.
  const residuals = tabulate(400, (i) => {
    const size = 10 ** (i / 50 - 4);
    const vectors = [[0], [0], [size], [i % 2 ? size : -0.7 * size]];
    const I = (a, b) =>
      erf.averages.students.covariance(vectors[a][0] ** 2, vectors[b][0] ** 2, vectors[a][0] * vectors[b][0]);
    const expected = (2 / Math.PI) * (I(2, 2) + 4 * I(2, 3) + 4 * I(3, 3));
    return Math.abs(fourPoint(erf, vectors, [0, 0, 1, 2], [[0, 1]])[0] - expected) / Math.max(1, size);
  });
  near(t, Math.max(...residuals), 0, { absolute: 1e-14 });
});
