import t from "tap";
import { linspace } from "./arrays.js";
import { follow, locate, segmentsOf } from "./continuation.js";
import { near } from "./testing.js";

const options = { rounding: 1e-14, floor: 1e-9 };
const ends = (segments) => segments.map(({ points }) => points.at(-1).x);

function segmentsFor(lambda, isStable, grid = linspace(0, 4, 12)) {
  const problem = { solve: (x) => ({ x, lambda: lambda(x) }), isStable };
  return [segmentsOf(problem, follow(problem, problem.solve(0), grid, options), options), problem];
}

t.test("a curve is cut at its folds and where its stability changes", async (t) => {
  // λ' = −(x − 1)(x − 2).
  const lambda = (x) => 9 - 2 * x + 1.5 * x ** 2 - x ** 3 / 3;
  const [segments, problem] = segmentsFor(lambda, ({ x }) => x < Math.PI);
  near(t, ends(segments), [1, 2, Math.PI, 4], { absolute: 1e-6 });
  t.same(
    segments.map(({ falls, stable }) => [falls, stable]),
    [
      [true, true],
      [false, false],
      [true, true],
      [true, false],
    ],
  );
  near(t, locate(problem, segments[1], lambda(1.3)).x, 1.3, { absolute: 1e-13 });
});

t.test("two folds within one cell are found", async (t) => {
  const [segments] = segmentsFor((x) => 9 + 0.03 ** 2 * (x - 2.1) - (x - 2.1) ** 3 / 3);
  near(t, ends(segments), [2.07, 2.13, 4], { absolute: 1e-6 });
});

t.test("a point without a verdict takes its neighbours', and an event beside λ = 0 is found", async (t) => {
  const [segments] = segmentsFor(
    (x) => 3.9 - x,
    ({ x }) => (x < 1 ? undefined : x > 3.8),
  );
  t.same(
    segments.map(({ stable }) => stable),
    [false, true],
  );
  near(t, ends(segments)[0], 3.8, { absolute: 1e-10 });
});

t.test("steps shorten where the solver needs it, and stop where the curve turns back", async (t) => {
  const solve = (x, _a, b) => (x - b.x < 0.1 && x < 1.5 ? { x, lambda: 1 } : undefined);
  const reached = follow({ solve }, { x: 0, lambda: 1 }, [1, 2], options).map(({ x }) => x);
  t.ok(reached.includes(1));
  near(t, reached.at(-1), 1.5, { absolute: 1e-8 });
});
