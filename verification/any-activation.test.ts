import t from "tap";
import { dynamics } from "../entry/index.js";
import { simulate } from "./runs/index.js";

const init = {
  Q: [
    [0.5, 0.05],
    [0.05, 0.3],
  ],
  R: [
    [0.3, 0.05],
    [0, 0.2],
  ],
};
const RUNS = 16;

for (const model of [
  { activation: "tanh", eta: 1 },
  { activation: "gelu", eta: 0.8 },
  { activation: "swish", teacherActivation: "clamp(x, -1, 1)", eta: 0.8 },
]) {
  t.test(
    `${Object.values(model).join(", ")}: SGD follows the ODEs with the η² term, and not those without`,
    async (t) => {
      const experiment = { ...model, K: 2, init, times: [1, 3, 6] };
      const { points } = await simulate({ ...experiment, N: 10_000, runs: RUNS, seed: 1 }, { threads: 1 });
      const deviations = (order) =>
        dynamics({ ...experiment, order }).points.map(
          ({ epsilon }, i) => (Math.abs(epsilon - points[i].epsilon) * Math.sqrt(RUNS)) / points[i].epsilonStd,
        );
      t.ok(Math.max(...deviations("full")) < 4, "within four standard errors");
      t.ok(Math.min(...deviations("small-eta")) > 20);
    },
  );
}
