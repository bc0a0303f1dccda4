import t from "tap";
import { compile } from "vega-lite";
import { toJson } from "../lib/format.js";
import { near } from "../lib/testing.js";
import { equilibrium, equilibriumPhases, landscape } from "../theory/equilibrium/equilibrium.js";
import { replica, replicaPhases } from "../theory/replica/replica.js";
import { equilibriumFigure, equilibriumPhasesFigure, landscapeFigure } from "./equilibrium.js";
import { replicaFigure, replicaPhasesFigure } from "./replica.js";

const linesOf = (panel) => panel.layer.find(({ encoding }) => encoding.strokeDash);

t.test("the lines are solid, dashed or dotted by stability, and meet at the fold", async (t) => {
  const result = equilibrium({ K: 5, alpha: [30, 80], symmetry: "site" });
  const { data, encoding } = linesOf(equilibriumFigure(result).concat[1]);
  t.same(encoding.strokeDash.scale.domain, ["global", "metastable", "unstable"]);
  const atFold = (name) =>
    data.values.find(({ alpha, branch }) => alpha === result.transition.alphaS && branch === name);
  near(t, atFold("barrier").R, atFold("specialized").R, { absolute: 1e-12 });
});

t.test("just below α_s, the landscape shows the place where the well is about to form", async (t) => {
  for (const K of [5, 50, Number.POSITIVE_INFINITY]) {
    const { alphaS } = equilibrium({ K, symmetry: "site" }).transition;
    const { R, S } = landscape({ K, alpha: 1.001 * alphaS }).states.find(({ branch }) => branch === "specialized");
    const [{ data, encoding }] = landscapeFigure(landscape({ K, alpha: 0.98 * alphaS })).concat[0].layer;
    t.ok(data.values.find(({ Delta }) => Delta > R - S).excess < encoding.y.scale.domain[1], `K = ${K}`);
  }
});

t.test("a branch changes its dash where it turns stable", async (t) => {
  const { values } = linesOf(
    equilibriumFigure(equilibrium({ activation: "relu", K: 7, symmetry: "site" })).concat[1],
  ).data;
  const alphas = (label) =>
    values.filter((row) => `${row.branch} ${row.stability}` === label).map(({ alpha }) => alpha);
  t.equal(Math.max(...alphas("anti-specialized unstable")), Math.min(...alphas("anti-specialized metastable")));
});

t.test("a figure draws what the JSON holds, and solves nothing", async (t) => {
  for (const [result, draw] of [
    [equilibrium({ K: 5, alpha: 50 }), equilibriumFigure],
    [replica({ beta: 2 }), replicaFigure],
  ]) {
    const saved = JSON.parse(toJson(result));
    t.equal(toJson(draw(saved)), toJson(draw(result)));
    saved.curves.lines[0].points[0].epsilon = 0.123;
    t.equal(linesOf(draw(saved).concat[0]).data.values[0].epsilon, 0.123);
  }
});

t.test("ReLU's narrow window gets a panel of its own", async (t) => {
  const alphas = linesOf(equilibriumFigure(equilibrium({ activation: "relu", K: 5, symmetry: "site" })).concat[3]).data
    .values;
  t.ok(alphas.every(({ alpha }) => alpha > 6.27 && alpha < 6.3));
});

t.test("every figure compiles with no warning, and holds only finite numbers", async (t) => {
  for (const figure of [
    equilibriumFigure(equilibrium({ K: 2, alpha: 1e9 })),
    equilibriumFigure(equilibrium({ activation: "linear", K: "inf" })),
    landscapeFigure(landscape({ activation: "relu", K: "inf", alpha: 9 })),
    equilibriumPhasesFigure(equilibriumPhases({ K: [2, 5, 1e6, "inf"] })),
    replicaFigure(replica({ activation: "relu", beta: "inf" })),
    replicaFigure(replica({ beta: "0+", alpha: 70 })),
    replicaPhasesFigure(replicaPhases({ activation: "relu", beta: ["0+", 1, 1e6, "inf"] })),
  ]) {
    const problems = [];
    const report = (message) => problems.push(message);
    compile(figure, { logger: { level() {}, info() {}, debug() {}, warn: report, error: report } });
    JSON.stringify(figure, (key, value) => {
      if (typeof value === "number" && !Number.isFinite(value)) report(key);
      return value;
    });
    t.same(problems, []);
  }
});
