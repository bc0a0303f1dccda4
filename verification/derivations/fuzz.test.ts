import t from "tap";
import { check } from "./check.js";
import { checkHtml } from "./html.js";
import { lastClaim, mutatedWorksheet, picker, randomFormula } from "./testing.js";
import { WorksheetError } from "./worksheet-error.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 400);

t.test("a damaged worksheet gets a verdict that renders, or an error with its place", async (t) => {
  const pick = picker(3);
  const faults = [];
  let checked = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const worksheet = mutatedWorksheet(pick);
    try {
      const result = await check(worksheet, { topic: /R_pl/.test(worksheet) ? "online" : "replica" });
      if (/NaN|Infinity|\[object/.test(JSON.stringify(result) + (await checkHtml(result)))) faults.push(worksheet);
      checked++;
    } catch (error) {
      const placed = error instanceof WorksheetError && error.column >= 1 && error.column <= error.text.length + 1;
      if (!placed && !/holds no claim/.test(error.message)) faults.push([worksheet, String(error)]);
    }
  }
  t.same(faults, []);
  t.ok(checked > ROUNDS / 20);
});

t.test("a true rearrangement never fails, and a near miss is never verified", async (t) => {
  const pick = picker(4);
  const functions = ["sin", "atan", "tanh", "sqrt", "ln", "abs", "erf", "asin"];
  const faults = [];
  for (let i = 0; i < ROUNDS / 20; i++) {
    const [a, b] = [0, 1].map(() => `(${randomFormula(pick, functions, 2)})`);
    const [square, expanded] = [`(${a} + K ${b})^2`, `${a}^2 + 2 K ${a} ${b} + (K ${b})^2`];
    if ((await lastClaim(`${square} = ${expanded}`)).verdict === "failed") faults.push(square);
    if ((await lastClaim(`${square} = ${expanded} + 1e-12`)).verdict === "verified") faults.push(expanded);
  }
  t.same(faults, []);
});
