import { type Answer, NOT_LOADED, type Report, type Request } from "../worker/protocol.js";

/** A new request waits this many milliseconds for the worker. Then a fresh worker, slower at first, takes over. */
const PATIENCE = 1000;

export interface Runner {
  (request: Request): void;
  /** Ends the worker. No answer comes to the requests so far. */
  stop(): void;
}

/** Runs requests in a Web Worker. Of those that arrive while it is busy only the last is kept, and it ends a simulation. */
export function createRunner(
  onAnswer: (answer: Answer, request: Request) => void,
  onProgress?: (fraction: number, request: Request) => void,
): Runner {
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
    const request = running;
    if ("error" in answer && answer.isBroken) discard();
    if (!request) return;
    if (!waiting && "progress" in answer && answer.progress < 1) worker?.postMessage("more");
    else startWaiting();
    onAnswer(answer, request);
  }

  function discard(): void {
    worker?.terminate();
    worker = undefined;
  }

  function spawn(): Worker {
    const fresh = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    fresh.onmessage = ({ data }: MessageEvent<Report>) => {
      if (fresh !== worker) return;
      if ("fraction" in data) onProgress?.(data.fraction, running as Request);
      else receive(data);
    };
    fresh.onerror = ({ message }) => {
      if (fresh !== worker) return;
      receive({ error: message ? `The computation stopped: ${message}.` : NOT_LOADED, isBroken: true });
    };
    return fresh;
  }

  function stop(): void {
    discard();
    waiting = undefined;
    startWaiting();
  }

  function send(request: Request): void {
    if (running && !waiting) {
      timer = setTimeout(() => {
        discard();
        startWaiting();
      }, PATIENCE);
    }
    waiting = request;
    if (!running) startWaiting();
  }

  return Object.assign(send, { stop });
}
