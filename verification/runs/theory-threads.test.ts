import t from "tap";
import { fixedSetDynamics, fixedSetWork } from "../../theory/fixed-set/fixed-set.js";
import { doInThreads } from "./theory-threads.js";

/** The same work, whose batches claim to be long enough for threads, and of which this thread solves only one place. */
function* mostlyInWorkers(work) {
  let step = work.next();
  while (!step.done) {
    const order = step.value;
    const solveHere = (take) => {
      const places = [take()];
      return order.solveHere(() => places.pop() ?? order.batch.count);
    };
    step = work.next(yield { ...order, cost: { seconds: 9, bytes: 1 }, solveHere });
  }
  return step.value;
}

t.test("threads do not change the fixed-set theory's result", async (t) => {
  const input = { K: 2, eta: 1, alpha: 2, time: 1, points: 3, accuracy: 0.2 };
  t.strictSame(await doInThreads(mostlyInWorkers(fixedSetWork(input, {})), { threads: 2 }), fixedSetDynamics(input));
});
