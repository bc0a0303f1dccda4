import { distinct } from "../../lib/arrays.js";
import {
  type Axis,
  colourBy,
  type Encoding,
  type Figure,
  figure,
  type Layer,
  layer,
  linearAxis,
  marker,
  meanWithBand,
  PALETTE,
  type Panel,
  panel,
  type Style,
} from "../../lib/figure.js";
import { type Row, thin } from "../../lib/table.js";
import { outputTimes } from "../../theory/experiment/access.js";
import type { Experiment } from "../../theory/experiment/schema.js";
import type { CurveComparison } from "../../verification/comparison/curves.js";
import { describeComparison, describeSetting, listedKeys } from "../../verification/comparison/describe.js";
import { type ComparedSimulation, largestBegun, predictedFor } from "../../verification/comparison/measure.js";
import { changes, quantities } from "../../verification/comparison/rows.js";
import { LEAST_ERROR, timeAxis } from "../dynamics.js";
import { entryOf, entryStyles, FEW_UNITS } from "../entries.js";
import { BAND_CAPTION, bandEdges } from "./band.js";
import { errorAxis, heading, spanOf, THEORY_COLOUR } from "./marks.js";
import { deviationPanel, lengthPanel } from "./scaling.js";

const MOST_TIMES = 400;
const MOST_CURVES = 6;
const DOTS = 25;
/** An overlap panel shows as many students as have this many entries between them. */
const MOST_ENTRIES = 36;
const THEORY = { type: "line", color: THEORY_COLOUR, strokeWidth: 1.4, clip: true } as const;

/** The time axis, and the points that it can show. */
function timeline({ experiment }: CurveComparison): {
  x: Axis;
  shown<Point extends { time: number }>(points: Point[]): Point[];
} {
  const times = outputTimes(experiment as Experiment);
  const x = timeAxis(times);
  const from = x.scale?.type === "log" ? times[0] / 1.1 : 0;
  return {
    x,
    shown: (points) =>
      thin(
        points.filter(({ time }) => time >= from),
        MOST_TIMES,
      ),
  };
}

/** The runs' band and mean, the theory's line over them, and on top dots of the mean, which the line would hide. */
function overlay(
  { experiment }: CurveComparison,
  rows: Row[],
  encoding: Encoding & { y: Axis },
  theory: Layer,
  shape?: Style,
): Layer[] {
  const dot = { type: "point", filled: true, size: shape ? 34 : 22, opacity: 1, clip: true } as const;
  const marked = { ...encoding, ...(shape && { shape }) };
  if (outputTimes(experiment as Experiment).length <= DOTS) {
    const [bars] = meanWithBand(rows, encoding, { type: "rule", clip: true }, dot);
    return [theory, bars, layer(rows, dot, marked)];
  }
  const band = { type: "area", opacity: 0.18, clip: true } as const;
  const dots = rows.filter(({ dotted }) => dotted);
  return [
    ...meanWithBand(rows, encoding, band, { type: "line", strokeWidth: 1.2, clip: true }),
    theory,
    layer(dots, dot, marked),
  ];
}

/** Whether a curve's point gets a dot. The curves of a panel take turns, so that their dots do not cover each other. */
function dotsOf({ experiment }: CurveComparison, curve = 0, curves = 1): (index: number) => boolean {
  const times = Math.min(MOST_TIMES, outputTimes(experiment as Experiment).length);
  const stride = Math.ceil((times * Math.sqrt(curves)) / DOTS);
  return (index) => index % stride === Math.floor((stride * (curve + 0.5)) / curves);
}

/** Colours that end in blue for the simulation nearest to the theory's limit. */
function seriesColours(count: number): string[] {
  return [0, 2, 4, 3, 1, 5]
    .slice(0, count)
    .map((index) => PALETTE[index])
    .reverse();
}

function errorPanel(result: CurveComparison): Panel {
  const { theory } = result;
  const { x, shown } = timeline(result);
  const simulations = thin(result.simulations, MOST_CURVES);
  const keys = listedKeys(result, ["N", "alpha"]);
  const names = simulations.map((simulation) => describeSetting(simulation, keys.length ? keys : ["N", "alpha"]));
  const floored = ({ epsilon }: { epsilon: number }): number => Math.max(epsilon, LEAST_ERROR / 10);
  const dots = names.map((_, j) => dotsOf(result, j, names.length));
  const rows = simulations.flatMap(({ points }, j) =>
    shown(points).map(({ time, mean, low, high }, index) => {
      return {
        time,
        dotted: dots[j](index),
        series: names[j],
        value: floored(mean),
        low: floored(low),
        high: floored(high),
      };
    }),
  );
  const bands = simulations.flatMap(({ band }, j) =>
    shown(band ?? []).map(({ time, low, high }) => ({
      ...{ time, series: names[j], low: floored({ epsilon: low }), high: floored({ epsilon: high }) },
    })),
  );
  const line = distinct(simulations.map(({ alpha }) => predictedFor(result, alpha))).flatMap((points, curve) =>
    shown(points).map((point) => ({
      time: point.time,
      series: "theory",
      ...(curve && { curve }),
      value: floored(point),
    })),
  );
  const levels = [...spanOf([...line, ...rows], "value", "high"), ...(theory.plateau ? [theory.plateau.epsilon] : [])];
  const y = errorAxis(levels.map((level) => Math.max(level, LEAST_ERROR)));
  const color = {
    ...colourBy("series", []),
    scale: { domain: ["theory", ...names], range: [THEORY_COLOUR, ...seriesColours(names.length)] },
    legend: { symbolType: "stroke", symbolStrokeWidth: 2.4 },
  };
  return panel(
    [
      ...(theory.plateau ? marker("y", y, theory.plateau.epsilon, "ε_pl") : []),
      ...overlay(
        result,
        rows,
        { x, y, color },
        layer(line, THEORY, { x, y, color, ...(result.fixedSet.length > 1 && { detail: { field: "curve" } }) }),
      ),
      ...(bands.length ? [bandEdges(bands, { x, y, color })] : []),
    ],
    { title: heading("Learning curve") },
  );
}

/** The legend's entry for a quantity such as S or Q_1_2. */
function groupOf(quantity: string): string {
  const [name, i, k] = quantity.split("_");
  if (!i) return name;
  if (name === "epsilon") return `stage ${i}`;
  return name === "Q" ? (i === k ? "i = k" : "i ≠ k") : `i = ${i}`;
}

const OVERLAPS = {
  R: { pattern: /^[RS]/, title: "Student–teacher overlaps", numbers: "R, S", matrix: "R_in" },
  Q: { pattern: /^[QC]/, title: "Student–student overlaps", numbers: "Q, C", matrix: "Q_ik" },
  v: { pattern: /^v/, title: "Output weights", numbers: "v", matrix: "v_i" },
  bias: { pattern: /^bias/, title: "Biases", numbers: "β", matrix: "β_i" },
  stages: { pattern: /^epsilon_/, title: "Error on each stage's teacher", numbers: "ε_g", matrix: "ε_g" },
};

function overlapPanel(result: CurveComparison, simulation: ComparedSimulation, name: keyof typeof OVERLAPS): Panel {
  const { theory, experiment } = result;
  const { pattern, title, numbers, matrix } = OVERLAPS[name];
  const { x, shown } = timeline(result);
  const [K, isMatrix] = [Number(experiment.K), !("S" in theory.points[0])];
  const fitting = name === "stages" ? MOST_ENTRIES : Math.ceil(MOST_ENTRIES / Math.max(K, Number(experiment.M)));
  const students = Math.min(PALETTE.length - 2, fitting);
  const entries = Object.keys(quantities(result, theory.points[0], students)).filter(
    (quantity) => pattern.test(quantity) && Number(quantity.split("_")[1] ?? 1) <= students,
  );
  const isFew = isMatrix && (name === "R" || name === "Q") && Math.max(K, Number(experiment.M)) <= FEW_UNITS;
  const indices = (entry: string): Row => {
    const [, i, j] = entry.split("_").map(Number);
    return isFew ? entryOf(name, i - 1, j - 1) : {};
  };
  const isDotted = dotsOf(result);
  const rows = shown(simulation.points).flatMap(({ time, ...point }, index) => {
    const [mean, low, high] = [point.mean, point.low, point.high].map((state) => quantities(result, state, students));
    return entries.map((entry) => ({
      time,
      dotted: isDotted(index),
      entry,
      group: groupOf(entry),
      ...indices(entry),
      value: mean[entry],
      low: low[entry],
      high: high[entry],
    }));
  });
  const lines = shown(predictedFor(result, simulation.alpha)).flatMap((point) => {
    const values = quantities(result, point, students);
    return entries.map((entry) => ({ time: point.time, entry, ...indices(entry), value: values[entry] }));
  });
  const y = linearAxis("value", isMatrix ? matrix : numbers, { nice: false, padding: 12 });
  const legend = { symbolType: "stroke", symbolStrokeWidth: 2.4 };
  const styles = isFew ? entryStyles(rows) : undefined;
  const color = styles?.color ?? { ...colourBy("group", distinct(entries.map(groupOf))), legend };
  const detail = { field: "entry" };
  const some = isMatrix && name !== "stages" && students < K ? `, i ≤ ${students}` : "";
  const rest = theory.plateau && "S" in theory.plateau && name !== "stages" ? theory.plateau[name] : undefined;
  const level = rest === undefined ? [] : marker("y", y, rest, `${numbers[0]}_pl`);
  const predicted = layer(lines, THEORY, { x, y, detail, ...(styles && { strokeDash: styles.strokeDash }) });
  const curves = overlay(result, rows, { x, y, color, detail }, predicted, styles?.shape);
  return panel([...level, ...curves], {
    title: heading(`${title} at ${describeSetting(simulation, ["N", "alpha"])}${some}`),
  });
}

/** ε_g at each N, the overlaps at the largest N that has runs, and how the deviation and the plateau change with N. */
export function curveFigure(result: CurveComparison): Figure {
  const { simulations, experiment } = result;
  const largest = largestBegun(simulations);
  const names = [
    ...(experiment.stages ? (["stages"] as const) : []),
    ...(["R", "Q"] as const),
    ...(["v", "bias"] as const).filter((block) => changes(result, block)),
  ];
  const overlaps = names.map((name) => overlapPanel(result, largest, name));
  const panels = [
    errorPanel(result),
    ...(result.plateauGrowth ? lengthPanel(result) : deviationPanel(result)),
    ...overlaps,
  ];
  const runs = experiment.runs === 1 ? "one run" : `the mean and range of ${experiment.runs} runs, units matched`;
  const subtitle = `Black: the ${result.fixedSet.length ? "fixed-set theory" : "ODEs"}, N → ∞. Colour: ${runs}.${simulations.some(({ band }) => band) ? ` ${BAND_CAPTION}` : ""}`;
  return figure({ text: describeComparison(result), subtitle, offset: 14 }, panels, panels.length === 4 ? 2 : 3);
}
