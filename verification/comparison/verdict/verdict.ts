// Do these runs agree with the theory at this N? Each value is scored against the theory's sample paths, and the scores
// are averaged over windows of time. The same averages of the paths give the standard errors, which so allow for any
// correlation in time. The largest difference decides, with Bonferroni's correction for the number of windows.
import { highest, lastOf, leastBy } from "../../../lib/arrays.js";
import { upperTail } from "../../../lib/normal-tails.js";
import { mean } from "../../../lib/statistics.js";
import { canFlip } from "../../../theory/model/matching.js";
import type { Expectation } from "./expectation.js";
import { ERROR, overlapSummaries, type Reader, readerOfRun, type Summary } from "./summaries.js";
import { type RunsForm, type Window, windowsOf } from "./windows.js";

/** A run's values over time, by name: epsilon, and any of R_1_1, R_1_2, … */
export type RunColumns = Record<string, number[]>;

/** Where the runs are farthest from the theory. */
export interface Difference {
  quantity: string;
  from: number;
  to: number;
  /** In standard errors, and above 0 if the runs lie higher. */
  errors: number;
}

export type ComparisonVerdict =
  | {
      outcome: "agree" | "disagree";
      /** At most this share of correct experiments is said to disagree. */
      falseAlarmRate: number;
      /** A bound on the chance of so large a difference. */
      pValue: number;
      largest: Difference;
      /** The last time at which these runs could have shown a difference. */
      until: number;
    }
  | { outcome: "undecided"; reason: string };

export const FALSE_ALARM_RATE = 0.01;
/** The normal deviate with the tail of Student's t, by Wallace's approximation. */
const asNormal = (t: number, degrees: number): number =>
  Math.sign(t) * Math.sqrt((degrees - 0.5) * Math.log1p((t * t) / degrees));

/** The runs' difference in a window, the chance of its `excess` over the allowance, and the least that this chance can be. */
function testIn(window: Window, runs: readonly Reader[], count: number, paths: number) {
  const { summary, scales, score, reach, allowance } = window;
  const error = Math.sqrt(1 / count + 1 / paths);
  const excessOf = (gap: number): number => asNormal((Math.abs(gap) - allowance) / error, paths - 1);
  const gap = mean(runs.map(score));
  const [from, to] = [scales[0].time, lastOf(scales).time];
  return {
    difference: { quantity: summary.name, from, to, errors: gap / error },
    ...{ excess: excessOf(gap), reach: excessOf(reach) },
  };
}

const undecided = (reason: string): ComparisonVerdict => ({ outcome: "undecided", reason });

/** The function that judges runs of this form. `expectation` may be the reason why there is none. */
export function judgeOf(
  expectation: Expectation | string,
  form: RunsForm,
): (runs: readonly RunColumns[]) => ComparisonVerdict {
  if (typeof expectation === "string") return () => undecided(expectation);
  const { models, isMatched, names, paths } = expectation;

  const isKnown = ({ of }: Summary): boolean => of.every((name) => names.includes(name) && form.names.includes(name));
  const overlaps = overlapSummaries(models[0], isMatched && models.some(canFlip)).filter(isKnown);
  // ε_g gets as much of the false-alarm rate as all the overlaps together.
  const families = [[ERROR], overlaps]
    .map((summaries) => summaries.flatMap((summary) => windowsOf(expectation, summary, [ERROR, ...overlaps], form)))
    .filter(({ length }) => length);
  if (!families.length) return () => undecided("at no output time has ε_g a spread that can be tested");

  return (runs) => {
    const readers = runs.map((run) => readerOfRun(expectation, run));
    const tests = families.flatMap((family) =>
      family.map((window) => {
        const { difference, excess, reach } = testIn(window, readers, form.meanOf ?? runs.length, paths.length);
        const chanceOf = (errors: number): number => 2 * upperTail(errors) * family.length * families.length;
        return { difference, excess, chance: chanceOf(excess), canFail: chanceOf(reach) < FALSE_ALARM_RATE };
      }),
    );
    const telling = tests.filter(({ canFail }) => canFail);
    if (!telling.length) return undecided("these runs could show no difference: they are too few, or N is too small");
    // Far in the tail, the chances round to zero.
    const { chance, difference } = leastBy(tests, (test) => test.chance || -test.excess);
    return {
      outcome: chance < FALSE_ALARM_RATE ? "disagree" : "agree",
      ...{ falseAlarmRate: FALSE_ALARM_RATE, pValue: Math.min(1, chance), largest: difference },
      until: highest(telling.map((test) => test.difference.to)),
    };
  };
}
