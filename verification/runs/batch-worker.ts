import type { WorkerTask } from "../../lib/workers.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { planSimulation } from "../simulation/plan.js";
import { runBatch } from "./batch.js";
import type { JudgedRecord } from "./verdict.js";

/** The jobs of an experiment from `from` up to `to`. */
export interface Share {
  experiment: ExperimentInput;
  from: number;
  to: number;
}

export default function runShare({ task, done }: WorkerTask<Share>): Promise<JudgedRecord[]> {
  const plan = planSimulation(task.experiment);
  return runBatch(plan, plan.jobs.slice(task.from, task.to), (fraction) => done.fill(fraction)).finally(() =>
    done.fill(1),
  );
}
