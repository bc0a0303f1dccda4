import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";

const QUIET_MILLISECONDS = 700;
const TICKS = 1000;

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function createBar(): SingleBar {
  const library = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
  const options = { format: "{bar} {percentage}%{left}", clearOnComplete: true, linewrap: true };
  return new library.SingleBar(
    { ...options, noTTYOutput: true, notTTYSchedule: 10_000 },
    library.Presets.shades_classic,
  );
}

/** Runs `work` with a progress bar on standard error, which appears only once the work turns out to be long. */
export async function withProgress<Value>(
  work: (onProgress: (fraction: number) => void) => Promise<Value>,
): Promise<Value> {
  const begin = performance.now();
  let bar: SingleBar | undefined;
  /** The time left is judged from the first report on, since resumed work does not start at zero. */
  let first: { time: number; fraction: number } | undefined;
  try {
    return await work((fraction) => {
      const time = performance.now();
      first ??= { time, fraction };
      if (time - begin < QUIET_MILLISECONDS || (!bar && fraction === 1)) return;
      const seconds = (((time - first.time) / 1000) * (1 - fraction)) / (fraction - first.fraction);
      const payload = { left: seconds > 0 && Number.isFinite(seconds) ? `, about ${duration(seconds)} left` : "" };
      if (!bar) {
        bar = createBar();
        bar.start(TICKS, Math.round(TICKS * fraction), payload);
      }
      bar.update(Math.round(TICKS * fraction), payload);
    });
  } finally {
    bar?.stop();
  }
}
