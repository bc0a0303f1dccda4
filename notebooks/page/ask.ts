import type { Answer, Input, Request } from "../worker/protocol.js";
import { createRunner } from "./runner.js";

const listeners = new WeakMap<Request, (answer: Answer) => void>();
const send = createRunner((answer, request) => listeners.get(request)?.(answer));

/** The answer of a job that has no figure on the page. It may never come if another is asked for meanwhile. */
export function ask(job: string, input: Input): Promise<Answer> {
  return new Promise((resolve) => {
    const request = { job, input };
    listeners.set(request, resolve);
    send(request);
  });
}
