import { setImmediate } from "node:timers/promises";
import { sum } from "../../lib/arrays.js";
import type { Job, Plan } from "../simulation/plan.js";
import { jobSeconds, runJobs } from "../simulation/run.js";
import { type JudgedRecord, verdictOf } from "./verdict.js";

const REPORT_MILLISECONDS = 50;

export const batchSeconds = (plan: Plan, jobs: readonly Job[]): number => sum(jobs.map((job) => jobSeconds(plan, job)));

/** Does and judges the jobs in this thread, which stays open to signals and timers. */
export async function runBatch(
  plan: Plan,
  jobs: readonly Job[],
  onProgress?: (fraction: number) => void,
): Promise<JudgedRecord[]> {
  const total = batchSeconds(plan, jobs);
  const records: JudgedRecord[] = [];
  let [finished, current, reported] = [0, 0, performance.now()];
  for (const event of runJobs(plan, jobs)) {
    if (typeof event === "number") current += event;
    else if ("seed" in event) {
      finished += jobSeconds(plan, jobs[records.length]);
      current = 0;
      const { snapshots, ...record } = event;
      records.push({ ...record, verdict: verdictOf(plan, record.points, snapshots) });
      continue;
    }
    if (performance.now() - reported < REPORT_MILLISECONDS) continue;
    onProgress?.((finished + Math.min(current, jobSeconds(plan, jobs[records.length]))) / total);
    await setImmediate();
    reported = performance.now();
  }
  return records;
}
