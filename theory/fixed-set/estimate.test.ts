import t from "tap";
import { tabulate } from "../../lib/arrays.js";
import { fixedSetWork } from "./fixed-set.js";

const INPUT = { K: 2, eta: 1, alpha: 3, init: { R: 0.2, S: 0, Q: 1, C: 0 }, times: [100] };
const IDENTITY = [
  [1, 0],
  [0, 1],
];

/** The result and the planned seconds, if ln ε_g of each solution is off by ± `scatter`/√N. */
function planned(scatter, options = {}) {
  const work = fixedSetWork(INPUT, options);
  let [step, seconds] = [work.next(), 0];
  while (!step.done) {
    const { batch, cost } = step.value;
    seconds += batch.count * cost.seconds;
    const outcomes = tabulate(batch.count, (index) => ({
      index,
      solutions: batch.resolutions.map(({ N }) => {
        const epsilon = Math.exp(((-1) ** index * scatter) / Math.sqrt(N));
        const states = [0, 100].map((time) => ({ time, epsilon, Q: IDENTITY, R: IDENTITY, v: [1, 1] }));
        return { states, errorRatios: [1], lostAt: Number.POSITIVE_INFINITY, floats: true };
      }),
    }));
    step = work.next(outcomes);
  }
  return { resolved: step.value.points[0].resolved, seconds };
}

t.test("the work is what the aim needs, up to minutes, and little where that would not reach it", async (t) => {
  const [easy, hard, hopeless, impatient] = [planned(1), planned(18), planned(100), planned(18, { seconds: 2 })];
  t.same([easy.resolved, hard.resolved, hopeless.resolved, impatient.resolved], [true, true, false, false]);
  t.same(
    [easy.seconds < 3, hard.seconds > 30, hopeless.seconds <= 30, impatient.seconds <= 2],
    [true, true, true, true],
  );
});
