import { readFileSync } from "node:fs";
import t from "tap";
import { check } from "../check.js";
import { checkHtml } from "../html.js";
import { checkSummary, checkText } from "../report.js";
import { picker } from "../testing.js";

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

t.test("a damaged solution gets a result that renders, or a clear error", async (t) => {
  const pick = picker(5);
  const scraps =
    String.raw`$ $$ \\ & { } ( ) = \[ \] % - , . for let where \quad \text{and} \Rightarrow \underbrace \stackrel \dots x`.split(
      " ",
    );
  const faults = [];
  for (let i = 0; i < Number(process.env.FUZZ_ROUNDS ?? 150); i++) {
    const [name, markup] = pick(SOLUTIONS);
    const lines = readFileSync(`examples/solutions/${name}`, "utf8").split("\n");
    const start = pick([...lines.keys()]);
    const words = lines
      .slice(start, start + 3)
      .join(" \n ")
      .split(" ");
    for (let edits = 0; edits < 3; edits++) words.splice(pick([...words.keys()]), pick([0, 1]), pick(scraps));
    try {
      const result = await check(words.join(" "), { markup, topic: "online" });
      if (/undefined|NaN/.test(checkText(result) + (await checkHtml(result)))) faults.push(words.join(" "));
    } catch (error) {
      if (error.name !== "InputError") faults.push([words.join(" "), error.stack]);
    }
  }
  t.same(faults, []);
});
