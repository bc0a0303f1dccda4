import { formatNumber } from "../../lib/format.js";
import { near } from "../../lib/testing.js";
import { browserTest } from "./testing.js";

browserTest(
  "replica theory, on a phone: the figures fit without shrinking",
  "replica.html",
  async (t, reader) => {
    await reader.slider("β").press("ArrowRight");
    await reader.settled("replica", "--beta 20");
    const { transition, states } = await reader.rerun("replica");
    t.equal(await reader.number("α_c"), formatNumber(transition.alphaC));
    t.equal(await reader.number("plateau ε_t"), formatNumber(states[0].trainingError));
    await reader.settled("replicaPhases");
    const { transitions } = await reader.rerun("replicaPhases");
    t.match((await reader.saved("replicaPhases", "CSV")).text, transitions[3].alphaC.toFixed(12).slice(0, 9));
    t.ok(await reader.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "nothing sticks out");
    const scales = await reader.page
      .locator(".picture svg")
      .evaluateAll((all) => all.map((svg) => svg.getScreenCTM().a));
    near(t, scales, [1, 1], { absolute: 0.1 });

    // The values are from the tables of docs/replica.md.
    await reader.box("β").fill("1e6");
    await reader.box("Units K").fill("2");
    await reader.settled("replica", "-K 2");
    t.match(await reader.message("β"), "Set K to inf");
    await reader.box("β").fill("8");
    await reader.settled("replica", "-K 2 --beta 8");
    t.match(await reader.number("α_c"), /^3\.60\d+\(\d\)$/, "a finite K, with its error");
    await reader.box("β").fill("1e6");
    await reader.page.getByRole("combobox").selectOption("relu");
    await reader.box("Units K").fill("inf");
    await reader.settled("replica", "relu -K inf --beta 1e6");
    t.equal(await reader.number("second α_c"), "1.01792");
  },
  { isLong: true, width: 375 },
);
