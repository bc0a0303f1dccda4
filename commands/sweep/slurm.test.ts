// These tests stand in for Slurm's three commands. scripts/try-slurm.sh runs against the real ones.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { sweep } from "./index.js";

const INPUT = { K: "2:8" };

/** A cluster whose queue is set by hand, and which records the arguments of sbatch. */
function mockCluster(t) {
  const root = t.testdir();
  const [queue, record] = [join(root, "squeue.txt"), join(root, "sbatch.txt")];
  const scripts = {
    scontrol: 'echo "MaxArraySize = 4"; echo "SchedulerParameters = max_array_tasks=3"',
    squeue: 'while read -r line; do echo "$line"; done < "$0.txt"',
    sbatch: 'printf "%s\\0" "$@" > "$0.txt"; echo "42;cluster"',
  };
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(root, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  t.intercept(process, "env", { value: { ...process.env, PATH: root } });
  const save = join(root, 'it\'s $(false) 5%\n"here"');
  return {
    /** Sweeps while `queued` are in the queue. Returns the result, the notes, and the arguments of any submission. */
    async sweep(queued = [], slurm = {}) {
      writeFileSync(queue, ["other-job 0", ...queued, ""].join("\n"));
      writeFileSync(record, "");
      const notes = [];
      const result = await sweep("plateau", INPUT, { save, slurm, onNote: (note) => notes.push(note) });
      return { result, notes: notes.join("\n"), args: readFileSync(record, "utf8").split("\0").slice(0, -1) };
    },
    runTask: (args, task) => execFileSync("/bin/sh", args.slice(-5), { env: { SLURM_ARRAY_TASK_ID: String(task) } }),
  };
}

t.test("the same call submits only what is neither saved nor queued, and then collects", async (t) => {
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
  t.strictSame(last.result, await sweep("plateau", INPUT, { save: false }));
});

t.test("a wait ends in an error if the jobs die", async (t) => {
  await t.rejects(mockCluster(t).sweep([], { wait: true }), {
    name: "ComputationError",
    message: /7 of 7 points left/,
  });
});

t.test("options that would break the array are refused, as is a machine without Slurm", async (t) => {
  const save = join(t.testdir(), "saved");
  t.intercept(process, "env", { value: { ...process.env, PATH: save } });
  for (const slurm of [{ sbatch: ["--array=0-9"] }, { sbatch: ["-Jmine"] }, { sbatch: ["job.sh"] }, { tasks: 0 }]) {
    await t.rejects(sweep("plateau", INPUT, { save, slurm }), { name: "InputError", message: /^(sbatch|tasks): / });
  }
  t.notOk(existsSync(save));
  await t.rejects(sweep("plateau", INPUT, { save, slurm: true }), { message: /^slurm: cannot run squeue/ });
});
