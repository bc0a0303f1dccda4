import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { figure, layer, linearAxis, logAxis, panel } from "./figure.js";
import { writeFigure } from "./figure-file.js";
import { jsonPieces } from "./format.js";
import { toSvg } from "./svg.js";
import { toCsv } from "./table.js";

const rows = [
  { t: 0, e: 1 },
  { t: 100, e: 1e-11 },
];
const drawn = (title) =>
  figure(title, [panel([layer(rows, "line", { x: linearAxis("t", "t"), y: logAxis("e", "ε_g", [1, 1e-11, 0]) })])]);

t.test("a figure has subscripts, powers of ten and plain tick labels", async (t) => {
  const svg = await toSvg(drawn("title"));
  for (const part of [/ε<tspan baseline-shift="sub"[^>]*>g</, />10⁻¹⁰</, />100</]) t.match(svg, part);
});

t.test("users' text stays text in a page and in a spreadsheet", async (t) => {
  const path = join(t.testdir(), "<b>.html");
  await writeFigure(drawn("<script>alert(1)</script> a_<i>"), path);
  t.notMatch(readFileSync(path, "utf8"), /<script|<b>|<i>/);
  t.equal(toCsv([{ g: "=1+x", h: "max(x, 0)", R: -1 }]), 'g,h,R\n\'=1+x,"max(x, 0)",-1\n');
});

t.test("a PNG shows its text", async (t) => {
  const folder = t.testdir();
  const png = async (title) => {
    await writeFigure(drawn(title), join(folder, "a.png"));
    return readFileSync(join(folder, "a.png"));
  };
  t.notOk((await png("α")).equals(await png("β")));
});

t.test("JSON in pieces is the same text, and no piece holds a long list", async (t) => {
  const points = Array.from({ length: 100 }, (_, time) => ({
    time,
    R: [[time / 7]],
    end: time ? undefined : Infinity,
  }));
  const result = {
    left: undefined,
    runs: [{ points, 'a"b': [undefined, null, "null", Number.NaN] }],
    none: [],
    K: Infinity,
  };
  const pieces = [...jsonPieces(result)];
  t.equal(
    pieces.join(""),
    JSON.stringify(result, (_key, item) => (item === Infinity ? "Infinity" : item)),
  );
  t.ok(pieces.every((piece) => piece.length < 60));
});
