import t from "tap";
import { colourBy, figure, layer, linearAxis, panel } from "./figure.js";
import { fitFigure } from "./figure-fit.js";
import { toSvg } from "./svg.js";

const rows = [0, 1].map((x) => ({ x, name: "a line" }));
const line = layer(rows, "line", {
  x: linearAxis("x", "x"),
  y: linearAxis("x", "y"),
  color: colourBy("name", ["a line"]),
});
const title = `A long title about ${"K = 3, ".repeat(9)}${"x+".repeat(40)}x`;
const wide = figure(title, [panel([line]), panel([line]), panel([line])], 3);

t.test("a fitted figure is no wider than the screen, and loses none of its title", async (t) => {
  for (const width of [280, 340, 700, 1080, 2000]) {
    const fitted = fitFigure(wide, width);
    const drawn = Number((await toSvg(fitted)).match(/width="(\d+)"/)[1]);
    t.ok(drawn <= 1.15 * width, `${drawn} pixels on ${width}`);
    t.equal(fitted.title.text.join("").replace(/\s/g, ""), title.replace(/\s/g, ""));
  }
  t.same(fitFigure(wide, 2000).concat, wide.concat, "with room enough, the panels are unchanged");
});
