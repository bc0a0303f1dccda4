import t from "tap";

import { toSvg } from "../../lib/svg.js";
import { dynamics, fixedPoints } from "../functions.js";
import { withProgress } from "./progress.js";

/** What `work` writes on standard error, as a log, on a clock that gains `tick` milliseconds at each reading. */
async function shown(t, tick, work) {
  let now = 0;
  t.intercept(process.stderr, "isTTY", { value: false });
  t.intercept(performance, "now", { value: () => (now += tick) });
  const writes = t.capture(process.stderr, "write", () => true);
  await withProgress(async (onProgress) => work(onProgress));
  return writes()
    .map(({ args }) => args[0])
    .join("");
}

const curve = (onProgress) => dynamics({ K: 2, eta: 1, time: 300 }, { onProgress });

t.test("a long curve shows a rising share, although it never yields to the event loop", async (t) => {
  const shares = [...(await shown(t, 200, curve)).matchAll(/ (\d+)%/g)].map((match) => Number(match[1]));
  t.ok(shares.length > 2 && shares.at(-1) > shares[0], String(shares));
  t.strictSame(
    shares,
    shares.toSorted((a, b) => a - b),
  );
});

t.test("work that reports no share shows its time", async (t) => {
  t.match(await shown(t, 1000, () => fixedPoints({ K: 2, eta: 1 })), /Working, \d+ s so far\n.*Took \d+/s);
});

t.test("a slow figure shows its time too", async (t) => {
  const figure = { data: { values: [{ x: 1 }] }, mark: "point", encoding: { x: { field: "x" } } };
  t.match(await shown(t, 1000, () => toSvg(figure)), /Working, \d+ s so far/);
});

t.test("quick work shows nothing", async (t) => {
  t.equal(await shown(t, 0, curve), "");
});
