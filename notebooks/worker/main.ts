// Computes and draws away from the page, so that the controls never stall.

import { fitFigure, toSvg } from "../../entry/browser.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { framesOf } from "./frames.js";
import type { Answer, Frame, Request } from "./protocol.js";

let running: { frames: AsyncGenerator<Frame>; width: number };

async function answer(message: Request | "more"): Promise<Answer> {
  try {
    if (message !== "more") running = { frames: framesOf(message), width: message.width };
    const frame: Frame = (await running.frames.next()).value;
    return { ...frame, svg: frame.figure && (await toSvg(fitFigure(frame.figure, running.width))) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ComputationError)) console.error(error);
    return { error: (error as Error).message };
  }
}

addEventListener("message", async ({ data }) => postMessage(await answer(data)));
