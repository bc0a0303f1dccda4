import t from "tap";
import { tabulate } from "../../lib/arrays.js";
import { fixedSetWork } from "./fixed-set.js";

const INPUT = { K: 2, eta: 1, alpha: 3, init: { R: 0.2, S: 0, Q: 1, C: 0 } };
const IDENTITY = [
  [1, 0],
  [0, 1],
];

/** The result and the planned seconds, if ln ε_g of each solution is off by ± `scatter`/√N, up to the time `until`. */
function planned(scatter, { until = 100, times = [100], ...options } = {}) {
  const work = fixedSetWork({ ...INPUT, times }, options);
  let [step, seconds, thinFrom] = [work.next(), 0, 0];
  while (!step.done) {
    const { batch, cost } = step.value;
    thinFrom = batch.resolutions[0].thinFrom;
    seconds += batch.count * cost.seconds;
    const outcomes = tabulate(batch.count, (index) => ({
      index,
      solutions: batch.resolutions.map(({ N, floats }) => {
        const epsilonAt = (time) => (time > until ? 1 : Math.exp(((-1) ** index * scatter) / Math.sqrt(N)));
        const states = [0, ...times].map((time) => ({
          time,
          epsilon: epsilonAt(time),
          Q: IDENTITY,
          R: IDENTITY,
          v: [1, 1],
        }));
        return { states, errorRatios: times.map(() => 1), lostAt: Number.POSITIVE_INFINITY, floats };
      }),
    }));
    step = work.next(outcomes);
  }
  return { resolved: step.value.points[0].resolved, seconds, thinFrom };
}

t.test("the work is what the aim needs, up to minutes, and little where that would not reach it", async (t) => {
  const [easy, hard, hopeless, impatient] = [planned(1), planned(18), planned(100), planned(18, { seconds: 5 })];
  t.same([easy.resolved, hard.resolved, hopeless.resolved, impatient.resolved], [true, true, false, false]);
  t.same(
    [easy.seconds < 3, hard.seconds > 30, hopeless.seconds <= 30, impatient.seconds <= 5],
    [true, true, true, true],
  );
});

t.test("the sample is thinned only after the last point that needs it", async (t) => {
  const [early, late] = [20, 100].map((until) => planned(8, { until, times: [20, 40, 100] }));
  t.same([early.resolved, early.thinFrom, late.resolved, late.thinFrom], [true, 40, true, Number.POSITIVE_INFINITY]);
});
