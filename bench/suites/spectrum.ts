import { dynamics } from "../../entry/index.js";
import { tabulate } from "../../lib/arrays.js";
import type { Row } from "../../lib/table.js";
import { fastest, type Suite } from "../timing.js";

const STARTS = {
  "site-symmetric, K = 4": { K: 4, init: { R: 1e-3, S: 0, Q: 0.5, C: 0 } },
  "random, K = 2": { K: 2 },
};

/** A stiff curve to t = 1e8, with eigenvalues from 1 down to 1e-6. Its cost should be linear in their number. */
const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const [start, setting] of Object.entries(STARTS)) {
    for (const count of [1, 10, 100, 400]) {
      const spectrum = { values: tabulate(count, (j) => 1e-6 ** (j / Math.max(count - 1, 1))) };
      const run = () => dynamics({ ...setting, eta: 1, spectrum, time: 1e8, points: 20 });
      const { evaluations } = run().statistics;
      const ms = 1000 * (await fastest(run));
      rows.push({ start, eigenvalues: count, evaluations, ms, "ms for each": ms / count });
    }
  }
  return rows;
};

export default suite;
