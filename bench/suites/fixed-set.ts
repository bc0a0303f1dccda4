// The fixed-set theory on the report's curves, against simulating them to the same accuracy. A gain is the ratio of the times.
import { dynamics } from "../../entry/index.js";
import { simulate } from "../../entry/verification.js";
import { highest, lastOf, lowest, tabulate } from "../../lib/arrays.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import type { Row } from "../../lib/table.js";
import type { FixedSetPoint } from "../../theory/fixed-set/fixed-set.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import type { RunPoint } from "../../verification/runs/index.js";
import type { Suite } from "../timing.js";

type Point = FixedSetPoint<SymmetricOverlaps>;

const REPORT = { scaling: "sqrt", spherical: true, init: { R: 0.2, S: 0, Q: 1, C: 0 } } as const;
const TWO = { K: 2, eta: Math.SQRT1_2, time: 250 };
const FIVE = { K: 5, eta: 1.789, time: 150 };
const CURVES = [
  { activation: "erf", ...TWO, alpha: 10 },
  ...[2, 3, 4].map((alpha) => ({ activation: "relu", ...TWO, alpha })),
  { activation: "erf", ...FIVE, alpha: 5 },
  ...[3, 17].map((alpha) => ({ activation: "relu", ...FIVE, alpha })),
];
/** The small size shows the bias of a finite N where the large one hides it in its scatter. */
const SIZES = [
  { N: 100, runs: 400 },
  { N: 400, runs: 100 },
];
/** Runs are timed with their last point alone, since the training error at many would cost more than the learning. */
const TIMED = { runs: 32, trials: 3 };
/** Both sides are judged at these of a curve's 201 points, from its first fall on, and down to this error. */
const JUDGED = [1, 2, 3, 5, ...tabulate(20, (i) => 10 * (i + 1))];
const LEAST_ERROR = 1e-3;

/** How a quantity is read from the theory, with its standard error, and from a run. */
interface Quantity {
  inTheory(point: Point): [value: number, error: number];
  inRun(point: RunPoint): number;
}

const logarithm = (name: "epsilon" | "trainingError"): Quantity => ({
  inTheory: (point) => [Math.log(point[name]), point.standardError[name] / point[name]],
  inRun: (point) => Math.log(point[name] as number),
});
const OVERLAP: Quantity = {
  inTheory: ({ R, standardError }) => [R, standardError.R],
  inRun: ({ R }) => mean(R.map((row, i) => row[i])),
};

/** The runs at one size, at the judged times, and the seconds of one. */
interface Sample {
  N: number;
  runs: RunPoint[][];
  seconds: number;
}

async function timed<Value>(work: () => Value | Promise<Value>): Promise<[Value, number]> {
  const begin = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(begin);
  return [value, (user + system) / 1e6];
}

const worstError = (points: Point[], { inTheory }: Quantity): number =>
  highest(points.map((point) => inTheory(point)[1]));

/** N times the worst variance of a run, and N times the worst bias that the runs show beyond two standard errors. */
function errorsOf({ N, runs }: Sample, points: Point[], { inTheory, inRun }: Quantity) {
  const columns = points.map((_, index) => runs.map((run) => inRun(run[index])));
  const gaps = points.map(inTheory).map(([value, error], index) => {
    const scatter = Math.hypot(standardDeviation(columns[index]) / Math.sqrt(runs.length), error);
    return Math.abs(mean(columns[index]) - value) - 2 * scatter;
  });
  return {
    variance: N * highest(columns.map((each) => standardDeviation(each))) ** 2,
    bias: N * highest([0, ...gaps]),
  };
}

/** The seconds of the cheapest simulation whose r.m.s. error is the theory's worst. Bias and variance fall as 1/N. */
function secondsToMatch(samples: Sample[], points: Point[], quantity: Quantity): number {
  const error = worstError(points, quantity);
  const errors = samples.map((sample) => errorsOf(sample, points, quantity));
  const [{ variance }, bias] = [lastOf(errors), highest(errors.map((each) => each.bias))];
  // A run has steps in proportion to N, and a step's time is linear in N.
  const [small, large] = samples;
  const slope = Math.max(0, large.seconds / large.N - small.seconds / small.N) / (large.N - small.N);
  const secondsAt = (N: number): number => N * (small.seconds / small.N + slope * (N - small.N));
  const sizes = tabulate(200, (i) => small.N * 1.05 ** i).filter((N) => bias / N < error);
  return lowest(sizes.map((N) => secondsAt(N) * Math.ceil(variance / N / (error ** 2 - (bias / N) ** 2))));
}

const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const { time, ...curve } of CURVES) {
    const input = { ...REPORT, ...curve };
    const [result, seconds] = await timed(() => dynamics({ ...input, time }));
    const points = JUDGED.map((index) => result.points[index] as Point).filter(({ epsilon }) => epsilon > LEAST_ERROR);
    const samples: Sample[] = [];
    for (const size of SIZES) {
      const run = (times: number[], runs: number) => simulate({ ...input, N: size.N, times, runs }, { threads: 1 });
      const times = points.map((point) => point.time);
      const { runs } = await run(times, size.runs);
      const totals: number[] = [];
      for (let trial = 0; trial < TIMED.trials; trial++) totals.push((await timed(() => run([time], TIMED.runs)))[1]);
      samples.push({ N: size.N, runs: runs.map((each) => each.points), seconds: lowest(totals) / TIMED.runs });
    }
    const gain = (quantity: Quantity): number => secondsToMatch(samples, points, quantity) / seconds;
    rows.push({
      case: `${curve.activation}, K = ${curve.K}, α = ${curve.alpha}, t = ${time}`,
      "theory, s": seconds,
      "worst error, %": 100 * worstError(points, logarithm("epsilon")),
      "peak MB": process.resourceUsage().maxRSS / 1e3,
      "gain in ε_g": gain(logarithm("epsilon")),
      "in the training error": gain(logarithm("trainingError")),
      "in R": gain(OVERLAP),
    });
  }
  return rows;
};

export default suite;
