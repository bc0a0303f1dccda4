import { toCsv } from "../../lib/table.js";
import { dashed } from "../worker/jobs.js";
import type { Answer, Frame, Input, Request } from "../worker/protocol.js";
import { commandWords } from "./command.js";
import { html } from "./html.js";
import { createRunner } from "./runner.js";

/** A figure that follows its input. As a notebook's `view`, its value is the result, or null if there is none. */
export interface Exhibit extends HTMLElement {
  value: Frame["result"] | null;
  run(input: Input): void;
}

/** A figure out of sight waits until the input has rested for this many milliseconds, and leaves the cores to the others. */
const REST = 200;

function save(name: string, type: string, text: string): void {
  const url = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** The place where `job` shows its figure, its notes or its error, with its command and buttons that save it. */
export function exhibit(job: string, description: string): Exhibit {
  let frame: Frame;
  let input: Input | undefined;
  let asked = "";
  const saveData = (): void => save(`${dashed(job)}.csv`, "text/csv", toCsv(frame.rows));
  const saveFigure = async (): Promise<void> => {
    const { figure } = frame;
    const { toSvg } = await import("../../lib/svg.js");
    if (figure) save(`${dashed(job)}.svg`, "image/svg+xml", await toSvg(figure));
  };
  const picture = html`<div class="picture" role="img" aria-label=${description} hidden>`;
  // Each SVG numbers its clip paths from 1, so each needs a scope of its own.
  const canvas = picture.attachShadow({ mode: "open" });
  const progress = html`<progress aria-label="Share of the simulation that is done" hidden>` as HTMLProgressElement;
  const message = html`<p class="message" role="alert">`;
  const notes = html`<p class="notes">`;
  const command = html`<code class="command">`;
  const figureButton = html`<button onclick=${saveFigure}>Save figure (SVG)</button>`;
  const buttons =
    html`<fieldset disabled>${figureButton}<button onclick=${saveData}>Save data (CSV)</button></fieldset>` as HTMLFieldSetElement;
  const element = html`<figure class="exhibit" aria-label=${description} aria-busy="true" data-job=${job}>
    ${message}${picture}${progress}
    <figcaption>${notes}${command}${buttons}</figcaption>
  </figure>` as Exhibit;

  function show(answer: Answer, request: Request, final: boolean): void {
    const failed = "error" in answer;
    element.ariaBusy = String(!final);
    element.classList.toggle("failed", failed);
    message.textContent = failed ? answer.error : "";
    notes.textContent = failed ? "" : answer.result.notes.join(" ");
    const words = commandWords(job, request.input);
    command.replaceChildren(...words.flatMap((word) => [" ", html`<span>${word}</span>`]).slice(1));
    progress.hidden = buttons.disabled = true;
    if (!failed) {
      frame = answer;
      picture.hidden = figureButton.hidden = !answer.svg;
      canvas.innerHTML = `<style>svg { max-width: 100%; height: auto }</style>${answer.svg ?? ""}`;
      progress.value = answer.progress;
      // An unfinished simulation is not what the command gives, so it cannot be saved.
      buttons.disabled = answer.progress < 1;
      progress.hidden = !buttons.disabled;
    }
    element.value = failed ? null : answer.result;
    element.dispatchEvent(new Event("input"));
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  const send = createRunner(show);
  function update(): void {
    if (!input || !element.clientWidth) return;
    const request = { job, input, width: 20 * Math.floor(element.clientWidth / 20) };
    if (JSON.stringify(request) === asked) return;
    asked = JSON.stringify(request);
    element.ariaBusy = "true";
    clearTimeout(timer);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) send(request);
    else timer = setTimeout(send, REST, request);
  }
  new ResizeObserver(update).observe(element);
  return Object.assign(element, {
    value: null,
    run(next: Input): void {
      input = next;
      update();
    },
  });
}
