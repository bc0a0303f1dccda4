import t from "tap";
import { lastOf } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { simulate } from "../../verification/runs/index.js";
import { compute } from "./compute.js";
import { FILE_NAMES, reproductionFiles } from "./files.js";
import { simulateCommand } from "./page.js";
import { FIGURE_IDS, reproductionRows } from "./result.js";
import { experimentOf, FULL, onlineOf, settingsOf } from "./settings.js";
import { odeCurve } from "./study.js";
import { judge } from "./verdict.js";

const TINY = {
  ...{ everyAlpha: false, runs: { 2: 4, 5: 2 }, largeN: 60 },
  outlook: { K: [5, 10], N: 100, runs: 2 },
  largestK: 7,
  classics: { N: 600, runs: 2 },
  theory: { alpha: { relu2: [2, 4] }, accuracy: 0.2, halvings: 1 },
};
const progress = [];
const parts = await compute(TINY, 0, { threads: 1, onProgress: (fraction) => progress.push(fraction) });
const result = { experiment: { quick: true, seed: 0 }, version: "0", ...parts };
const numberOf = (where, quantity) =>
  result.numbers.find((row) => row.where === where && row.quantity.includes(quantity));

t.test("the full size is the report's", async (t) => {
  const sizes = Object.values(settingsOf(FULL)).map(({ K, N, time, runs, alpha }) => [K, N * time, runs, alpha.length]);
  t.same(sizes, [
    [2, 25000, 30, 16],
    [2, 25000, 30, 23],
    [5, 90000, 10, 17],
    [5, 90000, 10, 17],
    [5, 90000, 10, 17],
  ]);
  near(t, experimentOf(settingsOf(FULL).anti5).eta, 1.7889, { absolute: 1e-4 });
  const atLargeN = lastOf(odeCurve({ ...onlineOf(settingsOf(FULL).sigmoid5), time: 90000 / 600 }));
  t.ok(atLargeN.epsilon > 0.014, "at N = 600 the sigmoid would still be on its plateau");
});

t.test("progress rises to 1", async (t) => {
  t.ok(progress.every((fraction, i) => fraction >= (progress[i - 1] ?? 0) - 1e-12));
  near(t, lastOf(progress), 1, { absolute: 1e-9 });
});

t.test("the report's unconverged errors are met, with the sigmoid's divided by K", async (t) => {
  near(t, numberOf("Fig. 2.5", "ε_g").ours, 0.1069, { relative: 0.25 });
  const { report, ours } = numberOf("Fig. 3.10", "α = 3");
  near(t, report, 0.014858, { absolute: 1e-9 });
  near(t, ours, report, { relative: 0.25 });
  t.equal(numberOf("Fig. 2.4", "ε_g").verdict, "both converged");
  t.equal(numberOf("Fig. 3.2", "plateau R").verdict, "differs");
  t.same(
    result.numbers.filter(({ where }) => where === "Ch. 4").map(({ verdict }) => verdict),
    Array(4).fill("agrees"),
  );
});

t.test("a verdict follows from the rounding and the scatter", async (t) => {
  const verdict = (values, report, reportRuns) =>
    judge(values, { report, rounding: 0.05, reportRuns }, () => ({ verdict: "differs", reason: "" })).verdict;
  t.same([verdict([1.04], 1, 1), verdict([1.06], 1, 1)], ["agrees", "differs"]);
  // The standard deviation is 0.1, so the bounds are 0.05 + 0.2·√(1/3 + 1/runs): 0.281 and 0.171.
  const runs = [0.9, 1, 1.1];
  t.same([verdict(runs, 1.27, 1), verdict(runs, 1.29, 1), verdict(runs, 1.18, 30)], ["agrees", "differs", "differs"]);
});

t.test("the anti-specialized branch at K = 5 is drawn as the saddle that it is", async (t) => {
  const { series } = lastOf(result.figures.find(({ id }) => id === "3.7").panels);
  t.strictSame(
    series.map(({ name, style }) => `${name}: ${style}`),
    ["unspecialized: line", "specialized: line", "anti-specialized (saddle): dashes"],
  );
});

t.test("the theory leaves the plateau where the report's runs do, and is drawn through ours", async (t) => {
  // The report reads α = 3 to 4 off its figure 3.2.
  const [{ alpha, from, to, asymmetry }] = result.onsets;
  t.equal(to - from, 1);
  near(t, [alpha, asymmetry], [3, 0.2], { absolute: 0.6 });
  const at = (series) => reproductionRows(result, "3.1").find((row) => row.series === series && row.alpha === 2).value;
  near(t, at("final, theory"), at("final"), { relative: 0.3 });
});

t.test("the anti-specialized state is a saddle at K = 5, and stable at larger K", async (t) => {
  // Full Hessians, computed apart in NumPy: of the loss as η → 0, and of the free energy at βP/(KN) = 17.
  const [smallEta, , equilibrium] = result.antiStability;
  t.match(
    [smallEta, equilibrium],
    [
      { isSaddle: true, stableFrom: 6 },
      { isSaddle: true, stableFrom: 7 },
    ],
  );
});

t.test("the anti-specialized runs meet the fixed point, near −1 + 2/K", async (t) => {
  near(t, [result.outlook[0].smallEtaR, result.outlook[0].smallEtaGap], [-0.602061, 0.009578], { absolute: 1e-6 });
  for (const row of result.outlook) {
    near(t, [row.simulatedR, row.theoryR], [row.theoryR, -1 + 2 / row.K], { absolute: 0.025 });
    near(t, row.simulatedGap, row.theoryGap, { relative: 0.2 });
  }
});

t.test("the simulated plateau heights meet the published ones", async (t) => {
  const heights = reproductionRows(result, "plateau-height").filter(({ source }) => source === "simulation");
  near(
    t,
    heights.map(({ value }) => value),
    [0.021882, 0.026017, 0.0321, 0.041425],
    { relative: 0.07 },
  );
});

t.test("a figure's simulation repeats its data", async (t) => {
  const [experiment] = result.figures.find(({ id }) => id === "2.5").simulations;
  const drawn = reproductionRows(result, "2.5").filter(
    ({ quantity, source }) => quantity === "epsilon" && source === "simulation",
  );
  t.same(
    (await simulate(experiment)).points.map(({ epsilon }) => epsilon),
    drawn.map(({ value }) => value),
  );
  t.match(
    simulateCommand(experiment),
    /--init\.R=0\.2 .*--N=100 --alpha=1 --time=250 .*--runs=1 --seed=0 --spherical$/,
  );
});

t.test("the page holds every figure, and links only to the files beside it", async (t) => {
  t.same(
    result.figures.map(({ id }) => id),
    FIGURE_IDS,
  );
  const empty = result.figures.flatMap(({ id, panels }) =>
    panels.flatMap(({ series }) => series.filter(({ points }) => !points.length).map(({ name }) => `${id} ${name}`)),
  );
  t.same(empty, []);
  const files = await reproductionFiles({ ...result, notes: ["<script>"] });
  t.same(Object.keys(files), FILE_NAMES);
  t.same(
    FILE_NAMES.filter((name) => /NaN|undefined|Infinity/.test(files[name])),
    [],
  );
  const page = files["index.html"];
  t.equal(page.match(/<svg /g).length, 2 * FIGURE_IDS.length, "a wide and a narrow drawing of each");
  t.equal(
    page.match(/<tr class="differs">/g).length,
    result.numbers.filter(({ verdict }) => verdict === "differs").length,
  );
  t.notMatch(page, /<script|<link|src=|url\(/);
  const targets = [...page.matchAll(/href="([^#][^"]*)"/g)].map(([, target]) => target);
  t.same(targets.toSorted(), FILE_NAMES.slice(0, -1).toSorted());
});
