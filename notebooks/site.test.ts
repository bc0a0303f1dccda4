import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { equilibrium, landscape, plateau, replica } from "../entry/index.js";
import { compare } from "../entry/verification.js";
import { formatNumber } from "../lib/format.js";
import { near } from "../lib/testing.js";
import { formatEstimate } from "../verification/comparison/describe.js";
import { browserPath, configFile, shell, visit } from "./testing.js";

if (!browserPath) {
  console.error("Skipped the notebooks' browser tests: no Chromium is on the PATH, and CHROMIUM is not set.");
  t.plan(0, "the notebooks need Chromium");
  process.exit(0);
}

const [{ chromium }, vite] = await Promise.all([import("playwright-core"), import("vite")]);
const folder = t.testdir();
const settings = {
  configFile,
  logLevel: "error",
  cacheDir: join(folder, "cache"),
  build: { outDir: join(folder, "site") },
};
await vite.build(settings);
// The site is built without knowing this path.
const host = await vite.preview({ ...settings, base: "/any/path/", preview: { host: "127.0.0.1", port: 0 } });
const [site] = host.resolvedUrls.local;
const browser = await chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
t.teardown(() => Promise.all([browser.close(), host.close()]));

/** What a figure's command prints as JSON. It leaves its plot in `folder`. */
const rerun = async (reader, job) => JSON.parse(shell(`${await reader.command(job)} --json`, folder).stdout);
const numbersIn = (text) => text.match(/-?\d+\.?\d*(e[-+]?\d+)?/g).map(Number);

t.test("plateaus: the numbers follow a slider, and the command and saved files agree with them", async (t) => {
  const reader = await visit(t, browser, site, "plateaus.html");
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

  const result = await rerun(reader, "dynamics");
  t.equal(await reader.number("length t_pl"), formatNumber(result.plateau.length));
  const labels = (svg) => svg.match(/>[^<]+<(?!\/metadata)/g);
  t.same(labels(await reader.saved("dynamics", "SVG")), labels(readFileSync(join(folder, "dynamics.svg"), "utf8")));
  const csv = await reader.saved("dynamics", "CSV");
  const rows = result.points.map(({ time, epsilon, R, S, Q, C, v }) => [time, epsilon, R, S, Q, C, v]);
  near(t, numbersIn(csv), rows, { absolute: 1e-6 }, "the saved data are the command's");

  await reader.box("Rate η").fill("-1");
  await reader.settled("dynamics", "--eta -1");
  t.match(await reader.figure("dynamics").getByRole("alert").textContent(), /^eta: /);
  t.equal(await reader.number("ε_pl"), "–", "an impossible setting leaves no stale number");
  t.notOk(await reader.figure("dynamics").locator("svg").isVisible(), "and no stale figure");
  await reader.box("Rate η").fill("0.3");
  await reader.settled("dynamics", "--eta 0.3");
  t.equal(await reader.number("ε_pl"), formatNumber(plateau({ K: 4, eta: 0.3 }).epsilon), "the page recovers");
  t.ok(await reader.figure("dynamics").locator("svg").isVisible());
  await reader.leave();
});

t.test("simulation: runs are drawn as they go, and a new input cancels them", async (t) => {
  const reader = await visit(t, browser, site, "simulation.html");
  const figure = reader.figure("compare");
  await reader.settled("compare");
  await reader.box("Size N").fill("100000");
  await figure.locator("progress:not([value='0'])").waitFor();
  await figure.locator(".mark-area path").first().waitFor({ state: "attached" });
  t.ok(await figure.getByRole("button", { name: "CSV" }).isDisabled(), "an unfinished run cannot be saved");
  // One point of this run takes minutes, so only ending its worker can stop it.
  await reader.box("Size N").fill("4e8");
  await figure.getByText("4e8").waitFor();
  await reader.box("Size N").fill("50");
  await reader.settled("compare", "-N 50");
  const init = { R: 0.1, S: 0, Q: 0.5, C: 0 };
  const { simulations } = await compare(
    { K: 3, eta: 0.7, N: 50, init, time: 200, points: 101, runs: 10 },
    { threads: 1 },
  );
  const shown = await reader.page.locator("td").last().textContent();
  t.equal(shown, formatEstimate(simulations[0].deviation));
  t.equal(shown, formatEstimate((await rerun(reader, "compare")).simulations[0].deviation));
  await reader.settled("heatMap", "-N 50");
  const last = numbersIn((await reader.saved("heatMap", "CSV")).trim().split("\n").at(-2));
  const { theory, simulations: one } = await rerun(reader, "heatMap");
  near(t, last, [50, 200, 3, 2, theory.points.at(-1).S, one[0].firstRun.at(-1).R[2][1]], { absolute: 1e-6 });
  await reader.leave();
});

t.test("activations: a typed formula reaches the theory and the command", async (t) => {
  const reader = await visit(t, browser, site, "activations.html");
  await reader.settled("equilibrium");
  t.equal(await reader.number("α_c"), "45.9137");
  const activation = "max(x, 0.3*x)";
  await reader.box("Activation").fill(activation);
  await reader.slider("Data α").press("ArrowLeft");
  await reader.settled("equilibrium", activation);
  await reader.settled("landscape", `'${activation}' -K 5 --alpha 49`);
  t.equal(await reader.number("α_c"), formatNumber(equilibrium({ activation, K: 5 }).transition.alphaC));
  t.equal(await reader.number("α_c"), formatNumber((await rerun(reader, "equilibrium")).transition.alphaC));
  const energies = ({ states }) => states.map(({ freeEnergy }) => formatNumber(freeEnergy));
  const shown = await reader.page.locator("td:last-child").allTextContents();
  t.same(shown, energies(landscape({ activation, K: 5, alpha: 49 })));
  t.same(shown, energies(await rerun(reader, "landscape")));
  await reader.box("Activation").fill("<b>x</b>");
  await reader.settled("equilibrium", "<b>x</b>");
  t.match(await reader.figure("equilibrium").getByRole("alert").textContent(), '"<b>x</b>"', "text stays text");
  await reader.leave();
});

t.test("replica theory, on a phone: the figures fit without shrinking", async (t) => {
  const reader = await visit(t, browser, site, "replica.html", 375);
  await reader.slider("β").press("ArrowRight");
  await reader.settled("replica", "--beta 20");
  t.equal(await reader.number("α_c"), formatNumber(replica({ beta: 20 }).transition.alphaC));
  t.equal(await reader.number("plateau ε_t"), formatNumber((await rerun(reader, "replica")).states[0].trainingError));
  await reader.settled("replicaPhases");
  const { transitions } = await rerun(reader, "replicaPhases");
  t.match(await reader.saved("replicaPhases", "CSV"), transitions[3].alphaC.toFixed(12).slice(0, 9));
  t.ok(await reader.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "nothing sticks out");
  const scales = await reader.page.locator(".picture svg").evaluateAll((all) => all.map((svg) => svg.getScreenCTM().a));
  near(t, scales, [1, 1], { absolute: 0.1 });
  await reader.leave();
});

t.test("the problem set, reached from the index: a claim is checked as it is typed", async (t) => {
  const reader = await visit(t, browser, site, "index.html");
  t.equal(await reader.page.locator("main li a").count(), 5);
  await reader.page.getByRole("link", { name: "The problem set" }).press("Enter");
  await reader.settled("check");
  const verdict = reader.page.locator(".solution").first();
  t.match(await verdict.textContent(), "Verified numerically");
  await reader.box("Your claim").fill("Q_pl = 1/(2K");
  await reader.settled("check", "Q_pl");
  t.match(await reader.figure("check").getByRole("alert").textContent(), /^line 1, column/);
  await reader.box("Your claim").pressSequentially(" + 1)");
  await reader.settled("check", "+ 1)");
  const { counterexample } = (await rerun(reader, "check")).lines[0];
  t.match(await verdict.textContent(), "Fails.");
  t.match(await verdict.textContent(), `the left side is ${counterexample.left} and`);
  await reader.box("Your claim").fill("\n\n\\begin{document} $K = 1/2K$ and $K > 0$ \\end{document}");
  await reader.settled("check", "1/2K");
  t.match(await verdict.textContent(), /Cannot be read. Line 3, column 8: this is ambiguous.*Verified numerically/s);
  await reader.page.getByRole("combobox").selectOption("replica");
  await reader.page.getByRole("heading", { name: "21(c)" }).waitFor();
  t.equal(await reader.page.locator(".step.failed, .step.undecided, .katex-error").count(), 0);
  await reader.leave();
});

t.test("the development server runs a notebook too", async (t) => {
  const server = await (await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } })).listen();
  t.teardown(() => server.close());
  const reader = await visit(t, browser, server.resolvedUrls.local[0], "plateaus.html");
  await reader.settled("dynamics");
  t.equal(await reader.number("ε_pl"), "0.0320998");
  await reader.leave();
});
