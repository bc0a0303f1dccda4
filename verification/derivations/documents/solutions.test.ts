import { readFileSync } from "node:fs";
import t from "tap";
import { check } from "../check.js";
import { checkSummary } from "../report.js";

/** Each solution in `examples/`, its number of claims, and slips to plant in it with the line that must then fail. */
const SOLUTIONS = [
  [
    "plateau.tex",
    "latex",
    15,
    [
      ["- \\frac{K R}", "+ \\frac{K R}", 20],
      ["=1/(2K)", "=1/K", 39],
      ["K=3", "K=4", 43],
    ],
  ],
  [
    "saddle.md",
    "markdown",
    11,
    [
      ["- \\frac{2\\alpha", "+ \\frac{2\\alpha", 17],
      ["$D = 1 +", "$D = 2 +", 17],
      ["0.01502", "0.01503", 34],
    ],
  ],
  [
    "plateau.txt",
    "text",
    9,
    [
      ["- 2 K asin", "- 3 K asin", 15],
      ["c = 1/6", "c = 1/5", 20],
    ],
  ],
];

for (const [name, markup, claims, slips] of SOLUTIONS) {
  t.test(`${name} passes, and fails at each planted slip`, async (t) => {
    const text = readFileSync(`examples/solutions/${name}`, "utf8");
    t.has(checkSummary(await check(text, { markup })), { result: "passed", claims });
    for (const [right, wrong, line] of slips) {
      t.has(
        checkSummary(
          await check(
            text.replace(right, () => wrong),
            { markup },
          ),
        ),
        { result: "failed", line },
        wrong,
      );
    }
  });
}
