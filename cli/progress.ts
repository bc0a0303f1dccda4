import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";

const QUIET_MILLISECONDS = 700;

/** Runs `work` with a progress bar on standard error, which appears only once the work turns out to be long. */
export async function withProgress<Value>(
  work: (onProgress: (fraction: number) => void) => Promise<Value>,
): Promise<Value> {
  const begin = performance.now();
  let bar: SingleBar | undefined;
  try {
    return await work((fraction) => {
      if (performance.now() - begin < QUIET_MILLISECONDS) return;
      if (!bar) {
        const library = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
        const format = "{bar} {percentage}% | {eta_formatted} left";
        const options = { format, clearOnComplete: true, linewrap: true, noTTYOutput: true, notTTYSchedule: 10_000 };
        bar = new library.SingleBar(options, library.Presets.shades_classic);
        bar.start(1000, Math.round(1000 * fraction));
      }
      bar.update(Math.round(1000 * fraction));
    });
  } finally {
    bar?.stop();
  }
}
