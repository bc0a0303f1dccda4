import t from "tap";
import { createRandom } from "../../lib/random.js";
import { near } from "../../lib/testing.js";
import { parseExperiment } from "../experiment/schema.js";
import { plateau } from "../online/plateau.js";
import { courseOf } from "./course.js";
import { stretchOf } from "./gaussian.js";
import { heldFlow } from "./held-flow.js";
import { walkerOf } from "./path.js";
import { checkedStages } from "./predict.js";
import { stridesOf } from "./stride.js";

const [setting, N] = [{ K: 2, eta: 1.5 }, 1e5];

function courseWith(activation, init = { R: 0, S: 0, Q: 0.5, C: 0 }) {
  const experiment = parseExperiment({ ...setting, N, activation, init, time: 230 });
  return courseOf(experiment, checkedStages(experiment), N);
}

/** ln ε_g after each stride of one seeded path. */
function pathOf(activation) {
  const { handover: law } = stretchOf(courseWith("erf"), N, [], { isRough: true });
  const strides = stridesOf(courseWith("erf"), law, plateau(setting).escapeRate, 4);
  const options = { N, law, strides, times: strides.times, random: createRandom(1), isLast: true };
  const logs = [];
  const observe = (_time, _y, epsilon) => logs.push(Math.log(epsilon));
  walkerOf(courseWith(activation).legs[0], options).walk(law.mean.slice(), strides.times[0], observe, createRandom(2));
  return logs;
}

t.test("a path that holds its η² term follows one that has it in full, through the escape and the decay", async (t) => {
  const [held, full] = ["erf(x/sqrt(2))", "erf"].map(pathOf);
  t.ok(full.at(-1) < full[0] - 8);
  near(t, held.slice(0, 15), full.slice(0, 15), { absolute: 0.05 / Math.sqrt(N) });
  near(t, held, full, { absolute: 0.005 });
});

t.test(
  "a held η² term stays right where ⟨g'_i g'_k⟩ passes through 0, as it does for an even activation",
  async (t) => {
    const [before, after] = [-1e-4, 0.01].map((C) => courseWith("abs(x)", { R: 0.4, S: 0.2, Q: 0.5, C }));
    const held = heldFlow(before.legs[0], { N });
    held.renew(before.start, 0);
    const [found, full] = [held, after.legs[0]].map(({ system }) => {
      const rate = new Float64Array(after.size);
      system.flow(after.start, rate, 0);
      return [...rate];
    });
    near(t, found, full, { absolute: 0.02 });
  },
);
