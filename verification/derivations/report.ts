// A result in words and as a table.
import { distinct } from "../../lib/arrays.js";
import { countOf, formatNumber } from "../../lib/format.js";
import type { Row } from "../../lib/table.js";
import { type CheckedClaim, type CheckResult, type Counterexample, claimsOf, describePoint } from "./result.js";

const placeOf = ({ at }: Counterexample): string => describePoint(Object.entries(at));

export function titleOf({ experiment }: CheckResult): string {
  return experiment.worksheet === undefined
    ? "Soft committee machines: problems 20 and 21, checked"
    : "Checked worksheet";
}

/** The verdict in a few words. */
export function verdictOf({ verdict, expected }: CheckedClaim): string {
  if (verdict === "undecided") return "Undecided";
  if (verdict === "failed") return expected === "failed" ? "Fails, as expected" : "Fails";
  return expected === "failed" ? "Verified numerically, but marked wrong" : "Verified numerically";
}

/** The sentences that follow the verdict: the method and residual, the link at fault, the counterexample, hints. */
export function detailsOf({ method, points, residual, link, counterexample, hints }: CheckedClaim): string[] {
  const details = [`Method: ${method}, at ${countOf(points, "point")}.`];
  if (residual !== null) details[0] += ` Residual ${formatNumber(residual, 2)}.`;
  if (link) details.push(`It is link ${link.number}: ${link.reading}.`);
  if (counterexample) {
    const at = placeOf(counterexample);
    const where = at ? `At ${at}, the` : "The";
    details.push(`${where} left side is ${counterexample.left} and the right side is ${counterexample.right}.`);
  }
  return [...details, ...hints];
}

export function summaryOf({ lines }: CheckResult): string {
  const claims = claimsOf(lines);
  const counts = distinct(claims.map(verdictOf)).map((verdict) => {
    const count = claims.filter((claim) => verdictOf(claim) === verdict).length;
    return `${count} ${verdict
      .toLowerCase()
      .replace("fails", count === 1 ? "fails" : "fail")
      .replace(",", "")}`;
  });
  return `${countOf(claims.length, "claim")}: ${counts.join(", ")}.`;
}

/** The result as plain text. */
export function checkText(result: CheckResult): string {
  const numbered = result.experiment.worksheet !== undefined && result.lines.length > 1;
  const blocks = result.lines.flatMap((line): string[] => {
    if (line.kind === "heading") return ["", line.text, "─".repeat([...line.text.replace(/\p{M}/gu, "")].length)];
    if (line.kind !== "claim" && line.kind !== "definition")
      return [line.text.replace(/(.{1,110})(?: +|$)/g, "$1\n").trimEnd()];
    const label = numbered ? `line ${line.line}: ` : "";
    if (line.kind === "definition") return [`  ${label}${line.reading}`, ...line.hints.map((hint) => `    ${hint}`)];
    const [first, ...rest] = detailsOf(line);
    const mark = { verified: "✓", failed: "✗", undecided: "?" }[line.verdict];
    return [
      `${mark} ${label}${line.reading}`,
      ...[`${verdictOf(line)}. ${first}`, ...rest].map((text) => `    ${text}`),
    ];
  });
  return [...blocks, ...(result.lines.length > 1 ? ["", summaryOf(result)] : [])].join("\n").replace(/^\n/, "");
}

/** One row for each claim. */
export function checkRows({ lines }: CheckResult): Row[] {
  return claimsOf(lines).map((claim) => {
    const { line, step, text, reading, verdict, expected, method, points, residual, counterexample } = claim;
    const at = counterexample && placeOf(counterexample);
    const [left, right] = [counterexample?.left, counterexample?.right].map((side) =>
      Number(side) ? Number(side) : side,
    );
    return {
      line,
      step,
      text,
      reading,
      verdict,
      expected,
      method,
      points,
      residual,
      link: claim.link?.number,
      at,
      left,
      right,
      hints: claim.hints.join(" "),
    };
  });
}
