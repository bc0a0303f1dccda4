import type { Row } from "../../lib/table.js";
import { simulate } from "../../verification/runs/index.js";
import { fastest, type Suite } from "../timing.js";

const OPTIONS = {
  none: {},
  schedule: { eta: "0.5/(1+t/100)" },
  biases: { etaBias: 0.5, teacherBias: 0.3 },
  "batch 8": { batch: 8 },
  drift: { drift: 0.01 },
  "2 eigenvalues": { spectrum: { values: [1.7, 0.3] } },
  "100 eigenvalues": { spectrum: { exponent: 1, count: 100 } },
};

/** The µs of an on-line step with each option, which must not grow with N. */
const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const [name, option] of Object.entries(OPTIONS)) {
    const steps = name === "100 eigenvalues" ? 2e4 : 5e5;
    const row: Row = { option: name };
    for (const N of [1e4, 1e8]) {
      const experiment = { K: 2, eta: 0.5, N, time: steps / N, points: 2, runs: 1, ...option };
      row[`µs a step, N = ${N.toExponential()}`] =
        (1e6 * (await fastest(() => simulate(experiment, { threads: 1 }), 0.3))) / steps;
    }
    rows.push(row);
  }
  return rows;
};

export default suite;
