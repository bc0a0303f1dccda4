import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { tabulate } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { systemReason, writeWhole } from "../../lib/files.js";
import { readJson, type Store } from "./store.js";

/** How a sweep is submitted to Slurm. */
export interface SlurmOptions {
  /** Options for sbatch, one argument each, such as `--time=2:00:00`. */
  sbatch?: readonly string[];
  /** The most tasks in the job array. The points are dealt out among them. */
  tasks?: number;
  /** Whether to wait for the jobs instead of returning once they are submitted. */
  wait?: boolean;
}

const DEFAULT_TASKS = 100;
const TASK = fileURLToPath(new URL("./slurm-task.js", import.meta.url));
// Paths reach the job as arguments, so no user's text is ever read by a shell.
const SCRIPT = '#!/bin/sh\nexec "$@"\n';
const RESERVED = /^(-[aJMW]|--(array|job-name|clusters?|wait|wrap)(=|$))/;

export function checkSlurmOptions({ sbatch = [], tasks = DEFAULT_TASKS }: SlurmOptions): void {
  if (!Number.isInteger(tasks) || tasks < 1) throw new InputError("tasks: must be a whole number, at least 1.");
  for (const option of sbatch) {
    if (!/^--?\w/.test(option)) throw new InputError(`sbatch: "${option}" is not an option such as --time=2:00:00.`);
    if (RESERVED.test(option)) {
      throw new InputError(`sbatch: ${option} cannot be set, since the sweep names, sizes and follows its own array.`);
    }
  }
}

/** The reasons for waiting that no time will remove: the job asks for more than one job may have, or for what is not there. */
const HOPELESS =
  /^(Partition(Time|Node)Limit|PartitionConfig|BadConstraints|DependencyNeverSatisfied|Invalid(Account|QOS)|(Account|QOS)NotAllowed|MaxMemPerLimit|QOSMin|(QOS|Assoc)Max\w*Per(Job|Node))/;

/** The output of one of Slurm's commands. */
function call(command: string, args: readonly string[]): string {
  // A job that squeue does not show would be submitted again. So a user's SQUEUE_ settings must not hide it, and every
  // command goes to the clusters that sbatch goes to, of which scontrol takes only one.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SQUEUE_")));
  const clusters = env.SBATCH_CLUSTERS || env.SLURM_CLUSTERS;
  if (clusters) env.SLURM_CLUSTERS = command === "scontrol" ? clusters.split(",")[0] : clusters;
  const { error, status, stdout, stderr } = spawnSync(command, args, { encoding: "utf8", env, maxBuffer: 2 ** 28 });
  if (error) throw new InputError(`slurm: cannot run ${command}: ${systemReason(error)}. Is this a Slurm cluster?`);
  if (status !== 0) throw new ComputationError(`${command} failed: ${stderr.trim()}`);
  return stdout;
}

/** The points of each task of the job `name`. */
export function readTasks(folder: string, name: string): number[][] {
  return readJson(join(folder, `${name}.json`));
}

/** What this sweep has in Slurm's queue. */
export interface Queued {
  /** The points of waiting and running tasks. */
  points: Set<number>;
  /** Those of them whose task can never start, each with a sentence that says why. */
  blocked: Map<number, string>;
}

export function readQueue({ folder, id }: Store): Queued {
  const jobs = new Map<string, number[][]>();
  const queued: Queued = { points: new Set(), blocked: new Map() };
  for (const line of call("squeue", ["--me", "--all", "--array", "--noheader", "--format=%j %K %r"]).split("\n")) {
    const [, name, task, reason] = new RegExp(`^(sweep-${id}-[0-9a-f]{8}) (\\d+) ?(.*)$`).exec(line.trim()) ?? [];
    // The same sweep may also be queued for another folder, whose results will not arrive here.
    if (!name || !existsSync(join(folder, `${name}.json`))) continue;
    if (!jobs.has(name)) jobs.set(name, readTasks(folder, name));
    const why = `Slurm can never start this job as it was submitted: ${reason}. Run scancel --name=${name}, and submit again with other --sbatch options.`;
    for (const point of jobs.get(name)?.[Number(task)] ?? []) {
      queued.points.add(point);
      if (HOPELESS.test(reason)) queued.blocked.set(point, why);
    }
  }
  return queued;
}

function largestArray(): number {
  const config = call("scontrol", ["show", "config"]);
  const limits = [...config.matchAll(/(?:^MaxArraySize\s*=\s*|max_array_tasks=)(\d+)/gm)];
  const largest = Math.min(...limits.map(([, limit]) => Number(limit)));
  if (largest === 0) throw new ComputationError("This Slurm cluster takes no job arrays: its MaxArraySize is 0.");
  return largest;
}

/** A path that Slurm takes literally. It expands % in a log's path, unless the path has a backslash, which it strips. */
const literal = (path: string): string => path.replace(path.includes("\\") ? /\\/g : /%/g, "$&$&");

/** Submits `points` as one job array, and returns a sentence that says so. A point needs `bytes` of memory. */
export async function submit(
  store: Store,
  points: readonly number[],
  bytes: number,
  { sbatch = [], tasks = DEFAULT_TASKS }: SlurmOptions,
): Promise<string> {
  const count = Math.min(points.length, tasks, largestArray());
  const name = `sweep-${store.id}-${randomUUID().slice(0, 8)}`;
  const folder = resolve(store.folder);
  const shares = tabulate(count, (): number[] => []);
  for (const [i, point] of points.entries()) shares[i % count].push(point);
  await writeWhole(join(folder, `${name}.json`), JSON.stringify(shares));
  await writeWhole(join(folder, "job.sh"), SCRIPT);
  const asksMemory = bytes > 2 ** 28 && !sbatch.some((option) => option.startsWith("--mem"));
  const printed = call("sbatch", [
    ...(asksMemory ? [`--mem-per-cpu=${Math.ceil((1.5 * bytes) / 2 ** 20) + 512}M`] : []),
    ...[`--output=${literal(join(folder, `${name}.log`))}`, "--open-mode=append", ...sbatch],
    ...["--parsable", `--job-name=${name}`, `--array=0-${count - 1}`],
    ...[join(folder, "job.sh"), process.execPath, TASK, folder, name],
  ]);
  const [job] = /\d+/.exec(printed) ?? [];
  if (!job) throw new ComputationError("sbatch made no job. Check the options given to it.");
  return `Submitted ${points.length} points as job ${job}, an array of ${count} tasks.`;
}

/** Whether a job of this sweep has ever started. */
export function hasLogs({ folder }: Store): boolean {
  return readdirSync(folder).some((name) => name.endsWith(".log"));
}
