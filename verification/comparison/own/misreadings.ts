// The usual ways in which a table of correct runs differs from what the theory calls t and ε_g.
import { lastOf } from "../../../lib/arrays.js";
import type { Expectation } from "../verdict/expectation.js";
import { judgeOf } from "../verdict/verdict.js";
import type { RunsForm } from "../verdict/windows.js";
import type { OwnRuns } from "./read-runs.js";

/** A loss is mostly estimated on a test set, of some thousand examples. */
const TEST_SET_PRECISION = 0.05;

/** Says so if runs that disagree would agree as a loss without the ½, or with the label noise in it. */
export function lossNote(expectation: Expectation, form: RunsForm, { runs }: OwnRuns): string | undefined {
  const judge = judgeOf(expectation, { ...form, precision: Math.max(form.precision ?? 0, TEST_SET_PRECISION) });
  const floor = expectation.models[0].noise ** 2 / 2;
  const readings = [
    { factor: 1, offset: 0 },
    { factor: 2, offset: 0, name: "2ε_g, a squared error without the ½. Halve it" },
    { factor: 1, offset: floor, name: "ε_g + noise²/2, a loss on noisy labels. Test on labels without noise" },
    { factor: 2, offset: floor, name: "2ε_g + noise², a squared error on noisy labels. Subtract noise², and halve it" },
  ];
  const fitting = readings.find(({ factor, offset }) => {
    const read = runs.map((run) => ({ ...run, epsilon: run.epsilon.map((value) => value / factor - offset) }));
    return judge(read).outcome === "agree";
  });
  return fitting?.name && `The column of ε_g looks like ${fitting.name}.`;
}

/** Says so if the times could be counts of steps. */
export function stepsNote({ times, isInSteps }: OwnRuns, N: number): string | false {
  const mayBeSteps = !isInSteps && times.every(Number.isInteger) && lastOf(times) >= N;
  return mayBeSteps && "The times are read as steps/N. If they count steps, name their column step.";
}
