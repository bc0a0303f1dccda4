import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { colourBy, figure, layer, linearAxis, logAxis, panel } from "../figure.js";
import { writeFigure } from "../figure-file.js";
import { fitFigure } from "../figure-fit.js";
import { axisOf, entriesOf, layersOf, panelsOf, rowsOf } from "../figure-parts.js";
import { withRecord } from "../figure-record.js";
import { experimentText } from "../file-text.js";
import { toSvg } from "../svg.js";
import { styleFigure } from "./restyle.js";

const times = [0, 1, 10, 100];
const x = linearAxis("time", "time t = steps/N");
const curves = (values) =>
  Object.entries(values).flatMap(([name, of]) => times.map((time) => ({ time, name, value: of(time) })));
const lines = (title, values, color = colourBy("name", Object.keys(values))) =>
  panel([layer(curves(values), "line", { x, y: linearAxis("value", title), color })]);
const errors = curves({ error: (time) => 1 / (1 + time) });
const drawn = figure("A heading", [
  panel([layer(errors, "line", { x, y: logAxis("value", "generalization error ε_g", [1, 0.01]) })]),
  lines("student–teacher overlaps", { R: (time) => time / 100, S: () => -0.1 }),
  lines("student overlaps Q_ik", { "a legend entry that is much too long for one column of a journal": Math.sqrt }),
]);
const styled = async (options, from = drawn) => {
  const { figure, notes } = await styleFigure(from, options);
  return { figure, notes, panels: panelsOf(figure) };
};
const texts = async (figure) => [...(await toSvg(figure)).matchAll(/>([^<]+)</g)].map((match) => match[1]);

t.test("panels go by number, symbol or legend entry", async (t) => {
  const { panels } = await styled({ panels: "q,EPSILON,s" });
  t.same(panels, [drawn.concat[2], drawn.concat[0], drawn.concat[1]]);
  t.same((await styled({ panels: 2 })).panels, [drawn.concat[1]]);
});

t.test("bad options are refused by name", async (t) => {
  const cases = [
    [{ panels: "v" }, /^figure.panels: there is no v .* 1 \(generalization error ε_g against time.*; 3 \(/],
    [{ panels: "overlaps" }, /could be the panel 2 .*; 3 /],
    [{ log: "z" }, /^figure.log: there is no z .* An axis is x or y/],
    [{ panels: 1, log: "R.y" }, /not among the chosen/],
    [{ log: "x", linear: "x" }, /both log and linear/],
    [{ range: "y=0:1" }, /must be above 0/],
    [{ range: "x=200:300" }, /nothing of time t = steps\/N, which runs from 0 to 100/],
    [{ range: "x=2:1" }, /lower end to the higher/],
    [{ range: "1:2" }, /such as x=1:100/],
    [{ width: 8.6 }, /^figure.width: .* with its unit/],
    [{ width: "2cm" }, /^figure.width: leaves no room/],
    [{ preset: "one-column", height: "3cm" }, /^figure.height: leaves no room/],
    [{ colour: "red" }, /^figure.colour: is not one of preset/],
  ];
  for (const [options, message] of cases) await t.rejects(styleFigure(drawn, options), { message });
});

t.test("a log axis says what it leaves out, and the legend follows", async (t) => {
  const { panels, notes } = await styled({ log: "x,R.y", range: { x: [null, 50] } });
  t.same(notes, [
    "The log axis of time t = steps/N leaves out the points at 0.",
    "The log axis of student–teacher overlaps leaves out the points at or below 0. Whole curves are missing: S.",
  ]);
  for (const one of panels) t.same(axisOf(one, "x").scale, { type: "log", domain: [1 / 1.15, 50], nice: false });
  t.same(entriesOf(panels[1], "color"), ["R"]);
  const negative = figure("", [lines("S", { S: () => -1 })]);
  await t.rejects(styleFigure(negative, { log: "y" }), { message: /S has no value above 0/ });
});

t.test("a constant is flat, a small quantity is not, and a legend lists what is drawn", async (t) => {
  const domain = (of) =>
    axisOf(figure("", [lines("Q", { Q: of })]).concat[0], "y").scale.domain?.map((end) => end.toFixed(3));
  t.same(
    domain((time) => 1 + 1e-12 * time),
    ["0.900", "1.100"],
  );
  t.same(
    domain((time) => 1e-18 * time),
    ["-1.000", "1.000"],
  );
  t.equal(
    domain((time) => 1e-12 * (1 + time)),
    undefined,
  );
  const listed = await texts(figure("", [lines("y", { here: Math.sqrt }, colourBy("name", ["absent", "here"]))]));
  t.same([listed.includes("here"), listed.includes("absent")], [true, false]);
});

t.test("a panel on its own takes over the legend that it relied on", async (t) => {
  const color = colourBy("name", ["branch"]);
  const two = figure("", [
    lines("R", { branch: Math.sqrt }, { ...color, legend: null }),
    lines("S", { branch: Math.sqrt }),
  ]);
  t.ok((await texts((await styled({ panels: "R" }, two)).figure)).includes("branch"));
});

t.test("an overlay's columns go to the panels that they name", async (t) => {
  const overlay = join(t.testdir(), "<i>.csv");
  const marks = async (text) => {
    writeFileSync(overlay, text);
    const { panels, notes, figure } = await styled({ overlay });
    const points = panels.map((one) => layersOf(one).slice(2).flatMap(rowsOf));
    return {
      points: points.map((rows) => rows.map(({ x, y, low, high }) => [x, y, low, high])),
      notes,
      panels,
      figure,
    };
  };
  const named = await marks("Time;EPS_G;s;S std;seed\r\n5;8;0,5;0,25;1\r\n");
  t.same(named.points, [[[5, 8, 8, 8]], [[5, 0.5, 0.25, 0.75]], []]);
  t.match(named.notes, [/no panel shows seed\.$/]);
  t.ok(axisOf(named.panels[0], "y").scale.domain[1] > 8, "the axis reaches the points");
  t.ok((await texts(named.figure)).includes("&lt;i&gt;: s"));
  for (const text of ["5 0.5 0.25", "t,epsilon,error\n5,0.5,0.25", "X,Y,yerr\n5,0.5,0.25"])
    t.same((await marks(text)).points, [[[5, 0.5, 0.25, 0.75]], [], []], text);
  await t.rejects(marks("t,R,S,err\n1,2,3,4"), { message: /err could belong to several/ });
  await t.rejects(marks("t,time,R\n1,2,3"), { message: /"t" and "time" could each be/ });
  await t.rejects(marks("steps,loss\n1,2"), { message: /no two of its columns \(steps, loss\)/ });
  await t.rejects(marks("t,R,err\n1,2,-3"), { message: /line 2: the error -3 is negative/ });
});

t.test("a sized figure keeps its axis titles on a phone", async (t) => {
  const { figure } = await styled({ preset: "two-column", panels: 1 });
  t.ok((await texts(fitFigure(figure, 358))).includes("time t = steps/N"));
});

t.test("a column that no page holds is pointed out", async (t) => {
  const { notes } = await styled({ preset: "one-column", fontSize: 14 });
  t.match(notes.at(-1), /taller than a page/);
});

t.test("a drawing that fails is not passed off as whole", async (t) => {
  const failing = { data: { values: [{}] }, transform: [{ calculate: "datum.a.b", as: "c" }], mark: "point" };
  await t.rejects(toSvg(failing), /Vega cannot draw this figure/);
});

t.test("a file has its stated size, and gives its experiment back", async (t) => {
  const folder = t.testdir();
  const experiment = { activation: 'max(x, 0) <"ε"> \\ &', K: Number.POSITIVE_INFINITY };
  const recorded = withRecord(drawn, { experiment, version: "1" });
  const { figure } = await styled({ preset: "one-column", height: "4in", panels: "Q" }, recorded);
  const saved = {};
  for (const ending of ["pdf", "svg", "png", "html"]) {
    const path = join(folder, `a.${ending}`);
    await writeFigure(figure, path);
    saved[ending] = readFileSync(path);
    t.same(JSON.parse(experimentText(readFileSync(path), path)).experiment, { ...experiment, K: "Infinity" }, ending);
  }
  // 86 mm are 243.78 pt, or 2031 dots at 600 per inch. 4 in are 288 pt, met to half a pixel.
  const [, width, height] = String(saved.pdf).match(/MediaBox \[0 0 (\S+) (\S+)\]/);
  t.same([Number(width).toFixed(2), Math.round(height)], ["243.78", 288]);
  t.match(String(saved.pdf), /\/FontFile2/);
  t.notMatch(String(saved.pdf), /Helvetica|\/Subtype \/Image/);
  t.match(String(saved.svg), /^<svg[^>]* width="243.78pt"[^>]* viewBox="0 0 335 /, "11 of its pixels are 8 pt");
  t.equal(saved.png.readUInt32BE(16), 2031);
});
