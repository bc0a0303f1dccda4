// A result in words and as a table.
import { distinct } from "../../lib/arrays.js";
import { countOf, formatNumber } from "../../lib/format.js";
import type { Row } from "../../lib/table.js";
import {
  type CheckedClaim,
  type CheckedLine,
  type CheckResult,
  type Counterexample,
  claimsOf,
  describePoint,
} from "./result.js";

const placeOf = ({ at }: Counterexample): string => describePoint(Object.entries(at));

export function titleOf({ experiment }: CheckResult): string {
  return experiment.worksheet === undefined
    ? "Soft committee machines: problems 20 and 21, checked"
    : "Checked worksheet";
}

/** The verdict in a few words. */
export function verdictOf({ verdict, expected, holdsAt }: CheckedClaim): string {
  if (verdict === "undecided") return "Undecided";
  if (verdict === "failed") return expected === "failed" ? "Fails, as expected" : "Fails";
  if (expected === "failed") return "Verified numerically, but marked wrong";
  return holdsAt ? `Holds at the ${/saddle/.test(holdsAt) ? "saddle" : "fixed"} point` : "Verified numerically";
}

/** The sentences that follow the verdict: the method and what it covers, the link at fault, the counterexample, hints. */
export function detailsOf(claim: CheckedClaim): string[] {
  const { verdict, method, points, residual, digits, range, holdsAt, link, counterexample, hints } = claim;
  const details = [`Method: ${method}, at ${countOf(points, "point")}.`];
  if (residual !== null) details[0] += ` Residual ${formatNumber(residual, 2)}.`;
  if (verdict === "verified") {
    if (digits !== undefined && !method.includes(`${digits} digits`))
      details[0] += ` The sides agree to ${countOf(digits, "digit")}; a smaller difference would not show.`;
    if (holdsAt) details.push(`It is no identity, but holds at ${holdsAt}.`);
    if (range) details.push(`Range: ${range}.`);
  }
  if (link) details.push(`It is link ${link.number}: ${link.reading}.`);
  if (counterexample) {
    const at = placeOf(counterexample);
    const where = at ? `At ${at}, the` : "The";
    details.push(`${where} left side is ${counterexample.left} and the right side is ${counterexample.right}.`);
  }
  return [...details, ...hints];
}

/** A line that is not prose, as every output shows it: a formula, or else the text as typed, and the words under it. */
export interface Entry {
  /** `erratum` is a claim that fails as expected. A claim marked wrong that holds is `failed`. */
  status: "verified" | "failed" | "erratum" | "undecided" | "unreadable" | "given";
  text: string;
  tex?: string;
  verdict?: string;
  details: string[];
}

export function entryOf(line: Exclude<CheckedLine, { kind: "heading" | "comment" }>): Entry {
  switch (line.kind) {
    case "definition":
      return { status: "given", text: line.reading, tex: line.tex, details: line.hints };
    case "assumption": {
      const details = line.used ? [] : ["It is not checked, and no claim rests on it."];
      return { status: "given", text: line.text, verdict: line.used ? "Assumed" : "Taken as notation", details };
    }
    case "unreadable": {
      const details = [`Line ${line.line}, column ${line.column}: ${line.reason}.`];
      return { status: "unreadable", text: line.text.trim(), verdict: "Cannot be read", details };
    }
    case "claim": {
      const { verdict, expected, reading, tex } = line;
      const status =
        verdict === "undecided" || expected === "verified" ? verdict : verdict === "failed" ? "erratum" : "failed";
      return { status, text: reading, tex, verdict: verdictOf(line), details: detailsOf(line) };
    }
  }
}

export const isProse = (line: CheckedLine): line is CheckedLine & { kind: "heading" | "comment" } =>
  line.kind === "heading" || line.kind === "comment";

const countKind = (lines: readonly CheckedLine[], kind: CheckedLine["kind"]): number =>
  lines.filter((line) => line.kind === kind).length;

export function summaryOf({ lines }: CheckResult): string {
  const claims = claimsOf(lines);
  const counts = distinct(claims.map(verdictOf)).map((verdict) => {
    const count = claims.filter((claim) => verdictOf(claim) === verdict).length;
    const words = verdict.toLowerCase().replace(",", "");
    return `${count} ${count === 1 ? words : words.replace(/^(fail|hold)s/, "$1")}`;
  });
  const [unread, assumed] = [countKind(lines, "unreadable"), countKind(lines, "assumption")];
  if (unread > 0) counts.push(`${unread} cannot be read`);
  const given = assumed > 0 ? ` ${countOf(assumed, "formula")} taken as given.` : "";
  return `${countOf(claims.length + unread, "claim")}: ${counts.join(", ")}.${given}`;
}

/** How much of a long line is shown, before and after the place that cannot be read. */
const EXCERPT = { before: 60, length: 110 };

/** The part of a line around a column, and under it a pointer to the column. */
export function excerptOf({ text, column }: { text: string; column: number }): [string, string] {
  const characters = [...text.replace(/\p{Cc}/gu, " ")];
  const from = Math.max(column - EXCERPT.before, Math.min(text.search(/\S|$/), column - 1));
  const before = characters.slice(from, column - 1).filter((character) => !/\p{M}/u.test(character));
  return [characters.slice(from, from + EXCERPT.length).join(""), `${" ".repeat(before.length)}^`];
}

/** The result as plain text. */
export function checkText(result: CheckResult): string {
  const numbered = result.experiment.worksheet !== undefined && result.lines.length > 1;
  const blocks = result.lines.flatMap((line): string[] => {
    if (line.kind === "heading") return ["", line.text, "─".repeat([...line.text.replace(/\p{M}/gu, "")].length)];
    if (isProse(line)) return [line.text.replace(/(.{1,110})(?: +|$)/g, "$1\n").trimEnd()];
    const label = numbered ? `line ${line.line}: ` : "";
    if (line.kind === "unreadable") {
      return [
        `! line ${line.line}, column ${line.column}: cannot be read: ${line.reason}.`,
        ...excerptOf(line).map((text) => `    ${text}`),
      ];
    }
    const { text, verdict, details } = entryOf(line);
    if (line.kind === "assumption") return [`  ${label}${verdict?.toLowerCase()}: ${text.replace(/\p{Cc}/gu, " ")}`];
    const mark = line.kind === "claim" ? { verified: "✓", failed: "✗", undecided: "?" }[line.verdict] : " ";
    const said = verdict ? details.with(0, `${verdict}. ${details[0]}`) : details;
    return [`${mark} ${label}${text}`, ...said.map((sentence) => `    ${sentence}`)];
  });
  return [...blocks, ...(result.lines.length > 1 ? ["", summaryOf(result)] : [])].join("\n").replace(/^\n/, "");
}

/** A solution in one row: the worst of its verdicts, their counts, and the first line that did not pass. */
export function checkSummary({ lines }: Pick<CheckResult, "lines">) {
  const entries = lines.flatMap((line) => (isProse(line) ? [] : { line: line.line, ...entryOf(line) }));
  const having = (status: Entry["status"]): typeof entries => entries.filter((entry) => entry.status === status);
  const [failed, unreadable, undecided] = [having("failed"), having("unreadable"), having("undecided")];
  const [worst] = [...failed, ...unreadable, ...undecided];
  return {
    result: worst?.status ?? "passed",
    claims: countKind(lines, "claim") + unreadable.length,
    verified: having("verified").length + having("erratum").length,
    failed: failed.length,
    undecided: undecided.length,
    unreadable: unreadable.length,
    assumed: countKind(lines, "assumption"),
    line: worst?.line ?? null,
    problem: worst?.text ?? null,
  };
}

/** One row for each claim, also for one that cannot be read. */
export function checkRows({ lines }: CheckResult): Row[] {
  return lines.flatMap<Row>((each) => {
    if (each.kind !== "claim" && each.kind !== "unreadable") return [];
    const claim: Partial<Omit<CheckedClaim, "verdict">> & { verdict: string } =
      each.kind === "claim"
        ? each
        : { line: each.line, text: each.text.trim(), verdict: each.kind, hints: [each.reason] };
    const { line, step, text, reading, verdict, expected, method, points, residual, counterexample } = claim;
    const at = counterexample && placeOf(counterexample);
    const [left, right] = [counterexample?.left, counterexample?.right].map((side) =>
      Number(side) ? Number(side) : side,
    );
    return {
      ...{ line, step, text, reading, verdict, expected, method, points, residual },
      ...{ link: claim.link?.number, at, left, right, hints: claim.hints?.join(" ") },
      ...{ range: claim.range, digits: claim.digits, holdsAt: claim.holdsAt },
    };
  });
}
