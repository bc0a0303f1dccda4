// What a command gave: its text, its figure, and the files that it would write.

import { toJson } from "../../../lib/format.js";
import { toCsv } from "../../../lib/table.js";
import type { Printout } from "../../worker/workbench.js";
import { html } from "../html.js";
import { paint } from "../paint.js";
import { picture, roomIn } from "../picture.js";
import { download } from "../save.js";

/** Each file's content, as the command prints or plots it. */
const FILES: Record<string, { label: string; type: string; content(printout: Printout): string | Promise<string> }> = {
  txt: { label: "Save text", type: "text/plain", content: ({ text }) => `${text}\n` },
  csv: { label: "Save data (CSV)", type: "text/csv", content: ({ rows }) => toCsv(rows) },
  json: { label: "Save result (JSON)", type: "application/json", content: ({ result }) => `${toJson(result)}\n` },
  svg: { label: "Save figure (SVG)", type: "image/svg+xml", content: (printout) => svgOf(printout) },
};

async function svgOf({ figure }: Printout, width?: number): Promise<string> {
  const drawing = await paint(figure as NonNullable<typeof figure>, width);
  if ("error" in drawing) throw new Error(drawing.error);
  return drawing.svg;
}

function figureView(printout: Printout): Element {
  const { element, show } = picture("The command's figure");
  let drawnWidth = 0;
  new ResizeObserver(async () => {
    const width = roomIn(element);
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    try {
      show(await svgOf(printout, printout.isStyled ? undefined : width));
    } catch (error) {
      element.replaceWith(html`<p class="message" role="alert">${(error as Error).message}</p>`);
    }
  }).observe(element);
  return element;
}

/** Its files are saved under `stem`, with their endings. */
export function printoutView(printout: Printout, stem: string): Element {
  const said = html`<p class="said" role="status">`;
  async function save(ending: string): Promise<void> {
    try {
      download(`${stem}.${ending}`, FILES[ending].type, await FILES[ending].content(printout));
      said.textContent = `Saved as ${stem}.${ending}`;
    } catch (error) {
      said.textContent = `Nothing was saved. ${(error as Error).message}`;
    }
  }
  const endings = Object.keys(FILES).filter((ending) => ending !== "svg" || printout.figure);
  const notes = [...printout.result.notes, ...printout.figureNotes];
  return html`<div class="printout">
    <div class="tools">${endings.map((ending) => html`<button onclick=${() => save(ending)}>${FILES[ending].label}</button>`)}</div>
    ${said}${printout.figure ? figureView(printout) : ""}
    <pre class="scrolls" tabindex="0" role="group" aria-label="The command's text">${printout.text}</pre>
    ${notes.map((note) => html`<p class="said note">Note: ${note}</p>`)}
  </div>`;
}
