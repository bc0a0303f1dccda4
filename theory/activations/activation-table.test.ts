import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { activationTable } from "./activation-table.js";
import { resolveActivation } from "./index.js";

function lookUp(activation, x, part) {
  const [table, cell] = [activationTable(activation), Math.floor(8 * x)];
  let total = 0;
  for (let j = 7; j >= 0; j--) total = total * (8 * x - cell) + table[16 * (cell + 128) + 2 * j + part];
  return total;
}

t.test("the table holds the built-in activations to rounding", async (t) => {
  const points = [0, ...linspace(-15.99, 15.99, 3000)];
  for (const g of ["erf", "shifted-erf", "relu", "linear"].map((name) => resolveActivation(name))) {
    near(
      t,
      points.map((x) => lookUp(g, x, 0)),
      points.map(g.value),
      { absolute: 5e-14 },
    );
    near(
      t,
      points.map((x) => lookUp(g, x, 1)),
      points.map(g.slope),
      { absolute: 5e-14 },
    );
  }
});

t.test("a cell with a kink inside is left to the activation itself", async (t) => {
  for (const kink of [0.3, 0.2501]) {
    const g = resolveActivation(`max(x, ${kink})`);
    t.same(
      [0.2, 0.31, 0.4].map((x) => Number.isNaN(lookUp(g, x, 0))),
      [false, true, false],
    );
  }
});

t.test("so is a cell with a feature that is narrower than the gaps between its nodes", async (t) => {
  for (const formula of ["x + max(0, 1 - 2000|x - 0.34|)", "x + exp(-1e8 (x - 0.34)^2)"]) {
    t.same(
      [0.2, 0.34, 0.4].map((x) => Number.isNaN(lookUp(resolveActivation(formula), x, 0))),
      [false, true, false],
    );
  }
});
