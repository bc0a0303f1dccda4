import t from "tap";
import { dot, maxAbs, sum, tabulate } from "../../lib/arrays.js";
import { gaussLegendre, normalPanels } from "../../lib/quadrature.js";
import { createRandom } from "../../lib/random.js";
import { near } from "../../lib/testing.js";
import { shapeOf } from "./fitted.js";
import { biasedAveragesOf, resolveActivation } from "./index.js";
import { numericFourPoint } from "./numeric/four-point.js";
import { bruteForce } from "./numeric/testing.js";

const averagesOf = (f, g = f) => biasedAveragesOf(resolveActivation(f), resolveActivation(g));

function pairOf({ mixed, studentMean, teacherMean }, [p, q, c, m, n]) {
  const slopes = { J: 0, H: 0, L: 0 };
  mixed.slopes(p, q, c, slopes, m, n);
  return { ...slopes, I: mixed.covariance(p, q, c, m, n) + studentMean(p, m) * teacherMean(q, n) };
}

const PAIRS = [
  ["erf"],
  ["shifted-erf"],
  ["linear"],
  ["relu"],
  ["max(x, 0.3x)", "abs(x)"],
  ["gelu"],
  ["clamp(x, -0.5, 1)"],
  ["elu(x)"],
  ["tanh", "leaky-relu"],
  ["relu", "erf"],
];

for (const [first, second = first] of PAIRS) {
  t.test(`I, J, L and H of ${first} with ${second} match plain quadrature`, async (t) => {
    const [f, g] = [first, second].map((name) => resolveActivation(name));
    for (const [p, q, c, m, n] of [
      [0.7, 1.3, -0.3, 0.6, -1.1],
      [2, 1, 1.38, -0.4, 0.3],
    ]) {
      const breaks = ({ kinks }, mean) => [0, ...kinks].map((at) => at - mean);
      const average = (F) => bruteForce((x, y) => F(x + m, y + n), p, q, c, breaks(f, m), breaks(g, n));
      const { I, J, L, H } = pairOf(averagesOf(first, second), [p, q, c, m, n]);
      const want = [
        average((x, y) => f.value(x) * g.value(y)),
        average((x, y) => f.slope(x) * g.slope(y)),
        average((x, y) => f.slope(x) * g.value(y)),
        // Stein's lemma.
        average((x, y) => f.slope(x) * (x - m) * g.value(y)),
      ];
      near(t, [I, J, L, p * H + c * J], want, { absolute: 1e-11 });
    }
  });
}

t.test("erf's closed forms and the series agree, also for parallel, short and saturated fields", async (t) => {
  const { normal } = createRandom(1);
  const all = (averages, at) => {
    const { I, J, H, L } = pairOf(averages, at);
    return [I, J, H, L, averages.mixed.curvature(...at)];
  };
  for (const rho of [-1, -0.9, -0.4, 1e-9, 0.1, 0.5, 0.8, 0.99, 1]) {
    const points = [1e-6, 0.5, 1, 6].map((p) => [p, 2, rho * Math.sqrt(2 * p), 2 * normal(), 2 * normal()]);
    const [got, want] = ["erf(x/sqrt(2))", "erf"].map((g) => points.map((at) => all(averagesOf(g), at)));
    near(t, got, want, { absolute: 1e-10 });
  }
});

t.test("a ReLU unit with itself has the moments of a cut normal variable", async (t) => {
  // Φ(0.5) and φ(0.5), for the mean 1 and the deviation 2.
  const [tail, density] = [0.6914624612740131, 0.3520653267642995];
  const { I, J, L } = pairOf(averagesOf("relu"), [4, 4, 4, 1, 1]);
  near(t, [I, J, L], [5 * tail + 2 * density, tail, tail + 2 * density], { absolute: 1e-13 });
});

function fourPoint(averages, vectors, biases) {
  const table = (entry) => Float64Array.from(vectors.flatMap((_, a) => vectors.map((_, b) => entry(a, b))));
  const [sigma, weights] = [table((a, b) => dot(vectors[a], vectors[b])), table((a, b) => (a < 2 === b < 2 ? 1 : -1))];
  const [pairs, out] = [tabulate(2, (k) => [0, k]), new Float64Array(2)];
  averages.fourPoint({ size: 4, students: 2, sigma, means: Float64Array.from(biases), weights, pairs }, out);
  return [...out];
}

/** ⟨f'(x_1) f'(x_k) e²⟩ for two students and two teachers in one plane. */
function inPlane(f, g, vectors, biases) {
  const kinks = vectors.flatMap(([a, b], j) => (j < 2 ? f : g).kinks.map((at) => ({ a, b, at: at - biases[j] })));
  const crossings = kinks.flatMap((p) => kinks.map((q) => (p.at * q.b - q.at * p.b) / (p.a * q.b - q.a * p.b)));
  const rule = (cuts) => normalPanels(gaussLegendre(8), 7.5, 0.75, cuts);
  const totals = [0, 0];
  const outer = rule(crossings);
  outer.nodes.forEach((u, row) => {
    const inner = rule(kinks.map(({ a, b, at }) => (at - a * u) / b));
    inner.nodes.forEach((v, column) => {
      const z = vectors.map(([a, b], j) => a * u + b * v + biases[j]);
      const error = sum(z.map((field, j) => (j < 2 ? -f.value(field) : g.value(field))));
      const weight = outer.weights[row] * inner.weights[column] * f.slope(z[0]) * error ** 2;
      for (const k of [0, 1]) totals[k] += weight * f.slope(z[k]);
    });
  });
  return totals;
}

const TEACHERS = tabulate(2, (n) => [0.6 + 0.2 * n, 0.8 - 1.4 * n]);
const TEACHER_BIASES = [0.8, -0.3];
const IN_PLANE = {
  dependent: [[0.9, 0.5], [-0.2, 1.2], 0.4, -0.7],
  parallel: [[0.3, 0.4], [0.6, 0.8], 0.9, -0.2],
  antiparallel: [[0.3, 0.7], [-0.3, -0.7], 0.5, 1],
  "nearly converged": [[0.601, 0.8], [0.8, -0.602], 0.801, -0.299],
};

for (const [first, second = first] of PAIRS) {
  const isClosedForm = !averagesOf(first, second).roughness && first !== "gelu";
  const tolerance = isClosedForm ? 1e-9 : first === "elu(x)" ? 1e-4 : 1e-6;
  t.test(`the η² term of ${first} with ${second} matches plain quadrature in a plane`, async (t) => {
    const [f, g] = [first, second].map((name) => resolveActivation(name));
    for (const [name, [w1, w2, ...own]] of Object.entries(IN_PLANE)) {
      const state = [
        [w1, w2, ...TEACHERS],
        [...own, ...TEACHER_BIASES],
      ];
      const want = inPlane(f, g, ...state);
      const got = fourPoint(averagesOf(first, second), ...state);
      near(t, got, want, { absolute: tolerance * maxAbs(want) }, name);
    }
  });
}

t.test("erf's η² term in closed form matches quadrature for independent fields", async (t) => {
  const { normal } = createRandom(2);
  for (const size of [0.3, 1, 3]) {
    const state = [tabulate(4, () => tabulate(4, () => normal() / 2)), tabulate(4, () => size * normal())];
    const [got, want] = ["1 + erf(x/sqrt(2))", "shifted-erf"].map((g) => fourPoint(averagesOf(g), ...state));
    near(t, got, want, { absolute: 1e-8 });
  }
});

t.test("the η² term of straight lines, over orthants, matches quadrature, and vanishes with the error", async (t) => {
  const { normal } = createRandom(3);
  const direction = () => tabulate(4, () => normal() / 2);
  const teachers = tabulate(2, direction);
  const shared = direction();
  const states = {
    independent: [tabulate(2, direction), [0.3, -1.2]],
    identical: [
      [shared, shared],
      [0.4, 0.4],
    ],
    "one without weights": [
      [[0, 0, 0, 0], shared],
      [0.5, 0],
    ],
  };
  for (const [name, [students, biases]] of Object.entries(states)) {
    const state = [
      [...students, ...teachers],
      [...biases, ...TEACHER_BIASES],
    ];
    for (const g of ["relu", "max(x, 0.3x)"]) {
      const shape = shapeOf(resolveActivation(g).value);
      const want = fourPoint({ fourPoint: numericFourPoint(shape, shape) }, ...state);
      near(t, fourPoint(averagesOf(g), ...state), want, { relative: 1e-5 }, name);
    }
  }
  for (const gap of [0, 1e-12, 1e-8]) {
    const students = teachers.map((vector) => vector.map((entry) => entry + gap * normal()));
    const sums = fourPoint(averagesOf("relu"), [...students, ...teachers], [0.8 + gap, -0.3, ...TEACHER_BIASES]);
    near(t, sums, [0, 0], { absolute: 2e-14 });
  }
});
