import { highest, lowest } from "../lib/arrays.js";
import { InputError } from "../lib/errors.js";
import { type Axis, colourBy, layer, linearAxis, logAxis, type Panel, panel } from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import type { Transition } from "../theory/equilibrium/transitions.js";

const LINES = {
  alphaS: "α_s: specialized state appears",
  alphaC: "α_c: it becomes global",
  alphaD: "α_d: former state turns unstable",
} as const;

function axisFor(field: string, title: string, rows: readonly Row[]): Axis {
  const values = rows.map((row) => row[field] as number);
  const [low, high] = [lowest(values), highest(values)];
  return low > 0 && high > 25 * low
    ? logAxis(field, title, values)
    : linearAxis(field, title, { padding: 10, nice: false });
}

/** The lines α_s, α_c and α_d against a `height`, which is K or 1/β, and beside them the first-order window. */
export function phasePanels(all: (Transition & { height: number })[], alphaTitle: string, title: string): Panel[] {
  const transitions = all.filter(({ height }) => Number.isFinite(height));
  if (!transitions.length) throw new InputError(`plot: there is no transition at a finite ${title} to draw.`);
  const rows: Row[] = [];
  const windows: Row[] = [];
  let rank = 0;
  for (const [i, transition] of transitions.entries()) {
    const { height, order, alphaS, alphaC } = transition;
    // The later transitions of a search lead to different states at each height, so no line joins them.
    rank = height !== transitions[i - 1]?.height ? 0 : transition.into ? -i : rank + 1;
    // α_c goes last, to lie on top where the three are close.
    for (const key of ["alphaS", "alphaD", "alphaC"] as const) {
      if (transition[key] !== null)
        rows.push({
          height,
          rank,
          order: order === "first" ? "first order" : order,
          line: LINES[key],
          alpha: transition[key],
        });
    }
    if (alphaC > alphaS) windows.push({ height, rank, window: (alphaC - alphaS) / alphaC });
  }
  const y = axisFor("height", title, rows);
  const along = { y, order: { field: "height" }, detail: { field: "rank" } };
  const encoding = { x: axisFor("alpha", alphaTitle, rows), color: colourBy("line", Object.values(LINES)) };
  const shape = {
    field: "order",
    title: null,
    scale: {
      domain: [
        "first order",
        "continuous",
        ...(rows.some(({ order }) => order === "unresolved") ? ["unresolved"] : []),
      ],
      range: ["circle", "diamond", "triangle-up"],
    },
  };
  const dots = { type: "point", filled: true, opacity: 1, size: transitions.length > 60 ? 10 : 32 } as const;
  const lines = panel([layer(rows, "line", { ...encoding, ...along }), layer(rows, dots, { ...encoding, y, shape })]);
  if (!windows.length) return [lines];
  const x = axisFor("window", "first-order window (α_c − α_s)/α_c", windows);
  return [lines, panel([layer(windows, "line", { x, ...along }), layer(windows, dots, { x, y })], { width: 240 })];
}
