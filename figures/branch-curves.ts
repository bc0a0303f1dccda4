import { lastOf, linspace, rising } from "../lib/arrays.js";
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
import type { Diagram, Label } from "../theory/equilibrium/branches.js";
import { rangeEnd } from "../theory/equilibrium/range.js";
import type { Transition } from "../theory/equilibrium/transitions.js";

const COLOURS = {
  unspecialized: PALETTE[0],
  specialized: PALETTE[1],
  "anti-specialized": PALETTE[2],
  barrier: PALETTE[7],
};
const DASHES = { global: [1, 0], metastable: [6, 4], unstable: [1.5, 3] };
const SAMPLES = 48;
/** Up to this many given values of α are drawn as dots on the curves. */
const FEW = 25;

/** The branches on a range of α, ready to draw. */
export interface Curves {
  from: number;
  to: number;
  logarithmic: boolean;
  transitions: readonly Transition[];
  lines: Row[];
  dots: Row[];
}

/** Samples each branch afresh, most densely at its ends, so that lines meet at the folds whatever α was asked for. */
export function curvesOn<State>(
  diagram: Diagram<State>,
  from: number,
  to: number,
  dots: readonly Label[] = [],
): Curves {
  const logarithmic = to > 300 * from;
  const lines = diagram.branches.flatMap(({ branch, stability, at, ...range }, line) => {
    const [low, high] = [Math.max(from, range.from), Math.min(to, range.to)];
    if (low >= high) return [];
    return linspace(0, Math.PI / 2, SAMPLES).map((angle, i) => {
      const share = Math.sin(angle) ** 2;
      const inside = logarithmic ? low * (high / low) ** share : low + (high - low) * share;
      const alpha = i === SAMPLES - 1 ? high : inside;
      return { line, alpha, branch, stability, ...at(alpha) } as Row;
    });
  });
  return { from, to, logarithmic, transitions: diagram.transitions, lines, dots: dots.map((dot) => ({ ...dot })) };
}

/** The curves for a result. A few values of α become dots, on a range that also shows the transitions. */
export function curvesFor<State>(diagram: Diagram<State>, states: readonly Label[], given: boolean): Curves {
  const alphas = rising(states.map(({ alpha }) => alpha));
  const [first, last] = [alphas[0], lastOf(alphas)];
  const end = rangeEnd(diagram.transitions);
  if (!given) return curvesOn(diagram, end / 200, end);
  if (alphas.length > FEW) return curvesOn(diagram, first, last);
  const to = Math.max(end, 1.1 * last);
  return curvesOn(diagram, Math.min(first, end / 20, to / 200), to, states);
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
function transitionMarkers({ from, to, logarithmic, transitions }: Curves, x: Axis): Layer[] {
  const place = (alpha: number): number =>
    logarithmic ? Math.log(alpha / from) / Math.log(to / from) : (alpha - from) / (to - from);
  return transitions.flatMap(({ alphaS, alphaC, alphaD }, i) => {
    const marks = Object.entries({ s: alphaS, c: alphaC, d: alphaD ?? Number.POSITIVE_INFINITY });
    return marks
      .filter(([name, alpha]) => name === "c" || Math.abs(place(alpha) - place(alphaC)) > (name === "s" ? 0.008 : 0.05))
      .filter(([, alpha]) => alpha >= from && alpha <= to)
      .flatMap(([name, alpha]) => {
        const [rule, text] = marker("x", x, alpha, `α_${name}${i ? i + 1 : ""}`);
        const shift: Partial<Mark> = name === "s" ? { align: "right", dx: -4 } : {};
        return [
          { ...rule, mark: { type: "rule", color: "#999", strokeWidth: 0.6 } },
          { ...text, mark: { ...(text.mark as Mark), ...shift } },
        ];
      });
  });
}

/** One quantity against α, on every branch. */
export function branchPanel(curves: Curves, field: string, title: string, alphaTitle: string, legend = false): Panel {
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
