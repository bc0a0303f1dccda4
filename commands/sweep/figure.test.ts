import t from "tap";
import { numberLines } from "../../figures/grid/lines.js";
import { toSvg } from "../../lib/svg.js";
import { sweep, sweepFigure } from "./index.js";

const run = (command, input) => sweep(command, input, { save: false, threads: 1 });
/** The titles of x, y and colour in each panel. */
const titles = ({ concat }) =>
  concat.map(({ layer: [{ encoding }] }) => ["x", "y", "color"].map((c) => encoding[c]?.title));

t.test("x is the number with most values, unless another is chosen", async (t) => {
  const result = await run("plateau", { K: [2, 3], eta: [0.1, 0.2, 0.3], scaling: "unit,sqrt,mean" });
  t.same(titles(sweepFigure(result))[0], ["η", "ε_g", "K, scaling"]);
  const chosen = sweepFigure(result, { x: "scaling", y: ["escape-rate"], colour: "eta" });
  t.same(titles(chosen), [["scaling", "escape rate", "η"]]);
  t.match(await toSvg(chosen), /sqrt/);
  t.throws(() => sweepFigure(result, { x: "alpha" }), { message: /^x: the table has no column alpha. It has K,/ });
});

t.test("curves over time have a panel, and can be the only one", async (t) => {
  const result = await run("simulate", { K: 2, eta: [0.5, 1], N: 20, time: 5, runs: 2 });
  t.same(titles(sweepFigure(result))[0], ["t", "ε_g", "η"]);
  t.same(titles(sweepFigure(result, { x: "time", y: ["Q"] })), [["t", "Q", "η"]]);
  t.match(await toSvg(sweepFigure(result)), /final/);
});

t.test("a line breaks at a gap, and rows at one place get lines of their own", async (t) => {
  const at = (places) => places.map((place) => ({ place, series: "" }));
  t.same(numberLines(at([0, 1, 3, 4]), false), [0, 0, 1, 1]);
  t.same(numberLines(at([0, 1, 3, 4]), true), [0, 0, 0, 0]);
  t.same(numberLines(at([0, 0, 1, 1]), false), [0, 1, 0, 1]);
});
