// Computes away from the page, so that the controls never stall.

import { isUserError } from "../../lib/errors.js";
import { framesOf } from "./frames.js";
import { type Answer, type Frame, NOT_LOADED, type Report, type Request } from "./protocol.js";

/** How every browser words an `import()` that the network did not answer. */
const FAILED_IMPORT = /imported module|importing a module/i;

let frames: AsyncGenerator<Frame>;
let percent: number | undefined;

function onProgress(fraction: number): void {
  if (Math.floor(100 * fraction) === percent) return;
  percent = Math.floor(100 * fraction);
  postMessage({ fraction } satisfies Report);
}

async function answer(message: Request | "more"): Promise<Answer> {
  try {
    if (message !== "more") [frames, percent] = [framesOf(message, onProgress), undefined];
    return (await frames.next()).value;
  } catch (error) {
    if (isUserError(error)) return { error: error.message };
    if (FAILED_IMPORT.test(String(error))) return { error: NOT_LOADED, isBroken: true };
    console.error(error);
    return { error: `The computation stopped: ${(error as Error).message}`, isBroken: true };
  }
}

addEventListener("message", async ({ data }) => postMessage(await answer(data)));
