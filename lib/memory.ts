// What Linux lets this process have. Node's own availableMemory() counts the page cache as used, and sees only the
// innermost control group, while Slurm sets a job's limit on an outer one.
import { existsSync, readFileSync } from "node:fs";
import { freemem } from "node:os";
import { join } from "node:path";

/** The files of a control group, in versions 2 and 1 of the interface. */
const GROUPS = [
  { line: /^0::(.*)$/m, mount: "sys/fs/cgroup", limit: "memory.max", usage: "memory.current", total: "" },
  {
    line: /^\d+:(?:\w+,)*memory(?:,\w+)*:(.*)$/m,
    mount: "sys/fs/cgroup/memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    total: "total_",
  },
];

const contents = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** The number after `label` at the start of a line, if there is one. */
function numberIn(path: string, label = ""): number | undefined {
  const digits = new RegExp(`^${label}\\s*(\\d+)`, "m").exec(contents(path))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The bytes that this process's control groups have left, counting the page cache as free. `root` holds proc and sys. */
export function groupMemory(root = "/"): number {
  const membership = contents(join(root, "proc/self/cgroup"));
  const rooms = GROUPS.flatMap(({ line, mount, limit, usage, total }) => {
    const names = line.exec(membership)?.[1].split("/") ?? [];
    return names.map((_, depth) => {
      const read = (file: string, label?: string): number | undefined =>
        numberIn(join(root, mount, ...names.slice(0, depth + 1), file), label);
      const [active, inactive] = ["active_file", "inactive_file"].map((list) => read("memory.stat", total + list) ?? 0);
      return (read(limit) ?? Number.POSITIVE_INFINITY) - (read(usage) ?? 0) + active + inactive;
    });
  });
  return Math.min(...rooms);
}

/** The cap on the address space (ulimit -v) in bytes, or ∞. */
export const addressCap = (): number => numberIn("/proc/self/limits", "Max address space") ?? Number.POSITIVE_INFINITY;

/** The bytes of the address space that are not yet taken. */
const freeAddresses = (): number => addressCap() - 1024 * (numberIn("/proc/self/status", "VmSize:") ?? 0);

/** The bytes that this process can still allocate. */
const freeMemory = (): number => Math.min(freemem(), groupMemory(), freeAddresses());

/** The memory for work that takes the place of the last, as a training set does. What the process holds counts too. */
export const usableMemory = (): number => freeMemory() + process.memoryUsage.rss();
