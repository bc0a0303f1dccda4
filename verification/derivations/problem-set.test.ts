import t from "tap";
import { check } from "./check.js";
import { PROBLEM_SET } from "./problem-set.js";
import { claimsOf } from "./result.js";

const solution = await check();
const claims = claimsOf(solution.lines);
const lines = PROBLEM_SET.general.split("\n");

t.test("every step is verified, and every printed erratum fails", async (t) => {
  t.ok(solution.passed);
  t.same(
    claims.filter(({ hints, verdict }) => verdict === "verified" && hints.length > 0),
    [],
    "with no point skipped",
  );
  t.equal(claims.filter(({ verdict }) => verdict === "failed").length, 10);
});

t.test("an error of 1e-12 planted in each step is caught", async (t) => {
  const sound = claims.filter(({ expected }) => expected === "verified");
  const planted = lines.map((text, i) => {
    if (!sound.some(({ line }) => line === i + 1)) return text.startsWith("wrong:") ? "" : text;
    return text.includes(" point ") ? `${text} + 1e-12` : `1e-12 + ${text}`;
  });
  const caught = claimsOf((await check(planted.join("\n"))).lines);
  t.equal(caught.length, sound.length);
  for (const { verdict, step, line } of caught) t.equal(verdict, "failed", `${step}, line ${line}`);
});

t.test("a slip in the general theory is caught by the steps that rest on it", async (t) => {
  const slips = [
    ["s - c r/(1 + p)", "s - c r/(1 + q)", "20(a)"],
    ["2 I(Q, 1, Rbar(i, k))", "2 I(Q, Q, Rbar(i, k))", "20(b)"],
  ];
  for (const [right, wrong, step] of slips) {
    const part = PROBLEM_SET.online.split("## 20(b). The error on")[0].replace(right, wrong);
    t.match(claimsOf((await check(part)).lines).find(({ verdict }) => verdict === "failed").step, step);
  }
});
