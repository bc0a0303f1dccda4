import fc from "fast-check";
import t from "tap";
import { matrix, sum } from "./arrays.js";
import { eigenvalues } from "./eigenvalues.js";
import { negativeDirections } from "./inertia.js";

t.test("the count is that of the summed matrix's negative eigenvalues", async (t) => {
  const entry = fc.integer({ min: -1000, max: 1000 }).map(Math.sin);
  const squares = fc.array(fc.tuple(entry, fc.array(entry, { minLength: 4, maxLength: 4 })), { minLength: 5 });
  const property = fc.property(squares, (terms) => {
    const values = eigenvalues(matrix(4, 4, (i, j) => sum(terms.map(([weight, row]) => weight * row[i] * row[j]))));
    fc.pre(values.every(({ real }) => Math.abs(real) > 1e-9));
    return negativeDirections(structuredClone(terms)) === values.filter(({ real }) => real < 0).length;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test("a soft direction keeps its sign beside a stiff one", async (t) => {
  const count = (soft) =>
    negativeDirections([
      [1e20, [1, 1]],
      [1e-10, [1, 0]],
      [soft, [0, 1]],
    ]);
  t.same([count(-0.9e-10), count(-1.1e-10)], [0, 1]);
});
