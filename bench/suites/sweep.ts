// The gain of a sweep from a second core, and what sweeping and saving add to very quick points.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type SweepInput, sweep } from "../../commands/sweep/index.js";
import { plateau } from "../../entry/index.js";
import type { Row } from "../../lib/table.js";
import { fastest, type Suite } from "../timing.js";

const FIXED_SET = { activation: "relu", K: 2, eta: 0.7, scaling: "sqrt", spherical: true, N: 100 };
const LONG: [string, SweepInput][] = [
  ["simulate", { ...FIXED_SET, alpha: "1:16:1", time: 4000, runs: 16 }],
  ["simulate", { ...FIXED_SET, alpha: "1:16:1", time: 20000, runs: 16 }],
  ["dynamics", { K: 8, eta: 0.2, time: 3000, points: 21, seed: "1:600" }],
];
const QUICK = { K: "2:41", eta: "0.001:0.05" };

/** Each call starts from an empty folder, and includes saving and the start of any threads. */
async function savedSweep(command: string, input: SweepInput, threads: number): Promise<void> {
  const save = mkdtempSync(join(tmpdir(), "sweep-"));
  try {
    await sweep(command, input, { save, threads });
  } finally {
    rmSync(save, { recursive: true });
  }
}

const suite: Suite = async () => {
  const rows: Row[] = [];
  for (const [command, input] of LONG) {
    const seconds: number[] = [];
    for (const threads of [1, 2]) {
      const begin = performance.now();
      await savedSweep(command, input, threads);
      seconds.push((performance.now() - begin) / 1000);
    }
    rows.push({ case: `${command} to t = ${input.time}: one thread, then two`, first: seconds[0], second: seconds[1] });
  }
  const [swept, bare] = [await fastest(() => savedSweep("plateau", QUICK, 1)), await fastest(() => plateau(QUICK))];
  rows.push({ case: "2,000 plateaus: swept and saved, then a bare loop", first: swept, second: bare });
  return rows.map(({ first, second, ...row }) => ({
    ...{ ...row, "first, s": first, "second, s": second },
    ratio: Number(first) / Number(second),
  }));
};

export default suite;
