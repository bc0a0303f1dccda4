// These tests stand in for Slurm's three commands. scripts/try-slurm.sh runs against the real ones.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { LONG } from "../../lib/testing.js";
import { sweep } from "./index.js";

const INPUT = { K: 2, eta: 1, N: 20, time: 1, points: 2, runs: 1, seed: "1:7" };

/** A cluster whose queue is set by hand, and which records the arguments of sbatch. */
function mockCluster(t, own = {}, env = {}) {
  const root = t.testdir();
  const [queue, record] = [join(root, "squeue.txt"), join(root, "sbatch.txt")];
  const scripts = {
    scontrol: 'echo "MaxArraySize = 4"; echo "SchedulerParameters = max_array_tasks=3"',
    squeue: 'while read -r line; do echo "$line"; done < "$0.txt"',
    sbatch: 'printf "%s\\0" "$@" > "$0.txt"; echo "42;cluster"',
    ...own,
  };
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(root, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  t.intercept(process, "env", { value: { ...process.env, PATH: root, ...env } });
  const save = join(root, 'it\'s $(false) 5%\n"here"');
  return {
    /** Sweeps while `queued` are in the queue. Returns the result, the notes, and the arguments of any submission. */
    async sweep(queued = [], slurm = {}) {
      writeFileSync(queue, ["other-job 0", ...queued, ""].join("\n"));
      writeFileSync(record, "");
      const notes = [];
      const result = await sweep("simulate", INPUT, { save, slurm, onNote: (note) => notes.push(note) });
      return { result, notes: notes.join("\n"), args: readFileSync(record, "utf8").split("\0").slice(0, -1) };
    },
    /** Runs a task, under the cap on the address space that clusters often set. */
    runTask: (args, task) =>
      execFileSync("/bin/sh", ["-c", 'ulimit -v 3000000; exec /bin/sh "$@"', "sh", ...args.slice(-5)], {
        env: { SLURM_ARRAY_TASK_ID: String(task) },
      }),
  };
}

t.test("the same call submits only what is neither saved nor queued, and then collects", LONG, async (t) => {
  const cluster = mockCluster(t);
  const first = await cluster.sweep([], { sbatch: ["--comment=a b; $(false)"] });
  const job = first.args.at(-1);
  t.match(first.notes, "Submitted 7 points as job 42, an array of 3 tasks.");
  for (const option of ["--array=0-2", `--job-name=${job}`, "--comment=a b; $(false)"])
    t.ok(first.args.includes(option));
  t.match(first.args[0], /^--output=.* 5%%\n/s);
  t.ok(first.result.points.every(({ status }) => status === "pending"));
  t.same((await cluster.sweep([0, 1, 2].map((task) => `${job} ${task}`))).args, []);

  // Task 0 ends well, task 1 is still queued, and task 2 was lost.
  cluster.runTask(first.args, 0);
  const second = await cluster.sweep([`${job} 1`], { tasks: 1 });
  t.match(second.notes, /Found 3 of 7.*queued or running: 2.*Submitted 2 points/s);
  cluster.runTask(first.args, 1);
  cluster.runTask(second.args, 0);
  const last = await cluster.sweep();
  t.same(last.args, []);
  t.strictSame(last.result, await sweep("simulate", INPUT, { save: false }));
});

t.test("a wait ends in an error if the jobs die", async (t) => {
  await t.rejects(mockCluster(t).sweep([], { wait: true }), {
    name: "ComputationError",
    message: /7 of 7 points left/,
  });
});

/** An sbatch that puts its first task in the queue, with a reason for waiting. */
const queueing = (reason) =>
  `for word; do :; done; echo "$word 0 ${reason}" >> "\${0%/*}/squeue.txt"; printf "%s\\0" "$@" > "$0.txt"; echo 42`;

t.test("a job that can never start is reported, and ends a wait", async (t) => {
  const cluster = mockCluster(t, { sbatch: queueing("PartitionTimeLimit") });
  const message = /never start.*PartitionTimeLimit. Run scancel --name=sweep-/;
  const { notes, args } = await cluster.sweep([], { tasks: 1 });
  t.match(notes, message);
  const queue = (reason) => [`${args.at(-1)} 0 ${reason}`];
  await t.rejects(cluster.sweep(queue("PartitionTimeLimit"), { wait: true }), { name: "ComputationError", message });
  t.match((await cluster.sweep(queue("QOSMaxWallDurationPerJobLimit"))).notes, /never start/);
  for (const reason of ["Priority", "QOSMaxJobsPerUserLimit", "AssocMaxJobsLimit", "JobHeldUser"]) {
    t.notMatch((await cluster.sweep(queue(reason))).notes, /never start/, reason);
  }
});

t.test("a wait outlasts an squeue that fails", LONG, async (t) => {
  // The queue cannot be read once the job is in it, and the job runs during the second failure.
  const squeue = `[ -f "$0.job" ] || exit 0; [ -f "$0.failed" ] && . "$0.job"; : > "$0.failed"; echo "timed out" >&2; exit 1`;
  const sbatch = `shift $(($# - 5)); printf '%s' "$4" > "$0.folder"
    echo "SLURM_ARRAY_TASK_ID=0 '$2' '$3' \\"\\$(/bin/cat '$0.folder')\\" $5" > "\${0%/*}/squeue.job"; echo 42`;
  const { result, notes } = await mockCluster(t, { squeue, sbatch }).sweep([], { wait: true, tasks: 1 });
  t.match(notes, /Asking again, since squeue failed: timed out/);
  t.ok(result.points.every(({ status }) => status === "done"));
});

t.test("nothing is submitted while the queue cannot be read", async (t) => {
  await t.rejects(mockCluster(t, { squeue: "exit 1" }).sweep(), { message: /^squeue failed/ });
});

t.test("a job sent to another cluster by SBATCH_CLUSTERS is found there", async (t) => {
  const squeue = '[ "$SLURM_CLUSTERS" = far,away ] || exit 0; echo "CLUSTER: far"; /bin/cat "$0.txt"';
  const cluster = mockCluster(t, { squeue }, { SBATCH_CLUSTERS: "far,away" });
  const { args } = await cluster.sweep([], { tasks: 1 });
  t.same((await cluster.sweep([`${args.at(-1)} 0 Priority`])).args, []);
});

t.test("options that would break the array are refused, as is a machine without Slurm", async (t) => {
  const save = join(t.testdir(), "saved");
  t.intercept(process, "env", { value: { ...process.env, PATH: save } });
  for (const slurm of [{ sbatch: ["--array=0-9"] }, { sbatch: ["-Jmine"] }, { sbatch: ["job.sh"] }, { tasks: 0 }]) {
    await t.rejects(sweep("simulate", INPUT, { save, slurm }), { name: "InputError", message: /^(sbatch|tasks): / });
  }
  t.notOk(existsSync(save));
  await t.rejects(sweep("simulate", INPUT, { save, slurm: true }), { message: /^slurm: cannot run squeue/ });
});
