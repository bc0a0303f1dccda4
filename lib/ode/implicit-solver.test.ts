import t from "tap";
import { dot, matrix, tabulate } from "../arrays.js";
import { near } from "../testing.js";
import { ImplicitSolver, solverVectors } from "./implicit-solver.js";
import { Workspace } from "./workspace.js";

t.test("both solutions satisfy their equations, by the inverse and by GMRES", async (t) => {
  for (const size of [1, 7, 9, 53]) {
    // With c = 1, the diagonal of 1 − cJ vanishes unless it is alone, so the inverse must exchange rows.
    const A = matrix(size, size, (i, j) => (j === (i + 1) % size ? 3 : i === j ? 0 : Math.sin(i * i + j) / size));
    const system = {
      size,
      flow: (y, out) => out.set(A.map((row, i) => y[i] - dot(row, y))),
      measure: (_y, scale) => scale.fill(1),
    };
    const solver = new ImplicitSolver(system, new Workspace(size, solverVectors(size)), { work: 0 });
    const b = tabulate(size, Math.cos);
    solver.refresh(new Float64Array(size), 0);
    solver.residual.values.set(b);
    t.ok(solver.solve(1, 1e-11));
    const times = (x) => A.map((row) => dot(row, x));
    near(t, times(solver.once.values), b, { absolute: 1e-9 });
    near(t, times(times(solver.twice.values)), b, { absolute: 1e-9 });
  }
});
