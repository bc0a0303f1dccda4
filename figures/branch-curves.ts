import {
  type Axis,
  type Layer,
  type Legend,
  layer,
  linearAxis,
  logAxis,
  type Mark,
  marker,
  PALETTE,
  type Panel,
  panel,
  type Style,
} from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import { type Curves, FEW_ALPHAS } from "../theory/equilibrium/curves.js";
import type { Solved } from "../theory/equilibrium/setting.js";
import type { Transition } from "../theory/equilibrium/transitions.js";
import type { Result } from "../theory/experiment/access.js";

const COLOURS = {
  unspecialized: PALETTE[0],
  specialized: PALETTE[1],
  "partly-specialized": PALETTE[3],
  "anti-specialized": PALETTE[2],
  barrier: PALETTE[7],
};
const DASHES = { global: [1, 0], metastable: [6, 4], unstable: [1.5, 3] };
/** The share of the panel that each marker keeps from α_c. The label of α_s points away from it, and so needs less. */
const CLEARANCE: Record<string, number> = { s: 0.008, c: 0, d: 0.05 };

/** The share of the panel that a label takes. */
const LABEL = 0.075;

/** Curves as rows, with the transitions to mark on them, and the states to draw as dots. */
export interface BranchRows extends Omit<Curves<object>, "lines"> {
  transitions: readonly Transition[];
  lines: Row[];
  dots: Row[];
}

/** The rows of some curves of a result. A few given values of α become dots. */
export function branchRows(result: Result & Solved<object>, curves: Curves<object>): BranchRows {
  const { experiment, transition, laterTransitions, states } = result;
  const few = experiment.alpha !== undefined && [experiment.alpha].flat().length <= FEW_ALPHAS;
  return {
    ...curves,
    transitions: transition ? [transition, ...laterTransitions] : [],
    lines: curves.lines.flatMap(({ branch, stability, points }, line) =>
      points.map((point) => ({ line, branch, stability, ...point })),
    ),
    dots: states
      .filter(({ alpha }) => few && alpha >= curves.from && alpha <= curves.to)
      .map((state) => ({ ...state })),
  };
}

/** A channel whose legend lists the entries of `styles` that occur in `rows`. */
function styledBy(
  field: string,
  styles: Record<string, string | number[]>,
  rows: readonly Row[],
  legend: Legend,
): Style {
  const domain = Object.keys(styles).filter((name) => rows.some((row) => row[field] === name));
  return { field, type: "nominal", title: null, scale: { domain, range: domain.map((name) => styles[name]) }, legend };
}

/** Colour by branch. */
export function branchColour(rows: readonly Row[], legend: Legend): Style {
  return styledBy("branch", COLOURS, rows, legend);
}

/** Global branches solid, metastable ones dashed, unstable ones dotted. */
export function stabilityDash(rows: readonly Row[], legend: Legend): Style {
  return styledBy("stability", DASHES, rows, legend);
}

/** Lines at the critical α. α_s and α_d are left out where they would crowd α_c. */
function transitionMarkers({ from, to, logarithmic, transitions }: BranchRows, x: Axis): Layer[] {
  const place = (alpha: number): number =>
    logarithmic ? Math.log(alpha / from) / Math.log(to / from) : (alpha - from) / (to - from);
  const marks = transitions.flatMap(({ alphaS, alphaC, alphaD }, rank) =>
    Object.entries({ s: alphaS, c: alphaC, d: alphaD ?? Number.POSITIVE_INFINITY })
      .filter(([name, alpha]) => Math.abs(place(alpha) - place(alphaC)) >= CLEARANCE[name])
      .filter(([, alpha]) => alpha >= from && alpha <= to)
      .map(([name, alpha]) => ({ name, alpha, rank, middle: place(alpha) + (name === "s" ? -LABEL / 2 : LABEL / 2) })),
  );
  // Where labels of different transitions would overlap, α_c goes before the others, and the earlier before the later.
  const labelled: typeof marks = [];
  for (const mark of marks.toSorted((a, b) => Number(b.name === "c") - Number(a.name === "c"))) {
    if (labelled.every(({ rank, middle }) => rank === mark.rank || Math.abs(middle - mark.middle) > LABEL))
      labelled.push(mark);
  }
  return marks.flatMap((mark): Layer[] => {
    const { name, alpha, rank } = mark;
    const [rule, text] = marker("x", x, alpha, `α_${name}${rank ? rank + 1 : ""}`);
    const line: Layer = { ...rule, mark: { type: "rule", color: "#999", strokeWidth: 0.6 } };
    if (!labelled.includes(mark)) return name === "c" ? [line] : [];
    const shift: Partial<Mark> = name === "s" ? { align: "right", dx: -4 } : {};
    return [line, { ...text, mark: { ...(text.mark as Mark), ...shift } }];
  });
}

/** One quantity against α, on every branch. */
export function branchPanel(
  curves: BranchRows,
  field: string,
  title: string,
  alphaTitle: string,
  legend = false,
): Panel {
  const { from, to, logarithmic, lines, dots } = curves;
  const domain = [from < to / 50 ? 0 : from, to];
  const x = logarithmic
    ? logAxis("alpha", alphaTitle, [from, to])
    : linearAxis("alpha", alphaTitle, { domain, nice: false });
  const values = lines.map((row) => row[field] as number);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const isError = field === "epsilon" || field === "trainingError";
  // The top tenth of the panel is left to the labels of the transitions.
  const bottom = isError ? 0 : low;
  const span = high - bottom || 1;
  const y =
    isError && low > 0 && high > 15 * low
      ? logAxis(field, title, [low, high * (high / low) ** 0.1])
      : linearAxis(field, title, { domain: [bottom - 0.04 * span, bottom + 1.13 * span], nice: false });
  const color = branchColour(lines, legend ? { symbolType: "stroke", symbolSize: 400 } : null);
  const strokeDash = stabilityDash(lines, legend ? { symbolStrokeColor: "#333", symbolSize: 400 } : null);
  const keep = (rows: Row[]): Row[] =>
    rows.map(({ line, alpha, branch, stability, [field]: value }) => ({
      line,
      alpha,
      branch,
      stability,
      [field]: value,
    }));
  return panel([
    ...transitionMarkers(curves, x),
    layer(keep(lines), "line", { x, y, color, strokeDash, detail: { field: "line" } }),
    ...(dots.length ? [layer(keep(dots), { type: "circle", size: 36, opacity: 1 }, { x, y, color })] : []),
  ]);
}
