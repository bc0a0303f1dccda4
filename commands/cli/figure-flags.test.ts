import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { axisOf, entriesOf } from "../../lib/figure-parts.js";
import { committee } from "./testing.js";

const EXPERIMENT = `K: 2
T: [[1, 0], [0, 2]]
eta: 1
time: 5
points: 6
Figure: { panels: [R], log: x, overlay: mine.csv }
`;

t.test("a file's figure section is overridden by flags, and the figure serves as the experiment", async (t) => {
  const cwd = t.testdir({ in: { "e.yaml": EXPERIMENT, "mine.csv": "t,R\n1,0.5\n" } });
  const run = (line) => committee(line.split(" "), { cwd });
  const read = (name) => JSON.parse(readFileSync(join(cwd, name), "utf8"));
  const first = run("dynamics in/e.yaml --csv --linear x --plot a.json");
  const [panel, ...others] = read("a.json").concat;
  t.same([others, axisOf(panel, "x").scale.type], [[], undefined]);
  t.same(entriesOf(panel, "shape"), ["i = 1", "i = 2", "mine"]);
  t.same(entriesOf(panel, "strokeDash"), ["n = 1", "n = 2"]);
  t.equal(run("dynamics a.json --csv --plot b.json").stdout, first.stdout);
  t.same(read("b.json").concat, [panel]);
  t.match(run("dynamics in/e.yaml --width 5cm"), {
    status: 2,
    stderr: /--width: styles a figure, and so needs --plot/,
  });
});
