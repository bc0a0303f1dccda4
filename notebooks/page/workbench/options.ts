// The choice of a command and of its flags, from the registry.

import type { Flag } from "../../../commands/command.js";
import { readUsage } from "../../../commands/flag.js";
import { COMMANDS, findCommand } from "../../../commands/registry.js";
import { html } from "../html.js";

/** What the reader has chosen. `typed` has the text of each flag by its long name, and "on" for a switch that is set. */
export interface Choice {
  command: string;
  isSweep: boolean;
  typed: Record<string, string>;
}

const SWEEP_FLAGS: Flag[] = [
  { usage: "--x <column>", help: "the figure's x axis" },
  { usage: "--y <columns>", help: "its panels, such as epsilon,R", read: (text) => text.split(/ *, */) },
  { usage: "--colour <column>", help: "its colours" },
  { usage: "--summary", help: "in the CSV, a summary of each curve in place of its points" },
];

const flagsOf = ({ command, isSweep }: Choice): readonly Flag[] => {
  const { flags = [] } = findCommand(command);
  return isSweep ? [...flags.filter(({ inGrid }) => inGrid), ...SWEEP_FLAGS] : flags;
};

/** The chosen flags as the command's options, and as the words of a command line. */
export function readChoice(choice: Choice): { flags: Record<string, unknown>; words: string[] } {
  const given = flagsOf(choice).flatMap(({ usage, read = (text: string) => text }) => {
    const { long, name, form } = readUsage(usage);
    const text = choice.typed[long]?.trim();
    if (!text) return [];
    if (form === "word") return { name, value: read(text), words: [long, text] };
    if (form !== "words") return { name, value: form === "on", words: [long] };
    const items = text.split(/ *; */).filter(Boolean);
    return { name, value: items, words: [long, ...items] };
  });
  return {
    flags: Object.fromEntries(given.map(({ name, value }) => [name, value])),
    words: given.flatMap(({ words }) => words),
  };
}

/** The command line in a file's comments, as each example has one, or the command that a saved figure names. */
export function choiceIn(text: string): Choice | undefined {
  const [, sweep, name, rest = ""] = /^\s*#\s*committee (sweep )?(\S+)(.*)/m.exec(text) ?? [];
  const command = name ?? /"command": ?"([\w-]+)"/.exec(text)?.[1];
  if (!COMMANDS.some((each) => each.name === command)) return undefined;
  const flags = [...rest.matchAll(/(--[\w-]+)(?: +([^-\s]\S*))?/g)].map(([, long, value = "on"]) => [long, value]);
  return { command, isSweep: Boolean(sweep), typed: Object.fromEntries(flags) };
}

function field({ usage, help }: Flag, { typed }: Choice): Element {
  const { long, form } = readUsage(usage);
  const isSwitch = form === "on" || form === "off";
  const box = isSwitch
    ? html<HTMLInputElement>`<input type="checkbox" checked=${Boolean(typed[long])}>`
    : html<HTMLInputElement>`<input type="text" value=${typed[long] ?? ""} spellcheck="false" autocapitalize="off">`;
  box.oninput = () => {
    typed[long] = isSwitch ? (box.checked ? "on" : "") : box.value;
  };
  const said = form === "words" ? `${help}. Put ; between them` : help;
  return html`<label><code>${long}</code>${box}<small>${said}</small></label>`;
}

/** The controls that change `choice`. They fire a bubbling "input". */
export function optionsForm(choice: Choice): Element[] {
  const items = COMMANDS.map(({ name }) => html`<option selected=${name === choice.command}>${name}</option>`);
  const menu = html<HTMLSelectElement>`<select aria-label="Command">${items}</select>`;
  const sweep = html<HTMLInputElement>`<input type="checkbox" checked=${choice.isSweep}>`;
  const [summary, fields] = [html`<small>`, html`<div class="flags">`];
  function follow(): void {
    Object.assign(choice, { command: menu.value, isSweep: sweep.checked });
    summary.textContent = findCommand(choice.command).summary;
    fields.replaceChildren(...flagsOf(choice).map((flag) => field(flag, choice)));
  }
  menu.oninput = sweep.oninput = follow;
  follow();
  return [
    html`<div class="flags">
      <label><span>Command</span>${menu}${summary}</label>
      <label><span>As a sweep</span>${sweep}<small>run it at each combination of the listed values</small></label>
    </div>`,
    fields,
  ];
}
