import { dynamics, equilibrium, plateau } from "../../entry/index.js";
import { type ActivationInput, resolveActivation } from "../../theory/activations/index.js";
import { fastest, type Suite } from "../timing.js";

const ACTIVATIONS = ["tanh", "gelu", "max(x, 0.2x)", "clamp(x, -1, 1)"];
const CURVE = { eta: 0.4, N: 1000, time: 500 };
const JOBS: Record<string, (activation: ActivationInput) => unknown> = {
  "plateau, K = 5, small η": (activation) => plateau({ activation, K: 5 }),
  "plateau, K = 5, η = 0.1": (activation) => plateau({ activation, K: 5, eta: 0.1 }),
  "equilibrium, K = 5, 200 α": (activation) => equilibrium({ activation, K: 5, points: 200, symmetry: "site" }),
  "curve, K = 4, small η": (activation) => dynamics({ activation, ...CURVE, K: 4, order: "small-eta" }),
  "curve, K = 2, η² term": (activation) => dynamics({ activation, ...CURVE, K: 2 }),
};

/** Every call is given a new function, so that the fit and all other set-up are timed too. */
const suite: Suite = async () => {
  const rows = [];
  for (const [job, work] of Object.entries(JOBS)) {
    const row: Record<string, string | number> = { job };
    for (const name of ACTIVATIONS) {
      const { value } = resolveActivation(name);
      row[`${name} (ms)`] = 1000 * (await fastest(() => work((x) => value(x)), 0.2));
    }
    rows.push(row);
  }
  return rows;
};

export default suite;
