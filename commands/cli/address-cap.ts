import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { addressCap } from "../../lib/memory.js";

/** Without this flag, which slows the kernels and must be set at start, Node reserves 10 GB of addresses for each. */
const LEAN_ADDRESSES = "--disable-wasm-trap-handler";
/** The C library reserves 64 MB for each arena, and would make eight for each core. */
const LEAN_ARENAS = { MALLOC_ARENA_MAX: "2" };

/** Standard input and output, and the descriptors that arguments name, as `<(…)` does. */
function inheritedFiles(): (number | "ignore")[] {
  const named = process.argv.flatMap((word) => /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(word)?.[1] ?? []).map(Number);
  const open = [0, 1, 2, ...named.filter((fd) => existsSync(`/dev/fd/${fd}`))];
  return Array.from({ length: Math.max(...open) + 1 }, (_, fd) => (open.includes(fd) ? fd : "ignore"));
}

/**
 * Under a cap on the address space (ulimit -v), as on many clusters, runs this program again with the flag that the
 * kernels then need, and ends as it ends. Call it before any input is read.
 */
export async function restartIfCapped(): Promise<void> {
  if (process.execArgv.includes(LEAN_ADDRESSES) || addressCap() === Number.POSITIVE_INFINITY) return;
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [...process.execArgv, LEAN_ADDRESSES, ...process.argv.slice(1)], {
    stdio: inheritedFiles(),
    env: { ...LEAN_ARENAS, ...process.env },
  });
  // However this process is killed, the guard's input ends. The child may be too busy computing to notice by itself.
  const guard = spawn("/bin/sh", ["-c", 'read -r _; kill -KILL "$0"', String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  guard.kill("SIGKILL");
  process.exit(status ?? 128 + constants.signals[signal]);
}
