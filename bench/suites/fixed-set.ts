// The fixed-set theory on the report's curves, against simulating them to the same accuracy.
import { dynamics } from "../../entry/index.js";
import { simulate } from "../../entry/verification.js";
import { highest, linspace } from "../../lib/arrays.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import type { Row } from "../../lib/table.js";
import type { Suite } from "../timing.js";

const REPORT = { scaling: "sqrt", spherical: true, init: { R: 0.2, S: 0, Q: 1, C: 0 } } as const;
const CURVES = [
  { activation: "erf", K: 2, eta: Math.SQRT1_2, alpha: 10, time: 250 },
  { activation: "relu", K: 2, eta: Math.SQRT1_2, alpha: 2, time: 250 },
  { activation: "relu", K: 2, eta: Math.SQRT1_2, alpha: 3, time: 250 },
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

const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const { time, ...curve } of CURVES) {
    const input = { ...REPORT, ...curve, times: linspace(time / 10, time, 10) };
    const [{ points }, seconds] = await timed(() => dynamics(input));
    const [{ runs }, runSeconds] = await timed(() => simulate({ ...input, N, runs: RUNS }, { threads: 1 }));
    const judged = [...points.entries()].filter(([, { epsilon }]) => epsilon > LEAST_ERROR);
    const error = highest(judged.map(([, point]) => point.standardError.epsilon / point.epsilon));
    const logErrors = judged.map(([index]) => runs.map((run) => Math.log(run.points[index].epsilon)));
    const spread = highest(logErrors.map(standardDeviation));
    // The mean of ε_g over runs is off by spread²/2, or by what the runs show beyond two standard errors.
    const gaps = judged.map(([, { epsilon }], i) => {
      const noise = Math.hypot(standardDeviation(logErrors[i]) / Math.sqrt(RUNS), error);
      return Math.abs(mean(logErrors[i]) - Math.log(epsilon)) - 2 * noise;
    });
    const bias = highest([spread ** 2 / 2, ...gaps]);
    // That bias and a run's variance fall as 1/N, and a run costs N². The cheapest way to an r.m.s. error gives a third
    // of its square to the bias, at an N of at least 400.
    const larger = Math.max(1, bias / (error / Math.sqrt(3)));
    const sampling = error ** 2 - (bias / larger) ** 2;
    const simulation = (runSeconds / RUNS) * larger * (spread ** 2 / sampling);
    rows.push({
      case: `${curve.activation}, K = ${curve.K}, α = ${curve.alpha}, t = ${time}`,
      ...{ "theory, s": seconds, "worst error, %": 100 * error, "peak MB": process.resourceUsage().maxRSS / 1e3 },
      ...{ "simulation at N": Math.round(larger * N), "simulation, s": simulation, ratio: simulation / seconds },
    });
  }
  return rows;
};

export default suite;
