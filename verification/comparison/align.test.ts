import fc from "fast-check";
import t from "tap";
import { matrix, tabulate } from "../../lib/arrays.js";
import { relabel } from "../../theory/model/matching.js";
import { planSimulation } from "../runs/index.js";
import { aligner, squaredDistance } from "./align.js";

const order = (count) =>
  fc.shuffledSubarray(
    tabulate(count, (i) => i),
    { minLength: count },
  );
const unmoved = (count) => fc.constant(tabulate(count, (i) => i));

/** A curve on which the students have different norms, and end on the first teachers. */
function curve({ K, M }) {
  return [0, 1].map((share) => ({
    Q: matrix(K, K, (i, k) => (i === k ? 1 + i : 0)),
    R: matrix(K, M, (i, n) => (n === i % M ? share / (1 + 0.1 * i) : 0)),
    v: tabulate(K, () => 1),
  }));
}

const CASES = {
  "the students": [{ K: 4 }, order(4), unmoved(4)],
  "alike teachers": [{ K: 4 }, unmoved(4), order(4)],
  "the students of graded teachers": [{ K: 3, T: [1, 2, 3] }, order(3), unmoved(3)],
  "spare students": [{ K: 4, M: 3 }, order(4), unmoved(3)],
};

for (const [name, [keys, students, teachers]] of Object.entries(CASES)) {
  t.test(`any renaming and reversal of ${name} is undone, whatever the theory's labels`, async (t) => {
    const { model } = planSimulation({ ...keys, eta: 1, etaOutput: 1, time: 1 });
    const signs = fc.array(fc.constantFrom(1, -1), { minLength: model.K, maxLength: model.K });
    const labels = fc.record({ students, signs, teachers });
    const isUndone = (ours, theirs) => {
      const [theory, run] = [ours, theirs].map((names) => relabel(model, curve(model), names));
      return aligner(model, theory)(run).every((state, i) => squaredDistance(model, state, theory[i]) === 0);
    };
    t.equal(fc.check(fc.property(labels, labels, isUndone), { seed: 1 }).counterexample, null);
  });
}

t.test("students that end alike keep their own histories", async (t) => {
  const { model } = planSimulation({ K: 2, M: 1, eta: 1, time: 1 });
  const state = (...overlaps) => ({ Q: matrix(2, 2, () => 1), R: overlaps.map((overlap) => [overlap]), v: [1, 1] });
  const run = [state(0.5, 0), state(0.98, 0.99)];
  t.same(aligner(model, [state(0.5, 0), state(0.99, 0.98)])(run), run);
});
