import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { CHECK_LIMITS } from "./limits.js";
import { PROBLEM_SET } from "./problem-set.js";
import { type CheckedLine, type CheckInput, type CheckResult, claimsOf, MARKUPS, type Markup } from "./result.js";
import { requireTopic } from "./topics.js";
import { WorksheetError } from "./worksheet-error.js";

/** A line may be a whole paragraph. Telling its words from its formulas takes the square of its length. */
const LONGEST_LINE = 5000;

/** The solution needs no `topic:` lines, nor a warning where it shows a topic's formula by defining it again. */
function forReaders(line: CheckedLine): CheckedLine[] {
  if (line.kind !== "definition") return [line];
  return line.text.startsWith("topic:") ? [] : [{ ...line, hints: [] }];
}

/** Refuses a worksheet that is no text, or is past a limit. */
function requireWorksheet(worksheet: unknown): asserts worksheet is string | undefined {
  if (worksheet === undefined) return;
  if (typeof worksheet !== "string") throw new InputError("worksheet: must be text.");
  if (worksheet.length > CHECK_LIMITS.characters) {
    throw new InputError(`worksheet: is longer than the limit of ${CHECK_LIMITS.characters} characters.`);
  }
  const lines = worksheet.trimEnd().split(/\r\n?|\n/);
  const long = lines.findIndex((line) => line.length > LONGEST_LINE);
  if (long >= 0)
    throw new InputError(`worksheet: has more than the limit of ${LONGEST_LINE} characters in line ${long + 1}.`);
  if (lines.length > CHECK_LIMITS.lines) {
    throw new InputError(`worksheet: is longer than the limit of ${CHECK_LIMITS.lines} lines.`);
  }
}

function markupOf(typed: unknown, worksheet = ""): Markup {
  const markup = MARKUPS.find(
    (each) => each === (typed ?? (/^\s*\\begin\{document\}/m.test(worksheet) ? "latex" : "text")),
  );
  if (!markup) throw new InputError(`markup: must be text, latex or markdown, not ${JSON.stringify(typed)}.`);
  return markup;
}

/**
 * Checks a claim, a worksheet or a whole solution numerically. With none, it works through the problem set. A false
 * claim or an unreadable line is a result, with `passed: false`. Only a single line that cannot be read throws a
 * `WorksheetError`.
 *
 * @example (await check("R_pl = 1/sqrt(K(2K-1))", { topic: "online" })).passed // true
 */
export async function check(input: string | CheckInput = {}, options: CheckInput = {}): Promise<CheckResult> {
  const isText = typeof input !== "object" || input === null || Array.isArray(input);
  const { worksheet, seed = 0, ...typed } = { ...(isText ? { worksheet: input } : input), ...options };
  for (const key of Object.keys(typed).filter((each) => each !== "topic" && each !== "markup")) {
    throw new InputError(`Unknown key ${key}. The keys are worksheet, markup, topic and seed.`);
  }
  requireWorksheet(worksheet);
  if (!Number.isInteger(seed) || seed < 0 || seed >= 2 ** 32) {
    throw new InputError(`seed: must be a whole number from 0 to ${2 ** 32 - 1}.`);
  }
  const [topic, markup] = [requireTopic(typed.topic ?? "general"), markupOf(typed.markup, worksheet)];
  const [{ piecesOf }, { checkWorksheet }] = await Promise.all([
    import("./documents/index.js"),
    import("./worksheet.js"),
  ]);
  const pieces = await (worksheet === undefined ? piecesOf(PROBLEM_SET[topic], "text") : piecesOf(worksheet, markup));
  const checked = checkWorksheet(pieces, topic, seed);
  const lines = worksheet === undefined ? checked.flatMap(forReaders) : checked;
  const [claims, [unread]] = [claimsOf(lines), lines.filter((line) => line.kind === "unreadable")];
  if (unread && claims.length === 0 && !/[\r\n]/.test(worksheet ?? "")) {
    throw new WorksheetError(unread.line, unread.column, unread.reason, unread.text);
  }
  if (!unread && claims.length === 0) throw new InputError('worksheet: holds no claim, such as "a = b".');
  const passed = !unread && claims.every(({ verdict, expected }) => verdict === expected);
  return {
    experiment: { ...(worksheet !== undefined && { worksheet }), ...(markup !== "text" && { markup }), topic, seed },
    version,
    notes: [],
    passed,
    lines,
  };
}
