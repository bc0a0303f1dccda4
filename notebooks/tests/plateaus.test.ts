import { readFileSync } from "node:fs";
import { join } from "node:path";
import { plateau } from "../../entry/index.js";
import { formatNumber } from "../../lib/format.js";
import { near } from "../../lib/testing.js";
import { browserTest, numbersIn } from "./testing.js";

browserTest(
  "plateaus: the numbers follow a slider, and the command and saved files agree with them",
  "plateaus.html",
  async (t, reader) => {
    await reader.settled("dynamics");
    t.equal(await reader.number("ε_pl"), "0.0320998");
    await reader.slider("Units K").press("ArrowRight");
    await reader.settled("dynamics", "-K 4");
    const { R, Q, epsilon } = plateau({ K: 4, eta: 0.5 });
    const shown = await Promise.all(["R_pl", "Q_pl", "ε_pl"].map(reader.number));
    t.same(
      shown,
      [R, Q, epsilon].map((value) => formatNumber(value)),
    );
    await reader.settled("fixedPoints", "-K 4");
    t.match(await reader.page.locator("tr", { hasText: "plateau" }).textContent(), formatNumber(epsilon));

    const result = await reader.rerun("dynamics");
    t.equal(await reader.number("length t_pl"), formatNumber(result.plateau.length));
    const labels = (svg) => svg.match(/>[^<]+<(?!\/metadata)/g);
    t.same(
      labels((await reader.saved("dynamics", "SVG")).text),
      labels(readFileSync(join(reader.folder, "dynamics.svg"), "utf8")),
    );
    const csv = (await reader.saved("dynamics", "CSV")).text;
    const rows = result.points.map(({ time, epsilon, R, S, Q, C, v }) => [time, epsilon, R, S, Q, C, v]);
    const data = csv
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => numbersIn(line).slice(0, 7));
    near(t, data, rows, { absolute: 1e-6 }, "the saved data are the command's");

    await reader.box("Rate η").fill("-1");
    await reader.settled("dynamics", "--eta -1");
    t.match(await reader.figure("dynamics").getByRole("alert").textContent(), /^Rate η: /);
    t.equal(await reader.number("ε_pl"), "–", "an impossible setting leaves no stale number");
    t.notOk(await reader.figure("dynamics").locator("svg").isVisible(), "and no stale figure");
    await reader.box("Rate η").fill("0.3");
    await reader.settled("dynamics", "--eta 0.3");
    t.equal(await reader.number("ε_pl"), formatNumber(plateau({ K: 4, eta: 0.3 }).epsilon), "the page recovers");
    t.ok(await reader.figure("dynamics").locator("svg").isVisible());
  },
);
