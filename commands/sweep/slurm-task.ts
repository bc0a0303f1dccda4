// One task of a job array: node slurm-task.js FOLDER JOB. It saves its share of the points in the sweep's folder.
import { InputError, isUserError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { restartIfCapped } from "../cli/address-cap.js";
import { computePoints } from "./compute.js";
import { assess } from "./needs.js";
import { readTasks } from "./slurm.js";
import { openStore, readOutcomes } from "./store.js";

await restartIfCapped();
const [folder, job] = process.argv.slice(2);
const task = Number(process.env.SLURM_ARRAY_TASK_ID);
try {
  const { store, plan } = openStore(folder);
  if (plan.version !== version) {
    throw new InputError(`The sweep was submitted with version ${plan.version}, and ${version} is installed now.`);
  }
  // A task that Slurm has requeued goes on where it was stopped.
  const saved = readOutcomes(store);
  const points = readTasks(folder, job)[task].filter((point) => !saved.has(point));
  const threads = Number(process.env.SLURM_CPUS_PER_TASK ?? 1);
  await computePoints({ plan, store }, await assess(plan, points), { threads });
} catch (error) {
  if (!isUserError(error)) throw error;
  console.error(`Error in task ${task}: ${error.message}`);
  process.exitCode = 1;
}
