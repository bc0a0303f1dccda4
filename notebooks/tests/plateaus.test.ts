// This lesson is the cheapest to compute, so it also tests what all pages share. A page load costs more than a change.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import { plateau } from "../../entry/index.js";
import { findRecord } from "../../lib/figure-record.js";
import { formatNumber } from "../../lib/format.js";
import { near } from "../../lib/testing.js";
import { browserTest } from "./testing.js";

/** Counts the page's requests for a computation, and holds them back while `window.held` is a list. */
function watchRequests() {
  const { postMessage } = Worker.prototype;
  window.requests = 0;
  Worker.prototype.postMessage = function (message) {
    if (message.job) window.requests++;
    if (message.job && window.held) window.held.push(() => postMessage.call(this, message));
    else postMessage.call(this, message);
  };
}

browserTest("plateaus", "plateaus.html", async (t, reader) => {
  const { page } = reader;
  const curve = reader.figure("dynamics");
  async function type(label, value, flag) {
    await reader.box(label).fill(value);
    await reader.settled("dynamics", `${flag} ${value}`);
  }
  const why = () => page.locator(".readout .why:not(:empty)").textContent();
  await page.evaluate(watchRequests);

  await t.test("the numbers follow a slider, and the command and saved files agree with them", async (t) => {
    await reader.settled("dynamics");
    t.equal(await reader.number("ε_pl"), "0.0320998");
    await reader.slider("Units K").press("ArrowRight");
    await reader.settled("dynamics", "-K 4");
    const { R, Q, epsilon, escapeRate } = plateau({ K: 4, eta: 0.5 });
    const shown = await Promise.all(["R_pl", "Q_pl", "ε_pl", "escape rate λ"].map(reader.number));
    t.same(
      shown,
      [R, Q, epsilon, escapeRate].map((value) => formatNumber(value)),
    );
    await reader.settled("fixedPoints", "-K 4");
    t.match(await page.locator("tr", { hasText: "plateau" }).textContent(), formatNumber(epsilon));

    const result = await reader.rerun("dynamics", { plot: true });
    t.equal(await reader.number("length t_pl"), formatNumber(result.plateau.length));
    const labels = (svg) => svg.match(/>[^<]+<(?!\/metadata)/g);
    const svg = (await reader.saved("dynamics", "SVG")).text;
    t.same(labels(svg), labels(readFileSync(join(reader.folder, "dynamics.svg"), "utf8")));
    t.same(JSON.parse(findRecord(svg)).experiment, result.experiment);
    const { name, text } = await reader.saved("dynamics", "CSV");
    const numbers = (rows) =>
      rows.map(({ time, epsilon, R, S, Q, C, v }) => [time, epsilon, R, S, Q, C, v].map(Number));
    near(t, numbers(csvParse(text)), numbers(result.points), { absolute: 1e-6 }, "the saved data are the command's");
    t.equal(name, "dynamics_K=4_eta=0.5_init.R=0.0001_init.S=0_init.Q=0.5_init.C=0_time=1000.csv");
  });

  await t.test("a resize redraws, and computes nothing", async (t) => {
    const [requests, before] = [await page.evaluate("requests"), await curve.locator("svg").getAttribute("width")];
    await page.setViewportSize({ width: 800, height: 800 });
    await curve.locator(`svg:not([width="${before}"])`).waitFor();
    t.equal(await page.evaluate("requests"), requests);
  });

  await t.test(
    "Save, pressed in the instant of a change, waits for it, and a long wait shows its seconds",
    async (t) => {
      await reader.box("Rate η").evaluate((box) => {
        window.held = [];
        box.value = "0.3";
        box.dispatchEvent(new Event("input", { bubbles: true }));
        document.querySelector(".save button:last-child").click();
      });
      await curve.getByText(/Computing… \d+ s/).waitFor();
      t.match(await curve.getByRole("status").textContent(), "will be saved");
      const release = () =>
        page.evaluate(() => {
          for (const send of window.held) send();
          window.held = undefined;
        });
      const { name, text } = await reader.saved("dynamics", "CSV", release);
      t.match(name, "_eta=0.3_");
      t.has(csvParse(text).at(-1), { "setting.K": "4", "setting.eta": "0.3", "setting.init.R": "0.0001" });
      t.equal(await reader.number("ε_pl"), formatNumber(plateau({ K: 4, eta: 0.3 }).epsilon));
    },
  );

  await t.test("Save needs no network", async (t) => {
    await page.context().setOffline(true);
    t.teardown(() => page.context().setOffline(false));
    t.match((await reader.saved("dynamics", "SVG")).text, "η = 0.3");
  });

  await t.test("an impossible value is named by its control, and leaves nothing stale", async (t) => {
    await type("Start", "0.9", "init.R");
    t.match(await reader.message("Start"), /^Start Δ0: is too large/);
    t.equal(await reader.box("Start").getAttribute("aria-invalid"), "true");
    t.equal(await reader.number("ε_pl"), "–");
    t.notOk(await curve.locator("svg").isVisible());
    await curve.getByRole("button", { name: "CSV" }).press("Enter");
    await curve.getByText("Nothing was saved").waitFor();
  });

  await t.test("each blank has its own reason", async (t) => {
    await type("Start", "0", "init.R");
    t.equal(await page.locator(".message:visible").count(), 0, "the page recovers");
    await type("End time", "100", "--time");
    t.match(await why(), "= 0 the student never leaves");
    t.notMatch(await curve.locator(".notes").textContent(), "init");
    await type("Start", "0.0001", "init.R");
    t.match(await why(), "The end time is too short for the length");
    await type("End time", "2", "--time");
    t.match(await why(), "The end time is too short: by t = 2");
  });

  await t.test("the setting outlasts Back, and at K = 5, η = 1.5 the norms are said to diverge", async (t) => {
    await reader.box("End time").fill("1000");
    await reader.slider("Units K").press("ArrowRight");
    await reader.box("Rate η").fill("1.5");
    await page.goto(`${reader.site}index.html`);
    await page.evaluate(() => history.back());
    await reader.settled("dynamics", "-K 5 --eta 1.5");
    t.equal(await page.evaluate("location.search"), "?K=5&eta=1.5");
    t.match(await why(), "There is no plateau: the norms grow without bound at η = 1.5. Lower η.");
  });
});
