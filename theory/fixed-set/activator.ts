// An activation on rows of fields.
import type { Activation } from "../activations/activation.js";
import { activationTable } from "../activations/activation-table.js";
import { floatTable } from "./float-table.js";
import type { Workspace } from "./workspace.js";

/** Writes g and g' of the `count` words at `fields`. */
export type Activator = (fields: number, values: number, slopes: number, count: number) => void;

export function activator(space: Workspace, g: Activation, floats: boolean): Activator {
  if (g.homogeneous) {
    const [left, right] = [g.slope(-1), g.slope(1)];
    return (fields, values, slopes, count) => space.bend(left, right, fields, values, slopes, count);
  }
  const table = space.place(floats ? floatTable(g) : activationTable(g));
  const { entries, inWord } = space.entriesOf(floats);
  return (fields, values, slopes, count) => {
    if (space.activate(table, fields, values, slopes, count)) return;
    for (let at = 0; at < inWord * count; at++) {
      if (!Number.isNaN(entries[inWord * values + at])) continue;
      const x = entries[inWord * fields + at];
      entries[inWord * values + at] = g.value(x);
      entries[inWord * slopes + at] = g.slope(x);
    }
  };
}
