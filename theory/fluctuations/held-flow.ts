// Outside erf, the η² term costs fifty times as much as the rest of the flow. But its ratio to J_ik ⟨e²⟩ changes
// slowly, so a path finds that ratio now and then, and holds it in between.
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { roughModel } from "../online/rough-model.js";
import type { Leg } from "./course.js";
import { leastError } from "./resolution.js";

export interface HeldFlow {
  system: OdeSystem;
  /** Makes the next evaluation exact, and the ratio that is held after it the one found there. */
  renew(): void;
}

/** About how many microseconds an evaluation takes, with the ratio held and with the η² term in full. */
export function flowCosts({ K, M, student, teacher, averages, hasBiases, spectrum }: Model): {
  held: number;
  full: number;
} {
  const n = K + M;
  const [pairs, quadruples] = [K * n, (K * (K + 1) * n * (n + 1)) / 4];
  const parts = (spectrum?.values.length ?? 1) * (0.1 + 0.002 * pairs * n);
  const isClosedForm = student === teacher && ["erf", "shifted-erf", "linear"].includes(student.name);
  if (isClosedForm && !hasBiases) {
    const full = parts + 0.01 * pairs + 0.002 * quadruples;
    return { held: full, full };
  }
  const isElementary = isClosedForm || (student === teacher && student.name === "relu" && !hasBiases);
  const held = parts + pairs * (isClosedForm ? 0.4 : isElementary ? 0.05 : 3);
  return { held, full: held + quadruples * (averages.isCostly ? 25 : isClosedForm ? 0.3 : isElementary ? 0.5 : 2.5) };
}

export function heldFlow(leg: Leg): HeldFlow {
  const { model } = leg;
  const { held, full } = flowCosts(model);
  if (held === full) return { system: leg.system, renew() {} };
  const rough = roughModel(model).averages;
  const pairs = (model.K * (model.K + 1)) / 2;
  const [ratios, exact] = [new Float64Array(pairs).fill(1), new Float64Array(pairs)];
  const least = leastError(model);
  let isDue = true;
  const system = leg.systemWith({
    ...rough,
    fourPoint(fields, out) {
      rough.fourPoint(fields, out);
      if (isDue) {
        model.averages.fourPoint(fields, exact);
        for (let pair = 0; pair < pairs; pair++)
          ratios[pair] = Math.abs(out[pair]) > least ? exact[pair] / out[pair] : 1;
        isDue = false;
      }
      for (let pair = 0; pair < pairs; pair++) out[pair] *= ratios[pair];
    },
  });
  return {
    system,
    renew() {
      isDue = true;
    },
  };
}
