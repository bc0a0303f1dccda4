import t from "tap";
import { InputError } from "../../lib/errors.js";
import { inputAt } from "../../theory/experiment/grid.js";
import { makePlan } from "./plan.js";

const axesOf = (input, command = "dynamics") =>
  Object.fromEntries(makePlan(command, input).plan.axes.map(({ key, values }) => [key, values]));
const init = { R: 0.1, S: 0, Q: 1, C: 0 };

t.test("numbers, names, switches and nested keys are swept", async (t) => {
  t.strictSame(axesOf({ K: "2:4", eta: "0.1,0.2", seed: "0:1" }), { K: [2, 3, 4], eta: [0.1, 0.2], seed: [0, 1] });
  t.strictSame(axesOf({ activation: "erf, max(x, 0.1x)", Scaling: "Unit,SQRT", spherical: "true,no" }), {
    activation: ["erf", "max(x, 0.1x)"],
    scaling: ["unit", "sqrt"],
    spherical: [true, false],
  });
  t.strictSame(axesOf({ init: { ...init, R: "0.01:1:x10" }, T: { offDiagonal: [0, 0.3] } }), {
    "T.offDiagonal": [0, 0.3],
    "init.R": [0.01, 0.1, 1],
  });
  t.strictSame(axesOf({ K: ["2:4", [8, 9], 20] }), { K: [2, 3, 4, 8, 9, 20] });
  t.strictSame(axesOf({ beta: "0+,1,inf" }, "replica"), { beta: ["0+", 1, Number.POSITIVE_INFINITY] });
});

t.test("a key whose value is a list stays whole, and a list of such values sweeps it", async (t) => {
  const unit = JSON.parse("[[1, 0], [0, 1]]");
  const whole = {
    times: "1,10,100",
    a: [1, 2],
    T: unit,
    init: { Q: unit, R: unit, v: [1, 2] },
    activation: "max(x,0)",
  };
  t.strictSame(axesOf({ ...whole, eta: [1, 2] }), { eta: [1, 2] });
  t.strictSame(axesOf({ K: "2:3", alpha: "1:8" }, "equilibrium"), { K: [2, 3] });
  const starts = [init, { ...init, R: -0.1 }];
  t.strictSame(axesOf({ a: unit, T: [unit], init: starts }), { T: [unit], a: unit, init: starts });
});

t.test("the last key varies fastest, and the fixed keys are at every point", async (t) => {
  const { plan } = makePlan("dynamics", { K: [2, 3], init: { ...init, S: [0, 0.01, 0.02] }, eta: 1 });
  t.same(inputAt(plan, 1), { K: 2, eta: 1, init: { ...init, S: 0.01 } });
  t.same(inputAt(plan, 3), { K: 3, eta: 1, init });
});

t.test("the spelling of a sweep does not change its plan", async (t) => {
  const text = (input) => JSON.stringify(makePlan("plateau", input).plan);
  t.equal(text({ ETA: "0.5", scaling: "SQRT", k: "2:4" }), text({ K: [2, 3, 4], eta: 0.5, scaling: "sqrt", time: 9 }));
});

t.test("a list that the command does not use is not swept", async (t) => {
  const { plan, notes } = makePlan("plateau", { K: [2, 3], alpha: [1, 2] });
  t.same(plan.axes, [{ key: "K", values: [2, 3] }]);
  t.same(notes, ["alpha is not used, since on-line learning has no training set to store or to sample."]);
});

t.test("bad grids are refused by name", async (t) => {
  for (const [input, message] of [
    [{ K: 3 }, /nothing to sweep/],
    [{ K: [2, 2.5] }, /^K: must be a whole number/],
    [{ K: [2, "2"] }, /^K: lists 2 twice/],
    [{ K: [] }, /^K: is an empty list/],
    [{ K: "2:3", noise: "0,1" }, /^noise: the comma .* is ambiguous/],
    [{ K: "5:2" }, /^K: .* not a rising range/],
    [{ K: "1:1000", eta: "1:1000:1" }, /^K, eta: .* 1000000 points, and the limit is 100000/],
    [{ K: "2:3", activation: Math.tanh }, /^activation: .* formula/],
    [{ K: "2:3", etta: 1 }, /Did you mean eta/],
    [null, /mapping/],
  ]) {
    t.throws(() => makePlan("plateau", input), { name: InputError.name, message });
  }
  t.throws(() => makePlan("platau", { K: "2:3" }), { message: /^command: must be plateau or/ });
});
