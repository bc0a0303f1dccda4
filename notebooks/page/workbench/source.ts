/// <reference types="vite/client" />
// The experiment file: typed, pasted, opened, or one of the examples.

import { InputError } from "../../../lib/errors.js";
import { experimentText } from "../../../lib/file-text.js";
import { LIMITS } from "../../../theory/experiment/limits.js";
import { type Editor, editor } from "../editor/editor.js";
import { bytesOf, uploadButton } from "../editor/upload.js";
import { html } from "../html.js";
import { download } from "../save.js";

/** The name of the box's text, in messages and in the command line. */
export const FILE = "experiment.yaml";

const EXAMPLES = import.meta.glob<string>("../../../examples/*.yaml", {
  query: "?raw",
  import: "default",
  eager: true,
});
export const FIRST_EXAMPLE = EXAMPLES["../../../examples/noisy-teacher.yaml"];

/** Of a saved result, the parts that a command reads. The rest can be too long for a box. */
function withoutNumbers(text: string): string {
  try {
    const whole = JSON.parse(text);
    const { command, experiment, given, options, figure, version } = whole.usermeta?.record ?? whole;
    if (!experiment || !version) return text;
    return JSON.stringify(
      { command: command ?? (whole.theory && "compare"), experiment, given, options, figure, version },
      null,
      1,
    );
  } catch {
    return text;
  }
}

async function readFile(file: File): Promise<string> {
  const text = withoutNumbers(experimentText(await bytesOf(file, LIMITS.resultBytes), file.name));
  if (!text.trim()) throw new InputError(`${file.name}: is empty.`);
  if (text.length <= LIMITS.fileBytes) return text;
  throw new InputError(`${file.name}: is above the limit of ${LIMITS.fileBytes} characters.`);
}

interface Listeners {
  onChange(): void;
  onSubmit(): void;
  /** A whole file has been put into the box. */
  onOpen(text: string): void;
}

export function source({ onChange, onSubmit, onOpen }: Listeners): { element: Element; box: Editor } {
  const said = html`<p class="said" role="status">`;
  const refusal = html`<p class="message" role="alert">`;
  const box = editor({
    ...{ name: "workbench:file", label: "Experiment file", first: FIRST_EXAMPLE, onSubmit },
    hint: 'Lines of the form "key: value", such as "K: 3".',
    onChange() {
      said.textContent = refusal.textContent = "";
      onChange();
    },
  });

  function put(name: string, text: string): void {
    box.replace(text);
    onOpen(text);
    said.textContent = `Opened ${name}. Undo brings back the text that was here.`;
  }

  const read = async (file: File): Promise<void> => put(file.name, await readFile(file));
  const items = Object.keys(EXAMPLES).map((path) => html`<option value=${path}>${path.replace(/.*\//, "")}</option>`);
  const menu = html<HTMLSelectElement>`<select aria-label="Example"><option value="">Open an example…</option>${items}</select>`;
  menu.onchange = () => menu.value && put(menu.selectedOptions[0].text, EXAMPLES[menu.value]);
  // Until the reader types, the menu holds its place, so that the arrow keys can go through it.
  box.element.addEventListener("focusin", () => Object.assign(menu, { value: "" }));
  const element = html`<div>
    <div class="tools">
      ${menu}${uploadButton("Open a file", { read, message: refusal, target: box.element })}
      <button onclick=${() => download(FILE, "text/yaml", box.text())}>Save experiment</button>${box.buttons}
    </div>
    ${said}${refusal}${box.element}
  </div>`;
  return { element, box };
}
