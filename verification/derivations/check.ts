import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { CHECK_LIMITS } from "./limits.js";
import { PROBLEM_SET } from "./problem-set.js";
import { type CheckedLine, type CheckInput, type CheckResult, claimsOf } from "./result.js";
import { requireTopic } from "./topics.js";

/** The solution needs no `topic:` lines, nor a warning where it shows a topic's formula by defining it again. */
function forReaders(line: CheckedLine): CheckedLine[] {
  if (line.kind !== "definition") return [line];
  return line.text.startsWith("topic:") ? [] : [{ ...line, hints: [] }];
}

/**
 * Checks a claim or a worksheet numerically. With neither, it works through the problem set. A line that cannot be
 * read throws a `WorksheetError`; a false claim is a result, with `passed: false`.
 *
 * @example (await check("R_pl = 1/sqrt(K(2K-1))", { topic: "online" })).passed // true
 */
export async function check(input: string | CheckInput = {}, options: CheckInput = {}): Promise<CheckResult> {
  const isText = typeof input !== "object" || input === null || Array.isArray(input);
  const {
    worksheet,
    topic: typed = "general",
    seed = 0,
    ...others
  } = { ...(isText ? { worksheet: input } : input), ...options };
  for (const key of Object.keys(others))
    throw new InputError(`Unknown key ${key}. The keys are worksheet, topic and seed.`);
  if (worksheet !== undefined && typeof worksheet !== "string") throw new InputError("worksheet: must be text.");
  if (worksheet && worksheet.length > CHECK_LIMITS.characters) {
    throw new InputError(`worksheet: is longer than the limit of ${CHECK_LIMITS.characters} characters.`);
  }
  if (!Number.isInteger(seed) || seed < 0 || seed >= 2 ** 32) {
    throw new InputError(`seed: must be a whole number from 0 to ${2 ** 32 - 1}.`);
  }
  const topic = requireTopic(typed);
  const { checkWorksheet } = await import("./worksheet.js");
  const checked = checkWorksheet(worksheet ?? PROBLEM_SET[topic], topic, seed);
  const lines = worksheet === undefined ? checked.flatMap(forReaders) : checked;
  const claims = claimsOf(lines);
  if (claims.length === 0) throw new InputError('worksheet: holds no claim, such as "a = b".');
  const passed = claims.every(({ verdict, expected }) => verdict === expected);
  return {
    experiment: { ...(worksheet !== undefined && { worksheet }), topic, seed },
    version,
    notes: [],
    passed,
    lines,
  };
}
