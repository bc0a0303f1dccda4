import { lastOf } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { pointAt } from "../../verification/runs/plateau.js";
import { antiFixedPoint } from "./outlook.js";
import { modelOf, RATES, whole } from "./settings.js";
import { type AtAlpha, onlineState, type Quantity, type Study, strayRuns, valuesIn } from "./study.js";
import { brief } from "./verdict.js";

// Every sentence here is made from the runs at hand, so that it holds for any seed and size.

/** A quantity of our runs at one α, and the report's value of it. */
export interface Difference {
  study: Study;
  at: AtAlpha;
  quantity: Quantity;
  report: number;
}

/** Smaller errors are rounding. */
const ROUNDING = 1e-16;

function rangeOf(values: readonly number[]): string {
  return `Our runs range from ${brief(Math.min(...values), 2)} to ${brief(Math.max(...values), 2)}.`;
}

/** An error near zero falls exponentially, so it measures the length of the run more than the state. */
export function exponentialFall({ study, at, quantity, report }: Difference): string {
  const { time, N } = study.setting;
  const values = valuesIn(at.final, quantity);
  const decades = mean(
    at.runs.map(({ points, final }) => {
      const [before, after] = [pointAt(points, time / 2), final].map(({ epsilon }) => Math.max(epsilon, ROUNDING));
      return Math.log10(before / after);
    }),
  );
  if (!(decades > 0)) return `${rangeOf(values)} They have stopped falling.`;
  const steps = (count: number): string => whole(Number(((count * time * N) / 2 / decades).toPrecision(2)));
  const shift = steps(Math.abs(Math.log10(mean(values) / report)));
  return `${rangeOf(values)} In their second half ε_g falls tenfold every ${steps(1)} steps, so the difference is worth ${shift} of the ${whole(time * N)}. The report does not state both η and the steps of this figure.`;
}

/** The state at the end of a run that has not converged to the teacher. */
export function unsettledEnd({ study, at, quantity }: Difference): string {
  const settled = at.runs.filter(({ converged }) => converged).length;
  const examples = whole(at.alpha * study.setting.K * study.setting.N);
  return `${rangeOf(valuesIn(at.final, quantity))} ${settled} of the ${at.runs.length} are seen to have converged. The state depends on the ${examples} examples drawn, on η and on when the run stops; the report does not give enough to tell which of these makes the difference.`;
}

/** The anti-specialized state depends on η, and not every run reaches it. */
export function antiSpecializedEnd({ study, at, quantity }: Difference): string {
  const { setting } = study;
  const [low, high] = RATES.map((rate) => antiFixedPoint(setting.K, modelOf({ ...setting, rate }).eta));
  const fixed = `The on-line fixed point has R = ${brief(low.R)}, S = ${brief(low.S)}, ε_g = ${brief(low.epsilon)} at the report's η = ${RATES[0]}, and ${brief(high.R)}, ${brief(high.S)}, ${brief(high.epsilon)} at ${RATES[1]}.`;
  if (quantity === "S") {
    const [R, S] = (["R", "S"] as const).map((name) => mean(valuesIn(at.final, name)));
    const sum = R + (setting.K - 1) * S;
    return `The report gives both 0.1 and 0.3 for this number. Our runs have R + 4S = ${brief(sum, 2)}, by which the report's R = −0.46 implies S = ${brief((sum + 0.46) / 4, 2)}. ${fixed}`;
  }
  const strays = `${strayRuns(at)} end with a unit that has specialized positively instead.`;
  return `${rangeOf(valuesIn(at.final, quantity))} ${fixed} Finite N breaks its symmetry: ${strays}`;
}

/** A plateau is flat in ε_g but not in R and S. */
export function driftOnPlateau({ study, at }: Difference): string {
  const { K, N } = study.setting;
  const { R, S, time } = onlineState(study, "plateau");
  const [ourR, ourS] = (["R", "S"] as const).map((name) => mean(valuesIn(at.plateau, name)));
  return `R and S drift apart while ε_g is flat, so they depend on where the plateau is read. We read it after ${whole(time * N)} steps on average, where the ODEs have R = ${brief(R, 2)}, S = ${brief(S, 2)}. The mean of all our entries is ${brief((ourR + (K - 1) * ourS) / K, 2)}, and the fixed point has R = S = ${brief(study.symmetric.R, 2)}.`;
}

/** What the ODEs reach in the same time, for a state that the report reads as the teacher. */
export function slowerThanOnline(difference: Difference): string {
  const { R, S } = lastOf(difference.study.online);
  return `${unsettledEnd(difference)} With new examples in each step the ODEs reach R = ${brief(R)}, S = ${brief(S, 2)}.`;
}
