// What users may call a panel or an axis. The names come from the figure's own titles, so no figure declares any.
import type { Panel, Title } from "../figure.js";
import { axisOf, channelsOf, type Direction, entriesOf } from "../figure-parts.js";
import { refuse } from "./options.js";

const SPELLINGS: Record<string, string[]> = {
  ...{ α: ["alpha"], β: ["beta"], γ: ["gamma"], δ: ["delta"], Δ: ["Delta"], η: ["eta"], λ: ["lambda"] },
  ...{ ε: ["epsilon", "eps"], σ: ["sigma"], t: ["time"], β_i: ["bias"] },
  ε_g: ["e_g", "generalization error", "generalisation error", "gen error"],
  ε_t: ["training error"],
};
/** Subscripts that leave a symbol's meaning as it is: ε_g is ε, and ε_t is not. */
const PLAIN_SUBSCRIPTS = ["g", "pl", "i", "in", "ik"];
/** Fields whose names say nothing. */
const PLACEHOLDERS = ["x", "y", "value", "at", "low", "high", "height"];

const bare = (name: string): string => name.replaceAll(/[^\p{L}\p{N}]/gu, "");

function spellings(symbol: string): string[] {
  const [letter, subscript = ""] = symbol.split("_");
  const letters = [letter, ...(SPELLINGS[letter] ?? [])];
  const short = PLAIN_SUBSCRIPTS.includes(subscript) ? letters : [];
  return [...letters.map((name) => name + subscript), ...short, ...(SPELLINGS[symbol] ?? [])];
}

/** The symbols for what a text names: t in "time t = steps/N", and none in "R − S" or "decay rate of ε_g". */
function symbolsIn(text: string): string[] {
  const [name] = text.split(/ = | of | in | for /);
  if (/[−+/]/.test(name)) return [];
  return name.split(/,? /).filter((word) => /^\p{L}(_\w+)?$/u.test(word));
}

export function titleOf(panel: Panel, direction: Direction): string {
  const axis = axisOf(panel, direction);
  return String(axis?.title ?? axis?.field ?? "");
}

/** The names of the quantity along an axis. */
export function axisNames(panel: Panel, direction: Direction): string[] {
  const [name, definition] = titleOf(panel, direction).split(" = ");
  const fields = definition ? [] : channelsOf(panel, direction).map(({ field }) => field);
  const spelled = [...name].map((letter) => SPELLINGS[letter]?.[0] ?? letter).join("");
  return [
    ...symbolsIn(name).flatMap(spellings),
    ...fields.filter((field) => !PLACEHOLDERS.includes(field)),
    ...(/^\p{Script=Greek}+$/u.test(name) ? [spelled] : []),
    name,
  ];
}

/** The names of the quantities in a panel's legend, such as R and S. */
export const curveNames = (panel: Panel): string[] =>
  entriesOf(panel, "color")
    .map(String)
    .flatMap((entry) => (entry.includes("=") ? [] : [...symbolsIn(entry).flatMap(spellings), entry]));

const headingOf = ({ title = "" }: Panel): string => String((title as Title).text ?? title);

/** The panels that have `typed` among the first kind of names that any has it in. Letter case only breaks a tie. */
export function panelsNamed(panels: Panel[], typed: string, kinds: ((panel: Panel) => string[])[]): Panel[] {
  for (const namesOf of kinds) {
    for (const key of [bare, (name: string) => bare(name).toLowerCase()]) {
      const found = panels.filter((panel) => namesOf(panel).some((name) => key(name) === key(typed)));
      if (found.length && key(typed)) return found;
    }
  }
  return [];
}

export const QUANTITY_NAMES = [(panel: Panel): string[] => axisNames(panel, "y"), curveNames];

const wordsOf = (panel: Panel): string[] => `${titleOf(panel, "y")} ${headingOf(panel)}`.split(" ");

/** Such as "1 (ε_g against t); 2 (R against t)". */
export function listPanels(all: Panel[], some = all): string {
  const describe = (panel: Panel): string =>
    [headingOf(panel), `${titleOf(panel, "y")} against ${titleOf(panel, "x")}`].filter(Boolean).join(": ");
  return some.map((panel) => `${all.indexOf(panel) + 1} (${describe(panel)})`).join("; ");
}

/** The one panel that has this number or name. `key` is the option that asks. */
export function findPanel(panels: Panel[], typed: string, key: string, hint = ""): Panel {
  const found = /^[1-9]\d*$/.test(typed)
    ? panels.slice(Number(typed) - 1, Number(typed))
    : panelsNamed(panels, typed, [...QUANTITY_NAMES, wordsOf, (panel) => axisNames(panel, "x")]);
  if (found.length === 1) return found[0];
  if (found.length) refuse(key, `${typed} could be the panel ${listPanels(panels, found)}. Give its number`);
  return refuse(
    key,
    `there is no ${typed} in this figure. ${hint}Its panels, by number or symbol, are ${listPanels(panels)}`,
  );
}
