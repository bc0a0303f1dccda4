import t from "tap";
import { dynamics, equilibrium, plateau, replica } from "../../entry/index.js";
import { near } from "../../lib/testing.js";

const TYPED = { erf: "erf(x/sqrt(2))", relu: "max(x, 0)" };
const init = {
  Q: [
    [0.48167, -0.018962],
    [-0.018962, 0.408387],
  ],
  R: [
    [-0.093135, 0.081792],
    [-0.009832, 0.011699],
  ],
};

function agree(t, compute, tolerance) {
  for (const [name, formula] of Object.entries(TYPED)) near(t, compute(formula), compute(name), tolerance, name);
}

t.test("typed erf and ReLU give the built-in plateaus, with and without the η² term", async (t) => {
  for (const setting of [{ K: 5 }, { K: 1e4 }, { K: 3, eta: 0.3 }, { K: 50, eta: 0.02 }]) {
    const numbers = (activation) =>
      ["R", "Q", "C", "epsilon", "escapeRate"].map((key) => plateau({ activation, ...setting })[key]);
    agree(t, numbers, { relative: 1e-6 });
  }
});

t.test("typed erf and ReLU give the built-in learning curves with the η² term", async (t) => {
  const errors = (activation) =>
    dynamics({ activation, K: 2, eta: 0.8, init, times: [10, 60, 150] }).points.map(({ epsilon }) => epsilon);
  agree(t, errors, { relative: 1e-6, absolute: 1e-11 });
});

t.test("typed erf and ReLU give the built-in transitions", async (t) => {
  const critical = (activation) =>
    [
      equilibrium({ activation, K: 5, alpha: 17, symmetry: "site" }),
      replica({ activation, beta: 1, alpha: 80 }),
    ].flatMap(({ transition }) => [transition.alphaS, transition.alphaC, transition.alphaD ?? 0]);
  agree(t, critical, { relative: 1e-8 });
});

t.test("a function follows the curve that the closed-form averages of sin give", async (t) => {
  const { points } = dynamics({ activation: Math.sin, K: 2, eta: 1, order: "small-eta", init, times: [5, 20, 45] });
  const want = [0.0535820641413, 0.00666314801555, 1.9471507956e-7];
  near(
    t,
    points.map(({ epsilon }) => epsilon),
    want,
    { relative: 1e-6, absolute: 1e-11 },
  );
});

t.test("a student converges on its teacher under the η² term", async (t) => {
  for (const activation of ["tanh", "leaky-relu", "clamp(x, -1, 1)"]) {
    const { points } = dynamics({ activation, K: 1, eta: 0.5, init: { Q: [[0.5]], R: [[0.1]] }, times: [600] });
    t.ok(points[0].epsilon < 1e-12, activation);
  }
});
