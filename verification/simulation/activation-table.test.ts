import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { resolveActivation } from "../../theory/activations/index.js";
import { activationTable } from "./activation-table.js";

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
    const g = { value: (x) => Math.max(x, kink), slope: (x) => Number(x >= kink) };
    t.same(
      [0.2, 0.31, 0.4].map((x) => Number.isNaN(lookUp(g, x, 0))),
      [false, true, false],
    );
  }
});
