import { browserTest } from "./testing.js";

browserTest(
  "overfitting: the page shows the regimes that its text describes",
  "fixed-set.html",
  async (t, reader) => {
    const numbers = async () => (await Promise.all(["final ε_g", "ε_g / ε_t", "R − S"].map(reader.number))).map(Number);
    await reader.settled("dynamics", "--alpha 1");
    const [stalled, wideGap, unspecialized] = await numbers();
    // Four simulations at N = 1000 end at ε_g = 0.103 ± 0.002.
    t.ok(Math.abs(stalled - 0.103) < 0.01, `ε_g levels off at ${stalled}`);
    t.ok(wideGap > 10 && unspecialized < 0.3);
    await reader.box("Data α").fill("8");
    await reader.settled("dynamics", "--alpha 8");
    const [learned, gap, specialized] = await numbers();
    t.ok(gap > 1 && gap < 2 && specialized > 0.9);
    t.ok(Number(await reader.number("on-line ε_g")) < learned, "new examples are better still");
  },
  { isLong: true },
);
