import t from "tap";
import { linspace, maxAbs } from "../../../lib/arrays.js";
import { near } from "../../../lib/testing.js";
import { averagesOf, resolveActivation } from "../index.js";
import { bruteForce } from "./testing.js";

const pairOf = (f, g = f) => averagesOf(resolveActivation(f), resolveActivation(g)).mixed;

function moments(pair, p, q, c) {
  const out = { J: 0, H: 0 };
  pair.slopes(p, q, c, out);
  return { covariance: pair.covariance(p, q, c), ...out, curvature: pair.curvature(p, q, c) };
}

t.test("erf and ReLU typed as formulas match the closed forms at every variance and correlation", async (t) => {
  const variances = [1e-8, 0.3, 1, 20, 1e4];
  for (const [formula, name] of [
    ["erf(x/sqrt(2))", "erf"],
    ["max(x, 0)", "relu"],
  ]) {
    const errors = { covariance: [], J: [], H: [], curvature: [] };
    for (const [p, q] of variances.flatMap((p) => variances.map((q) => [p, q]))) {
      for (const rho of [-1, -0.999, -0.3, 0.5, 0.6, 0.97, 1 - 1e-10, 1]) {
        const [got, want] = [formula, name].map((g) => moments(pairOf(g), p, q, rho * Math.sqrt(p * q)));
        if (Math.abs(rho) === 1) got.curvature = want.curvature = 0;
        for (const key of Object.keys(errors)) errors[key].push((got[key] - want[key]) / (1 + Math.abs(want[key])));
      }
    }
    near(t, [errors.covariance, errors.J].map(maxAbs), [0, 0], { absolute: 1e-12 }, name);
    near(t, [errors.H, errors.curvature].map(maxAbs), [0, 0], { absolute: 1e-9 }, name);
    near(t, pairOf(formula).covariance(1, 2, 1e-30), pairOf(name).covariance(1, 2, 1e-30), { relative: 1e-13 });
  }
});

t.test("a fast oscillation is not mistaken for a series that has converged", async (t) => {
  near(t, pairOf("sin(x)").covariance(400, 400, 399), Math.exp(-1) / 2, { absolute: 1e-11 });
  t.throws(() => pairOf("exp(x)").covariance(1e4, 1, 0), {
    name: "ComputationError",
    message: /squared norm of 10000/,
  });
});

t.test("kinks away from zero, breaks in g'' and different activations match plain quadrature", async (t) => {
  const cases = [
    ["clamp(x, -1, 1)", "clamp(x, 0, 2)", [-1, 1], [0, 2]],
    ["abs(x - 0.3) + tanh(x)", "abs(x - 0.3) + tanh(x)", [0.3], [0.3]],
    ["elu(x)", "relu", [0], [0]],
    ["gelu", "softplus", [], []],
  ];
  for (const [first, second, xs, ys] of cases) {
    const [f, g] = [first, second].map((text) => resolveActivation(text));
    const { mixed, studentMean, teacherMean } = averagesOf(f, g);
    for (const rho of [-0.99, 0.4, 0.8, 0.999]) {
      const [p, q, c] = [1.7, 0.8, rho * Math.sqrt(1.7 * 0.8)];
      const average = (F) => bruteForce(F, p, q, c, xs, ys);
      const got = moments(mixed, p, q, c);
      const J = average((x, y) => f.slope(x) * g.slope(y));
      // By Stein's lemma, ⟨x f' g⟩ = p H + c J.
      const H = (average((x, y) => x * f.slope(x) * g.value(y)) - c * J) / p;
      const I = got.covariance + studentMean(p) * teacherMean(q);
      near(t, [I, got.J, got.H], [average((x, y) => f.value(x) * g.value(y)), J, H], { absolute: 1e-11 }, first);
      const difference = (moments(mixed, p, q, c + 1e-6).J - moments(mixed, p, q, c - 1e-6).J) / 2e-6;
      near(t, got.curvature, difference, { relative: 1e-6, absolute: 1e-7 }, first);
    }
  }
});

t.test("averages within a tolerance use it and keep it", async (t) => {
  for (const name of ["tanh", "elu(x)", "x/(1 + abs(x))", "max(tanh(x), 0)"]) {
    const full = averagesOf(...[name, name].map((text) => resolveActivation(text)));
    const errors = [-0.9, 0.3, 0.99, 1].flatMap((rho) => {
      const [got, want] = [full.within(1e-4), full].map(({ mixed }) => moments(mixed, 2, 1.9, rho * Math.sqrt(3.8)));
      return ["covariance", "J", "H"].map((key) => got[key] - want[key]);
    });
    t.ok(maxAbs(errors) < 1e-4 && maxAbs(errors) > 1e-10, `${name}: ${maxAbs(errors)}`);
  }
});

t.test("the averages are smooth to their stated rounding, also across correlation 1", async (t) => {
  const roughness = (values) =>
    maxAbs(values.slice(3).map((v, i) => v - 3 * values[i + 2] + 3 * values[i + 1] - values[i])) / 8;
  for (const g of ["tanh", "gelu", "tanh(4x)"]) {
    const { students, rounding } = resolveActivation(g).averages;
    const lines = [(s) => [1 + s, 1, 0.9], (s) => [1, 1, 1 + s / 100]].map((at) =>
      linspace(-2e-5, 2e-5, 21).map((s) => moments(students, ...at(s))),
    );
    for (const line of lines) {
      for (const key of ["covariance", "J", "H"])
        near(t, roughness(line.map((point) => point[key])), 0, { absolute: 10 * rounding }, g);
    }
  }
});

t.test("about a vanishing unit the averages go on as the closed form does", async (t) => {
  for (const [p, c] of [
    [1e-14, 2e-7],
    [-1e-7, 1e-7],
  ]) {
    // For exp, I = exp((p + q)/2 + c).
    const { covariance, J } = moments(pairOf("exp(x)"), p, 1, c);
    near(
      t,
      [covariance, J],
      [Math.expm1(c), Math.exp(c)].map((part) => part * Math.exp((p + 1) / 2)),
      { absolute: 1e-11 },
    );
  }
});

t.test("zero variances and correlations past ±1 give finite numbers", async (t) => {
  for (const g of ["tanh", "max(x, 0)", "elu(x)", "clamp(x, -1, 1)", "max(x - 3, 0)"]) {
    for (const at of [
      [0, 0, 0],
      [0, 1, 0],
      [0.1, 0.1, 0.1],
      [1, 0, 1e-9],
      [-1e-12, 1, 0],
      [1, 1, 1.001],
      [1, 1, -3],
    ]) {
      t.ok(Object.values(moments(pairOf(g), ...at)).every(Number.isFinite), `${g} at ${at}`);
    }
  }
});
