import t from "tap";
import { compileFormula } from "../../lib/formula/compile.js";
import { FUNCTIONS } from "../../lib/formula/functions.js";
import { readFormula } from "../../lib/formula/read.js";
import { near } from "../../lib/testing.js";
import { arithmetic, maybeZero } from "./ball.js";
import { topicScope } from "./declare.js";
import { differentiate } from "./derivative.js";
import { evaluator } from "./evaluate.js";
import { startWorksheet } from "./limits.js";
import { expand } from "./scope.js";
import { picker, randomFormula } from "./testing.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 300);

function termOf(text) {
  startWorksheet();
  return expand(readFormula(text), topicScope("general"));
}
const at = (term, x, digits = 60) => evaluator(new Map([["x", String(x)]]), digits)(term);

t.test("every function agrees with its double-precision form, or is complex where that is NaN", async (t) => {
  for (const [name, { length }] of FUNCTIONS) {
    const text = `${name}(${["x", "-0.5", "2"].slice(0, length).join(", ")})`;
    const [term, double] = [termOf(text), compileFormula(readFormula(text), "x")];
    const xs = [-7, -0.6, 0.3, 1.7, 9];
    const got = xs.map((x) => at(term, x)).map((ball) => (ball === "complex" ? 99 : ball.value.toNumber()));
    near(
      t,
      got,
      xs.map(double).map((y) => (Number.isNaN(y) ? 99 : y)),
      { relative: 1e-12 },
      name,
    );
  }
});

t.test("the series agree with published digits and with BigNumber's own arctangent", async (t) => {
  const erf1 = "0.84270079294971486934122063508260925929606699796630";
  t.ok(at(termOf("erf(x)"), 1).value.minus(erf1).abs().lt(1e-49));
  for (const x of [1e-9, 0.4, -1, 1.02, 30]) {
    const { value } = at(termOf("atan(x)"), x);
    t.ok(
      value
        .div(arithmetic(120).number(String(x)).value.atan())
        .minus(1)
        .abs()
        .lt(1e-57),
      `atan ${x}`,
    );
  }
});

t.test("the error bound at 60 digits covers the value at 240", async (t) => {
  const pick = picker(1);
  const faults = [];
  let compared = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const [text, x] = [
      randomFormula(pick, [...FUNCTIONS.keys()], 3),
      pick([-40, -1, -0.2, 0, 1e-25, 0.7, 1, 6.1, 13, 1e9]),
    ];
    const term = termOf(text);
    const [coarse, fine] = [at(term, x), at(term, x, 240)];
    if (typeof coarse === "string" || typeof fine === "string") continue;
    compared++;
    if (!maybeZero(arithmetic(240).subtract(fine, { ...coarse, error: coarse.error - 0.9 }))) faults.push([text, x]);
  }
  t.same(faults, []);
  t.ok(compared > ROUNDS / 2);
});

t.test("symbolic derivatives agree with difference quotients", async (t) => {
  const pick = picker(2);
  const faults = [];
  let compared = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const [text, x] = [randomFormula(pick, [...FUNCTIONS.keys()], 3), pick(["-1.3", "0.41", "2.2"])];
    const term = termOf(text);
    const [slope, here, there] = [at(differentiate(term, "x"), x), at(term, x), at(term, `${x}${"0".repeat(24)}1`)];
    if ([slope, here, there].some((ball) => typeof ball === "string" || ball.size > 6 || ball.error > -45)) continue;
    const step = at(termOf("x"), `${x}${"0".repeat(24)}1`).value.minus(x);
    compared++;
    if (there.value.minus(here.value).div(step).minus(slope.value).abs().gt(1e-12)) faults.push([text, x]);
  }
  t.same(faults, []);
  t.ok(compared > ROUNDS / 2);
});
