import t from "tap";
import { fixedSetDynamics, fixedSetWork } from "../../theory/fixed-set/fixed-set.js";
import { doInThreads, threadsFor } from "./theory-threads.js";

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

t.test("large solutions get as many threads as fit in a gigabyte, or those that are asked for", async (t) => {
  const cost = { seconds: 1, bytes: 305e6 };
  t.same([threadsFor(8, cost, undefined, 16), threadsFor(8, cost, 3, 16)], [2, 3]);
});

t.test("workers take their share while this thread is busy", async (t) => {
  const { value: order } = fixedSetWork({ K: 2, eta: 1, alpha: 2, time: 1, points: 3, accuracy: 0.2 }, {}).next();
  // A gap in the places that this thread takes is one that a worker has taken.
  const solveHere = (take) => {
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (let mine = 0; mine < 100; mine++, Atomics.wait(pause, 0, 0, 200)) if (take() > mine) return [];
    throw new Error("no worker has begun");
  };
  function* work() {
    return yield { ...order, cost: { seconds: 9, bytes: 1 }, solveHere };
  }
  await t.resolves(doInThreads(work(), { threads: 2 }));
});

t.test("threads do not change the fixed-set theory's result", async (t) => {
  const input = { K: 2, eta: 1, alpha: 2, time: 1, points: 3, accuracy: 0.2 };
  t.strictSame(await doInThreads(mostlyInWorkers(fixedSetWork(input, {})), { threads: 2 }), fixedSetDynamics(input));
});
