import { check } from "../../verification/derivations/check.js";
import { checkRows } from "../../verification/derivations/report.js";
import type { CheckInput } from "../../verification/derivations/result.js";
import { topicOfHeading } from "../../verification/derivations/topics.js";
import type { Frame } from "./protocol.js";

/** The check of the worked steps or of a solution. One with a heading of the other problem follows its headings. */
export async function checkFrame(input: CheckInput): Promise<Frame> {
  const first = await check(input);
  const isMixed = first.lines.some(
    ({ kind, text }) => kind === "heading" && (topicOfHeading(text) ?? input.topic) !== input.topic,
  );
  const result = isMixed ? await check({ ...input, topic: "general" }) : first;
  return { result, rows: checkRows(result), progress: 1 };
}
