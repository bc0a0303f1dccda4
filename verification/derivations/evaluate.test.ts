import math from "mathjs/lib/browser/math.js";
import t from "tap";
import { compileFormula } from "../../lib/formula/compile.js";
import { FUNCTIONS } from "../../lib/formula/functions.js";
import { readFormula } from "../../lib/formula/read.js";
import { near } from "../../lib/testing.js";
import { arithmetic, decades, maybeZero, parseBall, sizeOf, toDecimal, toNumber, upperSize } from "./ball.js";
import { topicScope } from "./declare.js";
import { differentiate } from "./derivative.js";
import { evaluator } from "./evaluate.js";
import { startWorksheet } from "./limits.js";
import { expand } from "./scope.js";
import { apply, variable } from "./term.js";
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
    const got = xs.map((x) => at(term, x)).map((ball) => (ball === "complex" ? 99 : toNumber(ball)));
    near(
      t,
      got,
      xs.map(double).map((y) => (Number.isNaN(y) ? 99 : y)),
      { relative: 1e-12 },
      name,
    );
  }
});

t.test("the elementary functions agree with mathjs's BigNumbers to 110 digits", async (t) => {
  const Big = math.BigNumber.clone({ precision: 130 });
  for (const name of ["sqrt", "exp", "ln", "sin", "atan", "tanh"]) {
    const gaps = ["3e-3", "0.4", "1.02", "7.7", "345.6"].map((x) => {
      const expected = parseBall(new Big(x)[name]().toString());
      return decades(arithmetic(120).subtract(at(termOf(`${name}(x)`), x, 120), expected), expected);
    });
    t.ok(Math.max(...gaps) < -110, name);
  }
});

t.test("erf, erfc and Γ agree with mpmath, also where a double underflows", async (t) => {
  // mp.dps = 60; nstr(f(mpf(x)), 40)
  const expected = [
    ["erf", "1", "0.8427007929497148693412206350826092592961"],
    ["erf", "-0.001", "-0.001128378790969236379948477656904812599247"],
    ["erfc", "5.5", "7.357847917974398063068362398570090208223e-15"],
    ["erfc", "17", "1.021228015094260881145599235077652994402e-127"],
    ["erfc", "18", "6.082369231816399307668466715702274949588e-143"],
    ["erfc", "1e10", "4.350439886024297111615576460950614733894e-43429448190325182776"],
    ["gamma", "0.3", "2.991568987687590628312516515904917791113"],
    ["gamma", "-2.5", "-0.9453087204829418812256893244486107641587"],
    ["gamma", "1000.5", "1.272301195695055464182244180377444569507e+2566"],
  ];
  for (const [name, x, digits] of expected) {
    const term = apply(name, variable("x"));
    t.equal(toDecimal(at(term, x, 120), 40), toDecimal(parseBall(digits), 40), `${name}(${x})`);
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
    if (
      !maybeZero(arithmetic(240).subtract(fine, { ...coarse, mid: 10n * coarse.mid, exponent: coarse.exponent - 1n }))
    )
      faults.push([text, x]);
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
    if (
      [slope, here, there].some(
        (ball) => typeof ball === "string" || sizeOf(ball) > 6 || upperSize({ ...ball, mid: 0n }) > -45,
      )
    )
      continue;
    const { subtract, divide } = arithmetic(60);
    const step = subtract(parseBall(`${x}${"0".repeat(24)}1`), parseBall(x));
    compared++;
    if (upperSize(subtract(divide(subtract(there, here), step), slope)) > -12) faults.push([text, x]);
  }
  t.same(faults, []);
  t.ok(compared > ROUNDS / 2);
});
