import t from "tap";
import { dot, maxAbs, tabulate } from "../../../lib/arrays.js";
import { createRandom } from "../../../lib/random.js";
import { near } from "../../../lib/testing.js";
import { errorVariance } from "../../model/error.js";
import { erf } from "../erf.js";

const { averages } = erf;
const random = createRandom(5);

/** K students and M teachers with overlaps of about `spread`, a `shared` direction, and some `twins` at the ends of the list. */
function fieldsOf(K, M, { spread, norm = 1, shared = 0, twins = 0 }) {
  const size = K + M;
  const vectors = tabulate(size, (a) => [
    ...tabulate(size, (b) => Math.sqrt(norm) * (a === b ? 0.5 + random.uniform() : (spread * random.normal()) / 1.4)),
    shared,
  ]);
  for (let a = 0; a < twins; a++) vectors[a] = vectors[a].map((x, b) => 0.4 * x + 0.9 * vectors[size - 1 - a][b]);
  const c = Float64Array.from(vectors, (_, a) => (a < K ? -1 : 1) * (0.5 + random.uniform()));
  const square = (entry) => Float64Array.from(tabulate(size * size, (at) => entry(Math.floor(at / size), at % size)));
  return {
    ...{ size, students: K, c, means: new Float64Array(size) },
    sigma: square((a, b) => dot(vectors[a], vectors[b])),
    weights: square((a, b) => c[a] * c[b]),
    pairs: tabulate(K, (i) => tabulate(K - i, (k) => [i, i + k])).flat(),
  };
}

const slopesOf = ({ size, sigma }, i, a) => {
  const slopes = { J: 0, H: 0 };
  averages.students.slopes(sigma[i * size + i], sigma[a * size + a], sigma[i * size + a], slopes);
  return slopes;
};

/** J_ik Σ_ab W_ab I_ab(Σ − Σ_·p (1 + Σ_pp)⁻¹ Σ_p·). */
function definition(fields, [i, k]) {
  const { size: n, sigma: S } = fields;
  const [p, q, r] = [1 + S[i * n + i], 1 + S[k * n + k], S[i * n + k]];
  const sigma = S.map((entry, at) => {
    const [a, b] = [Math.floor(at / n), at % n];
    const explained =
      S[i * n + a] * (q * S[i * n + b] - r * S[k * n + b]) + S[k * n + a] * (p * S[k * n + b] - r * S[i * n + b]);
    return entry - explained / (p * q - r * r);
  });
  return slopesOf(fields, i, k).J * errorVariance(averages, { ...fields, sigma });
}

function fourPoint(fields, tolerance = 0) {
  const out = new Float64Array(fields.pairs.length);
  averages.fourPoint({ ...fields, tolerance }, out);
  return out;
}

const STATES = {
  "weakly correlated": fieldsOf(30, 3, { spread: 0.03 }),
  "partly specialized": fieldsOf(20, 20, { spread: 0.02, twins: 7 }),
  "on a plateau": fieldsOf(24, 9, { spread: 0.005, shared: 0.2 }),
  "short students": fieldsOf(32, 2, { spread: 0.05, norm: 0.05, twins: 2 }),
  "nearly orthogonal": fieldsOf(26, 5, { spread: 0.004, twins: 3 }),
  "wide, in floats": fieldsOf(65, 2, { spread: 0.015, twins: 1 }),
  "strongly correlated": fieldsOf(25, 2, { spread: 0.3, norm: 9, shared: 4 }),
  small: fieldsOf(3, 2, { spread: 0.5 }),
  // Correlations of one sign, just below the series' limit, reach half of its bound.
  "at the bound": fieldsOf(24, 2, { spread: 0.02, shared: 0.33 }),
};

t.test("the four-point sums are those of the definition, to rounding or to the tolerance", async (t) => {
  for (const [name, fields] of Object.entries(STATES)) {
    const isSampled = (_, at) => at < 5 || at % Math.ceil(fields.size ** 2 / 40) === 0;
    const want = fields.pairs.filter(isSampled).map((pair) => definition(fields, pair));
    const exact = fourPoint(fields);
    near(t, [...exact].filter(isSampled), want, { absolute: 1e-15 * fields.size ** 2 }, name);
    for (const tolerance of [1e-10, 1e-9, 1e-8]) {
      const errors = fourPoint(fields, tolerance).map((value, at) => value / exact[at] - 1);
      t.ok(maxAbs(errors) < tolerance, `${name}, to ${tolerance}`);
    }
  }
});

t.test("the series serves where fields are weakly correlated, and only for weights of rank one", async (t) => {
  for (const name of ["weakly correlated", "partly specialized", "on a plateau", "short students", "wide, in floats"]) {
    const fields = STATES[name];
    t.notSame(fourPoint(fields, 1e-8), fourPoint(fields), name);
    const weights = fields.weights.map((weight, at) => (at % (fields.size + 1) ? weight : 2 * weight));
    t.same(fourPoint({ ...fields, weights }, 1e-8), fourPoint({ ...fields, weights }));
  }
});

t.test("the kernel's sums over pairs are those of the averages of two fields", async (t) => {
  for (const [name, fields] of Object.entries(STATES)) {
    const { size, students, c, pairs } = fields;
    const variance = errorVariance(averages, fields, 0, students);
    near(t, averages.sums.studentVariance(fields), variance, { absolute: 1e-15 * size ** 2 }, name);

    const factorized = new Float64Array(pairs.length);
    averages.sums.factorized(fields, 100, factorized);
    const products = pairs.map(([i, k]) => slopesOf(fields, i, k).J * (variance + 100));
    near(t, [...factorized], products, { relative: 1e-13 }, name);

    const A = new Float64Array(students * size);
    averages.sums.meanStep(fields, c, 0.7, A);
    const rows = tabulate(students, (i) => {
      const h = c.reduce((sum, weight, b) => sum + weight * slopesOf(fields, i, b).H, 0);
      return tabulate(size, (a) => -0.7 * c[i] * (c[a] * slopesOf(fields, i, a).J + (a === i ? h : 0)));
    });
    near(t, [...A], rows.flat(), { absolute: 1e-14 }, name);
  }
});
