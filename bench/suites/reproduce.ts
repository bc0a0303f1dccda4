import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reproduce } from "../../commands/reproduction/index.js";
import type { Suite } from "../timing.js";

/** One run of each size, files included: the full one is too long to repeat. */
const suite: Suite = async () => {
  const folder = mkdtempSync(join(tmpdir(), "committee-bench-"));
  const rows = [];
  for (const quick of [true, false]) {
    const [begin, before] = [performance.now(), process.cpuUsage()];
    await reproduce({ quick }, { folder });
    const { user, system } = process.cpuUsage(before);
    const job = quick ? "reproduce --quick" : "reproduce";
    rows.push({ job, "time (s)": (performance.now() - begin) / 1000, "CPU (s)": (user + system) / 1e6 });
  }
  rmSync(folder, { recursive: true });
  return rows;
};

export default suite;
