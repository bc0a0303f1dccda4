/// <reference types="vite/client" />
import { version } from "../../../lib/version.js";
import type { Answer } from "../../worker/protocol.js";
import type { Printout, Task } from "../../worker/workbench.js";
import { quote } from "../command.js";
import type { Mark } from "../editor/marks.js";
import { keep, keepData, recall, recallData } from "../editor/storage.js";
import { html } from "../html.js";
import { startPainter } from "../paint.js";
import { createRunner } from "../runner.js";
import { hash } from "../saved-file.js";
import { working } from "../working.js";
import { attachments } from "./attachments.js";
import { type Choice, choiceIn, optionsForm, readChoice } from "./options.js";
import { printoutView } from "./printout.js";
import { FILE, FIRST_EXAMPLE, source } from "./source.js";
import "./workbench.css";

/** A result, with the `stem` of its files, which is that of one command, file and attachments. */
interface Done {
  stem: string;
  printout: Printout;
}

const [CHOICE, DONE] = ["workbench:choice", "workbench:result"];

/** The line that an error is about: the one that it names, or else that of the key which it starts with. */
function marksOf(error: string, text: string): Mark[] {
  const [, line, column, reason] = new RegExp(`^${FILE}, line (\\d+)(?:, column (\\d+))?: (.*)`, "s").exec(error) ?? [];
  if (line) return [{ line: Number(line), column: Number(column), status: "unreadable", note: reason }];
  const [, key] = /^(?:Unknown key )?(\w+)[:,.]/.exec(error) ?? [];
  const index = key ? text.split("\n").findIndex((each) => new RegExp(`^ *"?${key}"? *:`).test(each)) : -1;
  return index < 0 ? [] : [{ line: index + 1, status: "unreadable", note: error }];
}

/** An experiment file, a command to run it through, and what that gives. */
export async function workbench(): Promise<Element> {
  let choice: Choice = JSON.parse(recall(CHOICE) ?? "null") ?? choiceIn(FIRST_EXAMPLE);
  let done = await recallData<Done>(DONE);
  /** The stem of the run that is under way. */
  let running: string | undefined;

  const attached = await attachments(changed);
  const { element: file, box } = source({ onChange: changed, onSubmit: run, onOpen: adopt });
  const form = html`<div oninput=${changed}>${optionsForm(choice)}</div>`;
  const line = html`<code class="command">`;
  const stopButton = html<HTMLButtonElement>`<button onclick=${stop} disabled>Stop</button>`;
  const sign = working();
  const said = html`<p class="said" role="status">`;
  const message = html`<p class="message" role="alert">`;
  const result = html`<div>${done ? printoutView(done.printout, done.stem) : ""}</div>`;
  const outcome = html`<div class="outcome" aria-busy="false" data-job="workbench">${sign.element}${message}${said}${result}</div>`;

  const words = (): string[] => [
    "committee",
    ...(choice.isSweep ? ["sweep"] : []),
    choice.command,
    FILE,
    ...readChoice(choice).words,
  ];
  const stem = (): string =>
    `${choice.command}_${hash(JSON.stringify([version, words(), box.text(), attached.stamps()]))}`;

  function adopt(text: string): void {
    choice = choiceIn(text) ?? choice;
    form.replaceChildren(...optionsForm(choice));
    changed();
  }

  /** A result of another file or command stays in view, but cannot be taken for this one's. */
  function changed(): void {
    keep(CHOICE, JSON.stringify(choice));
    line.textContent = words().map(quote).join(" ");
    const isOld = done !== undefined && done.stem !== stem();
    result.inert = isOld;
    said.textContent = isOld && !running ? "The result below is that of an earlier file or command. Press Run." : "";
  }

  function setRunning(now: string | undefined): void {
    running = now;
    stopButton.disabled = !now;
    outcome.ariaBusy = String(Boolean(now));
    sign[now ? "start" : "stop"]();
    changed();
  }

  function receive(answer: Answer): void {
    const asked = running as string;
    if ("error" in answer) {
      message.textContent = answer.error;
      if (asked === stem()) box.mark(marksOf(answer.error, box.text()));
    } else {
      done = { stem: asked, printout: answer as Printout };
      result.replaceChildren(printoutView(done.printout, asked));
      // A result that the browser has no room for is computed again.
      keepData(DONE, () => done);
    }
    setRunning(undefined);
  }

  const send = createRunner(receive, sign.advance);

  function run(): void {
    if (running) send.stop();
    message.textContent = "";
    box.mark([]);
    setRunning(stem());
    const files = { ...attached.files(), [FILE]: new TextEncoder().encode(box.text()) };
    const input: Task = {
      command: choice.command,
      isSweep: choice.isSweep,
      file: FILE,
      files,
      flags: readChoice(choice).flags,
    };
    send({ job: "workbench", input });
  }

  function stop(): void {
    send.stop();
    setRunning(undefined);
    said.prepend("Stopped. ");
  }

  startPainter();
  changed();
  return html`<div class="workbench">
    ${file}${attached.element}${form}
    <div class="tools"><button class="run" onclick=${run}>Run</button>${stopButton}${line}</div>
    ${outcome}
  </div>`;
}
