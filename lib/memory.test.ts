import t from "tap";
import { groupMemory } from "./memory.js";

// The files are laid out as in the kernel's cgroup-v2.rst and cgroup-v1/memory.rst, under Slurm's names.
const system = (t, membership, cgroup) =>
  t.testdir({ proc: { self: { cgroup: membership } }, sys: { fs: { cgroup } } });

t.test("a job's limit on an outer group counts, and the page cache does not", async (t) => {
  const task = { "memory.max": "max\n", "memory.current": "700\n" };
  const stat = "anon 100\nfile 850\nshmem 50\ninactive_file 500\nactive_file 300\n";
  const job = { "memory.max": "1000\n", "memory.current": "950\n", "memory.stat": stat, step_batch: { task_0: task } };
  t.equal(groupMemory(system(t, "0::/slurm/job_7/step_batch/task_0\n", { slurm: { job_7: job } })), 850);
});

t.test("in version 1, a container sees its own group at the top", async (t) => {
  const memory = {
    "memory.limit_in_bytes": "1000\n",
    "memory.usage_in_bytes": "990\n",
    "memory.stat": "inactive_file 1\nactive_file 1\ntotal_inactive_file 600\ntotal_active_file 200\n",
  };
  t.equal(groupMemory(system(t, "5:cpu:/other\n4:memory:/docker/abc\n0::/\n", { memory })), 810);
});

t.test("a system without control groups sets no limit", async (t) => {
  t.equal(groupMemory(t.testdir()), Number.POSITIVE_INFINITY);
});
