import { InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import { checkPlainModel } from "../../theory/experiment/coverage.js";
import { canonicalLists, checkedGrid, type Grid, inputAt, outerKey, readGrid } from "../../theory/experiment/grid.js";
import { parseExperiment } from "../../theory/experiment/schema.js";
import { reads } from "../command.js";
import { findCommand } from "../registry.js";
import { isDefault, notesOf, reasonFor } from "../unused.js";
import type { Plan } from "./outcome.js";

/** Refuses what could not be saved, or told apart in a table. */
function checkValues({ fixed, axes, pair = [] }: Grid): void {
  const joined = pair.map((group) => {
    const lists = axes.filter(({ key }) => group.includes(key)).map(({ values }) => values);
    return { key: group.join(", "), values: lists[0].map((_, i) => lists.map((values) => values[i])) };
  });
  const single = Object.entries(fixed).map(([key, value]) => ({ key, values: [value] }));
  for (const { key, values } of [...single, ...axes.filter(({ key }) => !pair.flat().includes(key)), ...joined]) {
    const seen = new Set<string>();
    for (const value of values) {
      if ([value].flat().some((item) => typeof item === "function"))
        throw new InputError(`${key}: a sweep cannot save a function. Give it as a formula in x.`);
      if (seen.has(toJson(value))) throw new InputError(`${key}: lists ${toJson(value)} twice.`);
      seen.add(toJson(value));
    }
  }
}

/** The plan of a sweep, with notes on what it leaves out. Each value is checked here, and each point by `assess`. */
export function makePlan(name: string, input: unknown): { plan: Plan; notes: string[] } {
  const command = findCommand(name);
  const { lists = [] } = command;
  const keyed = canonicalLists(input);
  checkPlainModel(keyed, name, (key) => reads(command, key));
  const typed = readGrid(keyed, lists);
  parseExperiment(inputAt(typed, 0));
  const unread = Object.keys(keyed).filter(
    (key) => key !== "pair" && !reads(command, key) && !isDefault(key, keyed[key]),
  );
  const notes = notesOf(unread.map((key) => [key, reasonFor(command, key)]));
  const fixed = Object.fromEntries(Object.entries(typed.fixed).filter(([key]) => reads(command, key)));
  const axes = typed.axes.filter(({ key }) => reads(command, outerKey(key)));
  if (!axes.length && !lists.some((key) => key in keyed)) {
    throw new InputError(
      [...notes, "There is nothing to sweep. Give a key a list or a range, as in -K 2:10."].join(" "),
    );
  }
  const grid = checkedGrid({ ...typed, fixed, axes }, lists);
  checkValues(grid);
  return { plan: { version, command: command.name, ...grid }, notes };
}
