import t from "tap";
import { dot, maxAbs, sum, tabulate } from "../../../lib/arrays.js";
import { gaussLegendre, normalPanels } from "../../../lib/quadrature.js";
import { createRandom } from "../../../lib/random.js";
import { near } from "../../../lib/testing.js";
import { gaussianAverages } from "../../model/gaussian-averages.js";
import { shapeOf } from "../fitted.js";
import { averagesOf, resolveActivation } from "../index.js";
import { numericFourPoint } from "./four-point.js";
import { bruteForce } from "./testing.js";

function fieldsOf(students, teachers) {
  const [vectors, K] = [[...students, ...teachers], students.length];
  const table = (entry) => Float64Array.from(vectors.flatMap((_, a) => vectors.map((_, b) => entry(a, b))));
  return {
    ...{ size: vectors.length, students: K, means: new Float64Array(vectors.length) },
    sigma: table((a, b) => dot(vectors[a], vectors[b])),
    weights: table((a, b) => (a < K === b < K ? 1 : -1)),
    pairs: tabulate(K, (i) => tabulate(K - i, (k) => [i, i + k])).flat(),
  };
}

/** States from every stage of learning, and degenerate ones. */
function statesOf(K) {
  const { normal } = createRandom(K);
  const teachers = tabulate(K, (n) => tabulate(2 * K, (j) => Number(j === n)));
  const around = (centre, spread) =>
    fieldsOf(
      teachers.map((_, i) => tabulate(2 * K, (j) => centre(i, j) + (spread(j) * normal()) / Math.sqrt(2 * K))),
      teachers,
    );
  return {
    random: around(
      () => 0,
      () => 1.2,
    ),
    zero: around(
      (i, j) => (i ? teachers[0][j] : 0),
      () => 0,
    ),
    plateau: around(
      (_, j) => (j < K ? 0.9 / K : 0),
      () => 0.03,
    ),
    "in the teacher's span": around(
      () => 0,
      (j) => (j < K ? 1.3 : 0),
    ),
    antiparallel: around(
      (i, j) => (-1) ** i * teachers[0][j],
      () => 0.1,
    ),
    ...Object.fromEntries(
      [0.03, 1e-4].map((gap) => [
        `${gap} from the teacher`,
        around(
          (i, j) => teachers[i][j],
          () => gap,
        ),
      ]),
    ),
  };
}

function evaluate(fourPoint, fields) {
  const out = new Float64Array(fields.pairs.length);
  fourPoint(fields, out);
  return [...out];
}

const averages = (f, g = f) => averagesOf(resolveActivation(f), resolveActivation(g));
const numeric = (f, g = f) => numericFourPoint(...[f, g].map((text) => shapeOf(resolveActivation(text).value)));

/** Each term agrees to `accuracy` times the largest of its state, however small that is. */
function agree(t, fourPoint, exact, K, accuracy, { zero, ...states } = statesOf(K)) {
  t.ok(evaluate(fourPoint, zero).every(Number.isFinite));
  for (const [name, fields] of Object.entries(states)) {
    const want = evaluate(exact, fields);
    near(t, evaluate(fourPoint, fields), want, { absolute: accuracy * maxAbs(want) + 1e-14 }, name);
  }
}

t.test("the quadrature matches the closed form of erf to 1e-7", async (t) => {
  agree(t, numeric("erf(x/sqrt(2))"), averages("erf").fourPoint, 4, 1e-7);
});

t.test("the tail is kept where students err in opposite ways, so that the first terms cancel", async (t) => {
  const teachers = tabulate(4, (n) => tabulate(4, (j) => Number(j === n)));
  const students = teachers.map((teacher) => teacher.map((part) => part + 0.01 * (0.25 - part)));
  const fields = fieldsOf(students, teachers);
  const want = evaluate(averages("erf").fourPoint, fields);
  near(t, evaluate(numeric("erf(x/sqrt(2))"), { ...fields, tolerance: 6e-7 }), want, { absolute: 1e-7 * maxAbs(want) });
});

t.test("a long series, of which few terms are summed, matches the closed form of a steep erf", async (t) => {
  const steep = (fields, out) => averages("erf").fourPoint({ ...fields, sigma: fields.sigma.map((c) => 9 * c) }, out);
  agree(t, numeric("erf(3x/sqrt(2))/sqrt(3)"), steep, 2, 4e-6);
});

t.test("the quadrature matches the closed form of ReLU to 1e-4", async (t) => {
  agree(t, numeric("max(x, 0)"), averages("relu").fourPoint, 4, 1e-4);
});

t.test("two straight lines have a closed form that matches ReLU's and the quadrature", async (t) => {
  agree(t, averages("max(x, 0)").fourPoint, averages("relu").fourPoint, 3, 1e-12);
  for (const pair of [["max(x, 0.2x)"], ["abs(x)", "relu"], ["linear", "leaky-relu"]]) {
    agree(t, averages(...pair).fourPoint, numeric(...pair), 2, 1e-4);
  }
});

t.test("for |x|, whose squared slope is 1, a unit's own term is ⟨e²⟩ to rounding", async (t) => {
  const { students, studentMean, fourPoint } = averages("abs(x)");
  for (const [name, fields] of Object.entries(statesOf(3)).filter(([name]) => name !== "zero")) {
    const variance = (a) => fields.sigma[7 * a];
    const products = fields.sigma.map((c, ab) => {
      const [p, q] = [variance(Math.floor(ab / 6)), variance(ab % 6)];
      return students.covariance(p, q, c) + studentMean(p) * studentMean(q);
    });
    const own = evaluate(fourPoint, fields).filter((_, pair) => fields.pairs[pair][0] === fields.pairs[pair][1]);
    near(
      t,
      own,
      own.map(() => dot(fields.weights, products)),
      { absolute: 1e-12 },
      name,
    );
  }
});

t.test("the quadrature matches the closed form of sin", async (t) => {
  // cos x_i cos x_k sin z_a sin z_b is a sum of eight cosines, and ⟨cos z⟩ = exp(−var z/2).
  const signs = tabulate(8, (bits) => [1, ...[1, 2, 4].map((bit) => (bits & bit ? -1 : 1))]);
  const exact = ({ size, sigma, weights, pairs }, out) =>
    pairs.forEach(([i, k], pair) => {
      const terms = [...weights].flatMap((weight, ab) => {
        const four = [i, k, Math.floor(ab / size), ab % size];
        const variance = (s) => sum(four.flatMap((m, j) => four.map((n, l) => s[j] * s[l] * sigma[m * size + n])));
        return signs.map((s) => (-weight * s[2] * s[3] * Math.exp(-variance(s) / 2)) / 8);
      });
      out[pair] = sum(terms);
    });
  agree(t, numeric("sin(x)"), exact, 3, 1e-6);
});

t.test("the term of exp, which comes from far out, matches its closed form", async (t) => {
  // ⟨exp(z_1 + … + z_4)⟩ = exp(var(z_1 + … + z_4)/2).
  for (const variance of [1, 12]) {
    for (const rho of [0.1, 0.97]) {
      const sigma = tabulate(4, (a) => tabulate(4, (b) => variance * (a === b ? 1 : rho)));
      near(t, gaussianAverages("exp(x)").I4(sigma), Math.exp(sum(sigma.flat()) / 2), { relative: 1e-7 });
    }
  }
});

t.test("what is left out of many fields does not add up", async (t) => {
  const [quadrature, exact] = [numeric("erf(x/sqrt(2))"), averages("erf").fourPoint];
  const some = (fields) => ({ ...fields, pairs: fields.pairs.slice(0, 2) });
  const states = Object.entries(statesOf(20)).map(([name, fields]) => [name, some(fields)]);
  agree(t, quadrature, exact, 20, 1e-7, Object.fromEntries(states));
});

t.test("a tolerance is used and kept", async (t) => {
  for (const [formula, name] of [
    ["erf(x/sqrt(2))", "erf"],
    ["max(x, 0)", "relu"],
  ]) {
    const loose = (fields, out) => numeric(formula)({ ...fields, tolerance: 3e-3 }, out);
    agree(t, loose, averages(name).fourPoint, 3, 3e-3);
    const [got, want] = [loose, numeric(formula)].map((fourPoint) => evaluate(fourPoint, statesOf(3).plateau));
    t.ok(maxAbs(got.map((value, pair) => value - want[pair])) > 1e-6 * maxAbs(want));
  }
});

t.test("the term of an analytic activation has no steps along a path", async (t) => {
  const { plateau, "0.03 from the teacher": learnt } = statesOf(2);
  let differences = tabulate(60, (j) => {
    const sigma = plateau.sigma.map((entry, at) => entry + (0.3 + j / 600) * (learnt.sigma[at] - entry));
    return evaluate(averages("tanh").fourPoint, { ...plateau, sigma })[1];
  });
  const size = maxAbs(differences);
  // A step shows in the fourth differences at three times its height.
  for (let order = 0; order < 4; order++) differences = differences.slice(1).map((value, j) => value - differences[j]);
  t.ok(maxAbs(differences) < 3e-9 * size, `${maxAbs(differences) / size}`);
});

t.test("the term has no spike where a rule fades in, although ramps cancel by far more than e", async (t) => {
  const [own, other, T] = [1.025, 0.028, 1.053];
  const both = (a, b) => [0, 1].map((i) => [b, b].with(i, a));
  const fields = fieldsOf(both(own, other), both(T, 0));
  const at = (j) => {
    const sigma = fields.sigma.map((entry) => entry * (1 + 0.01 * j));
    return evaluate(averages("x/(1 + abs(x))").fourPoint, { ...fields, sigma })[0];
  };
  near(t, at(0), (4 * (at(-1) + at(1)) - at(-2) - at(2)) / 6, { relative: 1e-5 });
});

t.test("with a linear student the term is ⟨e²⟩, which the pair averages give", async (t) => {
  for (const teacher of ["elu(x)", "clamp(x, -0.5, 1)", "max(x - 0.2, 0)^2", "gelu", "elu(1.8x)"]) {
    const { students, mixed, teachers, teacherMean } = averages("linear", teacher);
    const exact = ({ size, students: K, sigma, weights }, out) => {
      const products = [...sigma].map((c, ab) => {
        const [a, b] = [Math.floor(ab / size), ab % size].sort();
        const pair = b < K ? students : a < K ? mixed : teachers;
        return pair.covariance(sigma[a * size + a], sigma[b * size + b], c) + (a < K ? 0 : teacherMean(1) ** 2);
      });
      out.fill(dot(weights, products));
    };
    const teachersOnly = [
      [1, 0, 0, 0],
      [0.9, Math.sqrt(0.19), 0, 0],
    ];
    const correlated = fieldsOf(
      [
        [0.3, 0.2, 1, 0],
        [0.1, -0.3, 0.2, 0.7],
      ],
      teachersOnly,
    );
    agree(t, numeric("linear", teacher), exact, 2, 2e-5, { ...statesOf(2), correlated });
  }
});

t.test("one unit close to its teacher matches plain quadrature", async (t) => {
  const breaks = {
    tanh: [],
    "elu(x)": [0],
    "x/(1 + abs(x))": [0],
    "clamp(x, -1, 1)": [-1, 1],
    "abs(x - 0.3) + tanh(x)": [0.3],
  };
  for (const [text, at] of Object.entries(breaks)) {
    const { value, slope } = resolveActivation(text);
    for (const gap of [0.3, 0.02]) {
      const fields = fieldsOf([[1 - gap / 2, gap]], [[1, 0]]);
      const [p, c, , q] = fields.sigma;
      const want = bruteForce((x, y) => (slope(x) * (value(y) - value(x))) ** 2, p, q, c, at, at);
      near(t, evaluate(averages(text).fourPoint, fields), [want], { relative: 1e-4 }, text);
    }
  }
});

t.test("a unit that learns only from far out matches plain quadrature", async (t) => {
  const { value, slope } = resolveActivation("max(x, 1.5)");
  const fields = fieldsOf([[0.2, 0.25]], [[1, 0]]);
  const [p, c, , q] = fields.sigma;
  const want = bruteForce((x, y) => (slope(x) * (value(y) - value(x))) ** 2, p, q, c, [1.5], [1.5]);
  near(t, evaluate(averages("max(x, 1.5)").fourPoint, fields), [want], { relative: 1e-4 });
});

t.test("the term falls as the squared distance from a teacher whose bias lies far from the break", async (t) => {
  const teachers = tabulate(2, (n) => tabulate(4, (j) => Number(j === n)));
  const [far, close] = [1e-4, 2e-5].map((gap) => {
    const students = teachers.map((teacher, i) =>
      teacher.map((part, j) => part + gap * Math.sin(1 + 3 * i + 7 * j * j)),
    );
    const fields = { ...fieldsOf(students, teachers), means: Float64Array.of(0.4, 6, 0.4, 6) };
    return evaluate(averages("elu(x)").fourPoint, fields).map((term) => term / gap ** 2);
  });
  // Its terms cancel, and leave a rounding of 2e-13.
  near(t, close, far, { relative: 2e-3, absolute: 2e-13 / 2e-5 ** 2 });
});

t.test("shifted kinks match plain quadrature where the students lie in the teacher's plane", async (t) => {
  const { value, slope } = resolveActivation("clamp(x, -0.5, 1)");
  const vectors = [
    [0.9, 0.5],
    [-0.2, 1.2],
    [1, 0],
    [0, 1],
  ];
  const average = (cuts, width, f) => {
    const { nodes, weights } = normalPanels(gaussLegendre(4), 7, width, cuts);
    return dot(weights, nodes.map(f));
  };
  const want = average([-0.5, 1], 0.02, (u) =>
    average(
      vectors.flatMap(([a, b]) => [-0.5, 1].map((at) => (at - a * u) / b)),
      0.5,
      (v) => {
        const [x1, x2, y1, y2] = vectors.map(([a, b]) => a * u + b * v);
        return slope(x1) * slope(x2) * (value(y1) + value(y2) - value(x1) - value(x2)) ** 2;
      },
    ),
  );
  const got = evaluate(averages("clamp(x, -0.5, 1)").fourPoint, fieldsOf(vectors.slice(0, 2), vectors.slice(2)));
  near(t, got[1], want, { relative: 1e-5 });
});

t.test("an error in Σ is not magnified by a vanishing unit or by two parallel ones", async (t) => {
  const teachers = [
    [1, 0, 0],
    [0, 1, 0],
  ];
  for (const students of [
    [
      [1e-6, 5e-7, 0],
      [1, 0, 0],
      [0, 1, 0],
    ],
    [
      [0.5, 0.1, 0.3],
      [0.5, 0.1 + 1e-6, 0.3],
      [0, 1, 0],
    ],
  ]) {
    for (const [a, b] of [
      [0, 0],
      [0, 1],
      [0, 3],
      [1, 4],
    ]) {
      const fields = fieldsOf(students, teachers);
      fields.sigma[5 * a + b] = fields.sigma[5 * b + a] -= 1e-7;
      const [got, want] = [numeric("erf(x/sqrt(2))"), averages("erf").fourPoint].map((route) =>
        evaluate(route, fields),
      );
      near(t, got, want, { absolute: 1e-6 });
    }
  }
});

t.test("a norm at which the accuracy cannot be held is refused", async (t) => {
  const fields = fieldsOf([[30, 0]], [[1, 0]]);
  t.throws(() => evaluate(averages("tanh").fourPoint, fields), {
    name: "ComputationError",
    message: /cannot be held to 1e-4/,
  });
});

t.test("too many kinks are refused as such, and not as a lack of memory", async (t) => {
  const kinks = tabulate(44, (j) => `${j % 2 ? "-" : "+"} abs(x - (${(j - 22) / 16}))/10`);
  const fields = fieldsOf(
    [
      [1, 0],
      [0, 1],
    ],
    [[1, 0]],
  );
  t.throws(() => evaluate(averages(`x ${kinks.join(" ")}`).fourPoint, fields), {
    name: "InputError",
    message: /^activation: 44 kinks .* limit of 128 MB/,
  });
});
