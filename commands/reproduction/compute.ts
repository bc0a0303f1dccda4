import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import { dispatchAll } from "../../verification/runs/dispatch.js";
import { planSimulation, type SimulationResult, summarizeRuns } from "../../verification/runs/index.js";
import { antiStability } from "./anti-stability.js";
import { heightExhibit, heightExperiments, raceExhibit, raceExperiments } from "./classics.js";
import { methodsExhibits } from "./methods-figures.js";
import { reproducedNumbers } from "./numbers.js";
import { onsetOf } from "./onsets.js";
import { outlookExperiments, outlookOf } from "./outlook.js";
import type { ReproductionResult } from "./result.js";
import { resultsExhibits } from "./results-figures.js";
import { experimentOf, type Size, settingsOf } from "./settings.js";
import { type Studies, studyOf } from "./study.js";
import { theoryCurves } from "./theory-curves.js";

/** About this share of the work is simulation, and the rest the fixed-set theory. */
const SIMULATION_SHARE = 0.4;

/** The results of groups of simulations. */
async function simulateAll(
  groups: ExperimentInput[][],
  seed: number,
  options: RunOptions,
): Promise<SimulationResult[][]> {
  const plans = groups.map((group) => group.map((experiment) => planSimulation({ ...experiment, seed })));
  const all = plans.flat();
  const runs = await dispatchAll(all, options);
  return plans.map((group) => group.map((plan) => summarizeRuns(plan, runs[all.indexOf(plan)])));
}

/** All the figures and tables, at a size. */
export async function compute(
  size: Size,
  seed: number,
  options: RunOptions,
): Promise<Omit<ReproductionResult, "experiment" | "version" | "notes">> {
  const settings = settingsOf(size);
  const tracedSetting = { ...settings.relu2, alpha: [1, 8] };
  const groups = [
    Object.values(settings).map(experimentOf),
    [{ ...experimentOf(tracedSetting), points: 251 }],
    ...[outlookExperiments(size), heightExperiments(size), raceExperiments(size)],
  ];
  const share = (from: number, to: number): RunOptions => ({
    ...options,
    onProgress: (fraction) => options.onProgress?.(from + fraction * (to - from)),
  });
  const results = await simulateAll(groups, seed, share(0, SIMULATION_SHARE));
  const curves = await theoryCurves(Object.values(settings), size.theory.halvings, seed, share(SIMULATION_SHARE, 1));
  const [series, [tracedRuns], outlookRuns, heightRuns, raceRuns] = results;
  const studies = Object.fromEntries(
    Object.entries(settings).map(([name, setting], i) => [name, studyOf(setting, series[i], curves[i])]),
  ) as Studies;
  const traced = studyOf(tracedSetting, tracedRuns, studies.relu2.fixedSet);
  const outlook = outlookOf(size, outlookRuns);
  return {
    numbers: reproducedNumbers(studies, traced),
    onsets: Object.values(studies).map(onsetOf),
    antiStability: antiStability(size.largestK),
    outlook: outlook.rows,
    figures: [
      ...[...methodsExhibits(traced), ...resultsExhibits(studies), outlook.exhibit],
      ...[heightExhibit(size, heightRuns), raceExhibit(size, raceRuns)],
    ],
  };
}
