import type { Answer, Request } from "../worker/protocol.js";
import { html } from "./html.js";
import { paint } from "./paint.js";
import { csvWithSetting, fileName } from "./saved-file.js";

export interface Outcome {
  request: Request;
  answer: Answer;
}

const TYPES = { svg: "image/svg+xml", csv: "text/csv" };
type Format = keyof typeof TYPES;

/** A notebook's cells take up to this many animation frames to hand a control's new value to an exhibit. */
const CELL_FRAMES = 3;

export function download(name: string, type: string, text: string): void {
  const url = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Saves an outcome, and says how that went. */
async function save({ request, answer }: Outcome, format: Format): Promise<string> {
  if ("error" in answer) return "Nothing was saved, since this setting has no result.";
  const drawing = format === "svg" && answer.figure ? await paint(answer.figure) : undefined;
  if (drawing && "error" in drawing) return `Nothing was saved. ${drawing.error}`;
  if (format === "svg" && !drawing) return "Nothing was saved, since this result has no figure.";
  const name = `${fileName(request)}.${format}`;
  download(name, TYPES[format], drawing?.svg ?? csvWithSetting(request, answer));
  return `Saved as ${name}`;
}

/** The buttons that save an exhibit, and a line for what they have to say. `finished` waits for the present setting. */
export function saveButtons(finished: () => Promise<Outcome>): { buttons: HTMLElement; status: HTMLElement } {
  const status = html`<p class="saved" role="status">`;
  const asked = new Set<Format>();
  const press = (format: Format) => async (): Promise<void> => {
    if (asked.has(format)) return;
    asked.add(format);
    for (let frame = 0; frame < CELL_FRAMES; frame++) await new Promise(requestAnimationFrame);
    status.textContent = "It will be saved as soon as this setting is computed.";
    status.textContent = await save(await finished(), format);
    asked.delete(format);
  };
  const buttons = html`<div class="save">
    <button class="save-figure" onclick=${press("svg")}>Save figure (SVG)</button>
    <button onclick=${press("csv")}>Save data (CSV)</button>
  </div>`;
  return { buttons, status };
}
