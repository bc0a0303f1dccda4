import type { Answer, Request } from "../worker/protocol.js";

/** A new request waits this many milliseconds for the worker. Then a fresh worker, slower at first, takes over. */
const PATIENCE = 1000;

/**
 * Runs requests in a Web Worker. Of those that arrive while it is busy only the last is kept, and it ends a simulation.
 * `onAnswer` also hears whether its answer is the final one.
 */
export function createRunner(
  onAnswer: (answer: Answer, request: Request, final: boolean) => void,
): (request: Request) => void {
  let worker: Worker | undefined;
  let running: Request | undefined;
  let waiting: Request | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function startWaiting(): void {
    clearTimeout(timer);
    [running, waiting] = [waiting, undefined];
    if (!running) return;
    worker ??= spawn();
    worker.postMessage(running);
  }

  function receive(answer: Answer): void {
    const request = running as Request;
    if (!waiting && "progress" in answer && answer.progress < 1) worker?.postMessage("more");
    else startWaiting();
    onAnswer(answer, request, !running);
  }

  function discard(): void {
    worker?.terminate();
    worker = undefined;
  }

  function spawn(): Worker {
    const fresh = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    fresh.onmessage = ({ data }) => receive(data);
    fresh.onerror = ({ message = "its script could not be loaded" }) => {
      discard();
      receive({ error: `The computation stopped: ${message}.` });
    };
    return fresh;
  }

  return (request) => {
    if (running && !waiting) {
      timer = setTimeout(() => {
        discard();
        startWaiting();
      }, PATIENCE);
    }
    waiting = request;
    if (!running) startWaiting();
  };
}
