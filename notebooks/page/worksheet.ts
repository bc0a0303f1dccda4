// The box in which a student writes a solution, with the verdict on each claim.

import { InputError } from "../../lib/errors.js";
import { textOf } from "../../lib/file-text.js";
import { toCsv } from "../../lib/table.js";
import { CHECK_LIMITS } from "../../verification/derivations/limits.js";
import { guessMarkup, MARKUP_OF_ENDING } from "../../verification/derivations/markup.js";
import { checkRows, entryOf, isProse, summaryOf } from "../../verification/derivations/report.js";
import type { CheckedLine, CheckResult, Markup } from "../../verification/derivations/result.js";
import type { Answer } from "../worker/protocol.js";
import { ask } from "./ask.js";
import { editor } from "./editor/editor.js";
import type { Mark } from "./editor/marks.js";
import { keep, recall } from "./editor/storage.js";
import { bytesOf, uploadButton } from "./editor/upload.js";
import { html } from "./html.js";
import { download } from "./save.js";
import { inBoxWords, solutionLine } from "./solution.js";

const MARKUP_NAMES: Record<Markup, string> = { text: "plain text", latex: "LaTeX", markdown: "Markdown" };
const NO_CLAIM = "There is no claim to check yet. A claim says something, as a = b does.";

function marksOf(line: CheckedLine): Mark[] {
  if (line.kind === "unreadable")
    return [{ ...line, status: line.kind, note: `Cannot be read: ${inBoxWords(line.reason)}.` }];
  if (line.kind !== "claim") return [];
  const { status, verdict, details } = entryOf(line);
  if (status === "verified" || status === "erratum") return [{ line: line.line, status: "verified" }];
  // The first of the details is the method, which the list under the box has.
  return [{ line: line.line, status: status as Mark["status"], note: [`${verdict}.`, ...details.slice(1)].join(" ") }];
}

/** An uploaded solution, and how its ending says that it is written. */
async function readSolution(file: File): Promise<{ text: string; markup: Markup }> {
  const markup = MARKUP_OF_ENDING.get(
    file.name
      .toLowerCase()
      .replace(/^[^.]*$/, ".txt")
      .replace(/.*\./, "."),
  );
  if (!markup) {
    const endings = [...MARKUP_OF_ENDING.keys()].join(", ");
    throw new InputError(`Cannot read ${file.name}: its name must end in ${endings}. Or paste its text into the box.`);
  }
  const text = textOf(await bytesOf(file, CHECK_LIMITS.bytes), file.name);
  if (!text.trim()) throw new InputError(`Cannot read ${file.name}: it is empty.`);
  return { text, markup: markup === "text" && guessMarkup(text) === "latex" ? "latex" : markup };
}

/** A solution to the problem of `topic`. The buttons of `examples` add a line each. It is let go when `ended` resolves. */
export function worksheet(topic: string, examples: readonly string[], ended: Promise<void>): Element {
  const name = `solution:${topic}`;
  const box = editor({ name, label: "Your solution", hint: "Write a claim, or paste a solution.", onChange: check });
  const guessed = html`<option value="">`;
  const choices = Object.entries(MARKUP_NAMES).map(([value, words]) => html`<option value=${value}>${words}</option>`);
  const menu = html<HTMLSelectElement>`<select onchange=${check}>${guessed}${choices}</select>`;
  const said = html`<p class="said" role="status">`;
  const refusal = html`<p class="message" role="alert">`;
  const summary = html`<p class="summary" role="status">`;
  const verdicts = html`<div class="solution">`;
  let result: CheckResult | undefined;

  const markup = (): Markup => (menu.value as Markup) || guessMarkup(box.text());
  const fileName = (): string => `solution${[...MARKUP_OF_ENDING].find(([, each]) => each === markup())?.[0]}`;
  // With the end of a line after it, a single claim that cannot be read gets a verdict as any other does.
  const typed = (): string => `${box.text()}\n`;

  function show(answer: Answer): void {
    const error = "error" in answer ? answer.error : "";
    const isBlank = /holds no claim/.test(error);
    result = "result" in answer ? (answer.result as CheckResult) : undefined;
    refusal.textContent = isBlank ? "" : error.replace("worksheet: ", "The solution ");
    summary.textContent = result ? summaryOf(result) : isBlank ? NO_CLAIM : "";
    const lines = result?.lines.filter((line) => !isProse(line) || line.kind === "heading") ?? [];
    verdicts.replaceChildren(...lines.map((line) => solutionLine(line, box.goTo)));
    box.mark(lines.flatMap(marksOf));
    element.ariaBusy = "false";
    saveVerdicts.disabled = !result;
  }

  async function check(): Promise<void> {
    keep(`${name}:markup`, menu.value);
    guessed.textContent = `as it looks: ${MARKUP_NAMES[guessMarkup(box.text())]}`;
    said.textContent = "";
    element.ariaBusy = "true";
    saveVerdicts.disabled = true;
    const input = { worksheet: typed(), markup: markup(), topic };
    const answer = await ask("check", input);
    if (input.worksheet === typed() && input.markup === markup()) show(answer);
  }

  async function read(file: File): Promise<void> {
    const [solution, hadText] = [await readSolution(file), box.text().trim()];
    menu.value = solution.markup === guessMarkup(solution.text) ? "" : solution.markup;
    box.replace(solution.text);
    said.textContent = `Opened ${file.name}.${hadText ? " Undo brings back the text that was here." : ""}`;
  }

  const saveVerdicts = html<HTMLButtonElement>`<button>Save verdicts (CSV)</button>`;
  saveVerdicts.onclick = () => result && download(`verdicts-${topic}.csv`, "text/csv", toCsv(checkRows(result)));
  const element = html`<div class="worksheet" data-job="check">
    <div class="tools">
      ${uploadButton("Open a file", { read, message: refusal, target: box.element })}
      <button onclick=${() => download(fileName(), "text/plain", box.text())}>Save text</button>
      ${saveVerdicts}${box.buttons}<label>Read ${menu}</label>
    </div>
    ${said}${refusal}${box.element}
    <div class="examples">${examples.map((line) => html`<button onclick=${() => box.append(line)}>${line}</button>`)}</div>
    ${summary}${verdicts}
  </div>`;
  menu.value = recall(`${name}:markup`) ?? "";
  check();
  ended.then(box.destroy);
  return element;
}
