import type { Frame, Input, Request } from "../worker/protocol.js";
import { reportUnknownKeys } from "./address.js";
import { commandWords } from "./command.js";
import { html } from "./html.js";
import { paint, startPainter } from "./paint.js";
import { picture, roomIn } from "./picture.js";
import { createRunner } from "./runner.js";
import { type Outcome, saveButtons } from "./save.js";
import { complain, inPageWords } from "./settings.js";
import { symbols } from "./text.js";
import { working } from "./working.js";

/** A figure that follows its input. As a notebook's `view`, its value is the result, or null if there is none. */
export interface Exhibit extends HTMLElement {
  value: Frame["result"] | null;
  run(input: Input): void;
}

export interface ExhibitOptions {
  /** Changes an error or a note before it is put in the page's words. A note that becomes empty is left out. */
  reword?(text: string): string;
}

/** A figure out of sight waits until the input has rested for this many milliseconds, and leaves the cores to the others. */
const REST = 200;

/** The place where a job shows its figure, its notes or its error, with its command and buttons that save it. */
export function exhibit(job: string, description: string, { reword = (text) => text }: ExhibitOptions = {}): Exhibit {
  const worded = (text: string): string => inPageWords(reword(text));
  /** The page's present setting, the last one that went to the worker, and the last answer. */
  let wanted: Request | undefined;
  let sent: Request | undefined;
  let latest: Outcome | undefined;
  let drawn: { outcome?: Outcome; width?: number } = {};
  let isDrawing = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const canvas = picture(description);
  canvas.element.hidden = true;
  const message = html`<p class="message" role="alert">`;
  const notes = html`<p class="notes">`;
  const command = html`<code class="command">`;
  const sign = working();
  const { buttons, status } = saveButtons(finished);
  const element = html<Exhibit>`<figure class="exhibit" aria-label=${description} aria-busy="true" data-job=${job}>
    ${sign.element}${message}${canvas.element}
    <figcaption>${notes}${command}${buttons}${status}</figcaption>
  </figure>`;

  /** In a closed `<details>` an exhibit computes nothing, and keeps no one waiting. */
  const isFolded = (): boolean => element.closest("details:not([open])") !== null;
  const isFinal = ({ request, answer }: Outcome): boolean =>
    request === wanted && ("error" in answer || answer.progress === 1);

  function showBusy(shown?: Outcome): void {
    element.ariaBusy = String(!isFolded() && !(shown && isFinal(shown)));
  }

  async function finished(): Promise<Outcome> {
    while (!latest || !isFinal(latest)) {
      await new Promise((resolve) => element.addEventListener("input", resolve, { once: true }));
    }
    return latest;
  }

  /** Shows all of an outcome but its figure. */
  function show(outcome: Outcome): void {
    const { request, answer } = outcome;
    const [error, frame] = "error" in answer ? [answer.error] : [undefined, answer];
    showBusy(outcome);
    element.classList.toggle("failed", !frame);
    element.classList.toggle("current", request === wanted);
    if (isFinal(outcome)) sign.stop();
    message.replaceChildren(...(error ? symbols(worded(error)) : []));
    complain(element, error, error && worded(error));
    const noted = frame?.result.notes.map(worded).join(" ").trim();
    notes.replaceChildren(...(noted ? symbols(noted) : []));
    const words = commandWords(job, request.input);
    command.replaceChildren(...words.flatMap((word) => [" ", html`<span>${word}</span>`]).slice(1));
    if (frame) canvas.element.hidden = !frame.figure;
    element.value = frame?.result ?? null;
    element.dispatchEvent(new Event("input"));
    reportUnknownKeys();
  }

  /** Brings the page up to the last answer and the present width. Answers that come meanwhile are skipped. */
  async function draw(): Promise<void> {
    const [outcome, width] = [latest, roomIn(element)];
    if (isDrawing || !outcome || (outcome === drawn.outcome && (!width || width === drawn.width))) return;
    const figure = "figure" in outcome.answer && outcome.answer.figure;
    isDrawing = true;
    const drawing = figure ? await paint(figure, width) : { svg: undefined };
    isDrawing = false;
    if ("error" in drawing) show({ ...outcome, answer: drawing });
    else {
      if (drawing.svg) canvas.show(drawing.svg);
      if (outcome !== drawn.outcome) show(outcome);
    }
    drawn = { outcome, width };
    await draw();
  }

  function advance(fraction: number, request: Request): void {
    if (request === wanted) sign.advance(fraction);
  }

  const send = createRunner((answer, request) => {
    if ("error" in answer && request !== wanted) return;
    if ("progress" in answer && answer.progress < 1) advance(answer.progress, request);
    latest = { request, answer };
    draw();
  }, advance);

  function compute(): void {
    showBusy(drawn.outcome);
    if (!wanted || wanted === sent || isFolded()) return;
    sent = wanted;
    sign.start();
    clearTimeout(timer);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) send(wanted);
    else timer = setTimeout(send, REST, wanted);
  }

  startPainter();
  new ResizeObserver(draw).observe(element);
  addEventListener("toggle", compute, { capture: true });
  return Object.assign(element, {
    value: null,
    run(input: Input): void {
      if (JSON.stringify({ job, input }) === JSON.stringify(wanted)) return;
      // What Save said of a finished setting does not hold for the next.
      if (latest && isFinal(latest)) status.textContent = "";
      wanted = { job, input };
      element.classList.remove("current");
      compute();
    },
  });
}
