import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import { onPulse } from "../../lib/pulse.js";

/** Milliseconds from the start of the command until progress first shows, and between redraws. A log gets a line for each. */
const TERMINAL = { quiet: 700, redraw: 200 };
const LOG = { quiet: 2000, redraw: 10_000 };
/** A later part of a command, such as its figure, shows once it has taken this many milliseconds itself. */
const BRIEF = 300;
const TICKS = 1000;

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function createBar(): SingleBar {
  const { SingleBar, Presets, Format } = createRequire(import.meta.url)(
    "cli-progress",
  ) as typeof import("cli-progress");
  return new SingleBar(
    {
      format: (options, { progress }, { hasBar, text }) =>
        hasBar ? `${Format.BarFormat(progress, options)} ${text}` : text,
      clearOnComplete: true,
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: LOG.redraw,
    },
    Presets.shades_classic,
  );
}

interface Report {
  time: number;
  fraction: number;
}

/** The time left is judged from the `first` report on, since resumed work does not start at zero. */
function shareText(first: Report, { time, fraction }: Report): string {
  const seconds = (((time - first.time) / 1000) * (1 - fraction)) / (fraction - first.fraction);
  const left = seconds > 0 && Number.isFinite(seconds) ? `, about ${duration(seconds)} left` : "";
  return `${Math.floor(100 * fraction)}%${left}`;
}

/**
 * Runs `work` with its progress on standard error, which appears only once the work turns out to be long. That is a bar
 * while the work reports a fraction below 1, and otherwise the time that the command has taken.
 */
export async function withProgress<Value>(
  work: (onProgress: (fraction: number) => void) => Promise<Value>,
): Promise<Value> {
  const { quiet, redraw } = process.stderr.isTTY ? TERMINAL : LOG;
  let due = Math.max(quiet, performance.now() + BRIEF);
  let bar: SingleBar | undefined;
  let first: Report | undefined;
  let fraction = 1;
  // The bar's own timer cannot fire during a computation on this thread.
  const draw = (): void => {
    const time = performance.now();
    if (time < due) return;
    due = time + redraw;
    const payload =
      first && fraction < 1
        ? { hasBar: true, text: shareText(first, { time, fraction }) }
        : { hasBar: false, text: `Working, ${duration(time / 1000)} so far` };
    if (bar) {
      bar.update(Math.round(TICKS * fraction), payload);
      bar.render();
    } else {
      bar = createBar();
      bar.start(TICKS, Math.round(TICKS * fraction), payload);
    }
  };
  onPulse(draw);
  try {
    return await work((done) => {
      fraction = done;
      first ??= { time: performance.now(), fraction };
      draw();
    });
  } finally {
    onPulse(undefined);
    bar?.update({ hasBar: false, text: `Took ${duration(performance.now() / 1000)}` });
    bar?.stop();
  }
}
