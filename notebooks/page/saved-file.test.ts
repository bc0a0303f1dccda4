import { csvParse } from "d3-dsv";
import t from "tap";
import { csvWithSetting, fileName } from "./saved-file.js";

t.test("different settings get different names, which any file system takes", async (t) => {
  t.equal(fileName({ job: "fixedPoints", input: { K: 3, eta: "0.5" } }), "fixed-points_K=3_eta=0.5");
  const long = "x+".repeat(200);
  const formulas = ["x*2", "x/2", "x-2", "x^2", "x 2", "../x", `${long}1`, `${long}2`];
  const names = formulas.map((activation) => fileName({ job: "landscape", input: { activation } }));
  t.equal(new Set(names).size, formulas.length);
  for (const name of names) t.match(name, /^[\w.,=+()-]{1,130}$/);
});

t.test("the setting follows all columns of the data, with the defaults that the result used", async (t) => {
  const experiment = { K: 2, time: 9, N: [10, 20], init: { R: [[0, 1]], Q: 0.5 } };
  const frame = { result: { experiment }, rows: [{ time: 0 }, { time: 1, late: 2 }] };
  const rows = csvParse(csvWithSetting({ job: "compare", input: { K: "2" } }, frame));
  const keys = ["job", "K", "time", "N", "init.R", "init.Q", "version"].map((key) => `setting.${key}`);
  t.same(rows.columns, ["time", "late", ...keys]);
  t.same(
    rows.map((row) => Object.values(row).slice(0, -1)),
    [
      ["0", "", "compare", "2", "9", "10,20", "[[0,1]]", "0.5"],
      ["1", "2", "compare", "2", "9", "", "", "0.5"],
    ],
  );
});
