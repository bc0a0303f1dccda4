import type { Frame, Input, Request } from "../worker/protocol.js";
import { reportUnknownKeys } from "./address.js";
import { commandWords } from "./command.js";
import { html } from "./html.js";
import { paint, startPainter } from "./paint.js";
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
/** A figure is redrawn only when its room changes by a step of this many pixels. */
const WIDTH_STEP = 20;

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

  const picture = html`<div class="picture" role="img" aria-label=${description} hidden>`;
  // Each SVG numbers its clip paths from 1, so each needs a scope of its own.
  const canvas = picture.attachShadow({ mode: "open" });
  const message = html`<p class="message" role="alert">`;
  const notes = html`<p class="notes">`;
  const command = html`<code class="command">`;
  const sign = working();
  const { buttons, status } = saveButtons(finished);
  const element = html<Exhibit>`<figure class="exhibit" aria-label=${description} aria-busy="true" data-job=${job}>
    ${sign.element}${message}${picture}
    <figcaption>${notes}${command}${buttons}${status}</figcaption>
  </figure>`;

  const room = (): number => WIDTH_STEP * Math.floor(element.clientWidth / WIDTH_STEP);
  const isFinal = ({ request, answer }: Outcome): boolean =>
    request === wanted && ("error" in answer || answer.progress === 1);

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
    element.ariaBusy = String(!isFinal(outcome));
    element.classList.toggle("failed", !frame);
    element.classList.toggle("current", request === wanted);
    if (isFinal(outcome)) sign.stop();
    message.replaceChildren(...(error ? symbols(worded(error)) : []));
    complain(element, error, error && worded(error));
    const noted = frame?.result.notes.map(worded).join(" ").trim();
    notes.replaceChildren(...(noted ? symbols(noted) : []));
    const words = commandWords(job, request.input);
    command.replaceChildren(...words.flatMap((word) => [" ", html`<span>${word}</span>`]).slice(1));
    if (frame) picture.hidden = !frame.figure;
    element.value = frame?.result ?? null;
    element.dispatchEvent(new Event("input"));
    reportUnknownKeys();
  }

  /** Brings the page up to the last answer and the present width. Answers that come meanwhile are skipped. */
  async function draw(): Promise<void> {
    const [outcome, width] = [latest, room()];
    if (isDrawing || !outcome || (outcome === drawn.outcome && (!width || width === drawn.width))) return;
    const figure = "figure" in outcome.answer && outcome.answer.figure;
    isDrawing = true;
    const drawing = figure ? await paint(figure, width) : { svg: undefined };
    isDrawing = false;
    if ("error" in drawing) show({ ...outcome, answer: drawing });
    else {
      if (drawing.svg) canvas.innerHTML = `<style>svg { max-width: 100%; height: auto }</style>${drawing.svg}`;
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

  /** An exhibit that is not displayed, as in a closed `<details>`, computes nothing. */
  function compute(): void {
    if (!wanted || wanted === sent || !element.clientWidth) return;
    sent = wanted;
    sign.start();
    clearTimeout(timer);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) send(wanted);
    else timer = setTimeout(send, REST, wanted);
  }

  startPainter();
  new ResizeObserver(() => {
    compute();
    draw();
  }).observe(element);
  return Object.assign(element, {
    value: null,
    run(input: Input): void {
      if (JSON.stringify({ job, input }) === JSON.stringify(wanted)) return;
      // What Save said of a finished setting does not hold for the next.
      if (latest && isFinal(latest)) status.textContent = "";
      wanted = { job, input };
      element.ariaBusy = "true";
      element.classList.remove("current");
      compute();
    },
  });
}
