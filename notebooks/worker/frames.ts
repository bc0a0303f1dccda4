import { findCommand } from "../../commands/registry.js";
import { answer, readRequest } from "../../commands/request.js";
import { InputError } from "../../lib/errors.js";
import { withRecord } from "../../lib/figure-record.js";
import { jobOf } from "./jobs.js";
import type { Frame, Request } from "./protocol.js";
import type { Task } from "./workbench.js";

/** A lesson's figure follows its sliders, so the fixed-set theory gets only this budget at the default accuracy. */
const LESSON_SECONDS = 6.5;

/** A job's result with its table and its figure. A comparison comes in stages, to be drawn as it goes. */
export async function* framesOf(
  { job, input }: Request,
  onProgress: (fraction: number) => void,
): AsyncGenerator<Frame> {
  if (job === "check") return yield (await import("./checking.js")).checkFrame(input);
  if (job === "workbench") return yield (await import("./workbench.js")).printoutOf(input as Task, onProgress);
  const { command: name, flag } = jobOf(job);
  const command = findCommand(name);
  const options = { threads: 1, onProgress, seconds: LESSON_SECONDS, ...(flag && { [flag]: true }) };
  const request = readRequest(command, input);
  if (request.listed.length) throw new InputError(`${request.listed[0]}: takes one value here.`);
  const stages =
    name === "compare"
      ? (await import("./comparison.js")).comparisonStages(request, flag === "heatMap" ? { verdict: false } : {})
      : [{ result: await answer(command, request, options), progress: 1 }];
  for (const { result, progress } of stages) {
    yield {
      result,
      rows: progress < 1 ? [] : await command.rows(result, options),
      figure: withRecord(await command.figure(result, options), result),
      progress,
    };
  }
}
