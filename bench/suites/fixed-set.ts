// The fixed-set theory on the report's curves, against simulating them to the same accuracy. A gain is the ratio of the times.
import { dynamics } from "../../entry/index.js";
import { simulate } from "../../entry/verification.js";
import { highest, linspace } from "../../lib/arrays.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import type { Row } from "../../lib/table.js";
import type { FixedSetPoint } from "../../theory/fixed-set/fixed-set.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import type { Suite } from "../timing.js";

const REPORT = { scaling: "sqrt", spherical: true, init: { R: 0.2, S: 0, Q: 1, C: 0 } } as const;
const CURVES = [
  { activation: "erf", K: 2, eta: Math.SQRT1_2, alpha: 10, time: 250 },
  { activation: "relu", K: 2, eta: Math.SQRT1_2, alpha: 2, time: 250 },
  // It is just leaving its plateau at the end, and would take over a minute at the default accuracy.
  { activation: "relu", K: 2, eta: Math.SQRT1_2, alpha: 3, time: 250, accuracy: 0.08 },
  { activation: "erf", K: 5, eta: 1.789, alpha: 5, time: 150 },
  { activation: "relu", K: 5, eta: 1.789, alpha: 3, time: 150 },
  { activation: "relu", K: 5, eta: 1.789, alpha: 17, time: 150 },
];
const [N, RUNS] = [400, 16];
/** The curve's accuracy is judged down to this error. */
const LEAST_ERROR = 1e-3;

async function timed<Value>(work: () => Value | Promise<Value>): Promise<[Value, number]> {
  const begin = process.cpuUsage();
  const value = await work();
  return [value, process.cpuUsage(begin).user / 1e6];
}

/** One quantity at one time: the theory's value and standard error, and its value in each run. */
interface Sample {
  value: number;
  error: number;
  runs: number[];
}

/** How many runs at N take as long as the cheapest simulation whose r.m.s. error is the theory's worst. */
function runsToMatch(samples: Sample[], isLogarithm: boolean): number {
  const error = highest(samples.map((each) => each.error));
  const spread = highest(samples.map(({ runs }) => standardDeviation(runs)));
  // A mean over runs is off by what they show beyond two standard errors, and that of an error by spread²/2 at least.
  const gaps = samples.map(
    (each) =>
      Math.abs(mean(each.runs) - each.value) -
      2 * Math.hypot(standardDeviation(each.runs) / Math.sqrt(RUNS), each.error),
  );
  const bias = highest([isLogarithm ? spread ** 2 / 2 : 0, ...gaps]);
  // That bias and a run's variance fall as 1/N, and a run costs N². It is cheapest to give a third of the squared error
  // to the bias, at an N of at least 400.
  const larger = Math.max(1, bias / (error / Math.sqrt(3)));
  return (larger * spread ** 2) / (error ** 2 - (bias / larger) ** 2);
}

const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const { time, accuracy, ...curve } of CURVES) {
    const input = { ...REPORT, ...curve, times: linspace(time / 10, time, 10) };
    const [result, seconds] = await timed(() => dynamics({ ...input, accuracy }));
    const [{ runs }, runSeconds] = await timed(() => simulate({ ...input, N, runs: RUNS }, { threads: 1 }));
    const points = result.points as FixedSetPoint<SymmetricOverlaps>[];
    const judged = [...points.entries()].filter(([, { epsilon }]) => epsilon > LEAST_ERROR);
    const [epsilon, trainingError] = (["epsilon", "trainingError"] as const).map((name) =>
      judged.map(([index, point]) => ({
        value: Math.log(point[name]),
        error: point.standardError[name] / point[name],
        runs: runs.map((run) => Math.log(run.points[index][name] as number)),
      })),
    );
    const overlap = judged.map(([index, { R, standardError }]) => ({
      value: R,
      error: standardError.R,
      runs: runs.map((run) => mean(run.points[index].R.map((row, i) => row[i]))),
    }));
    const gain = (samples: Sample[], isLogarithm: boolean): number =>
      (runsToMatch(samples, isLogarithm) * runSeconds) / RUNS / seconds;
    rows.push({
      case: `${curve.activation}, K = ${curve.K}, α = ${curve.alpha}, t = ${time}`,
      "theory, s": seconds,
      "worst error, %": 100 * highest(epsilon.map(({ error }) => error)),
      "peak MB": process.resourceUsage().maxRSS / 1e3,
      "gain in ε_g": gain(epsilon, true),
      "in the training error": gain(trainingError, true),
      "in R": gain(overlap, false),
    });
  }
  return rows;
};

export default suite;
