import type { ExhibitAxis, ExhibitPanel, ExhibitPoint, ExhibitSeries } from "../../figures/reproduction.js";
import { PALETTE } from "../../lib/figure.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import type { Row } from "../../lib/table.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";

export type { ExhibitAxis, ExhibitPanel, ExhibitPoint, ExhibitSeries };

/** One figure as plain data. Its drawing and its CSV are both made from this. */
export interface Exhibit {
  /** The report's number for the figure, such as "3.1", or a word. */
  id: string;
  section: "report" | "outlook" | "classics";
  title: string;
  caption: string;
  /** The experiments that `simulate` ran for it. */
  simulations: ExperimentInput[];
  panels: ExhibitPanel[];
}

export const [BLUE, RED, GREEN, PINK, , , BLACK, GREY] = PALETTE;

export const ERROR: ExhibitAxis = { name: "epsilon", title: "ε_g" };
export const LOG_ERROR: ExhibitAxis = { ...ERROR, log: true };
export const OVERLAP: ExhibitAxis = { name: "overlap", title: "overlap" };

/** The ODEs give ε_g to 1e-11, so smaller values of theirs than this are not shown. */
export const RESOLVED_ERROR = 1e-10;

export function overRuns(x: number, values: readonly number[]): ExhibitPoint {
  return { x, value: mean(values), ...(values.length > 1 && { std: standardDeviation(values) }), runs: values.length };
}

const seriesFrom =
  (source: ExhibitSeries["source"], usual: ExhibitSeries["style"]) =>
  (name: string, colour: string, points: ExhibitPoint[], style = usual): ExhibitSeries => ({
    ...{ name, source, style, colour, points },
  });

export const simulated = seriesFrom("simulation", "dots");
export const fromFixedSet = seriesFrom("fixed-set theory", "line");
export const fromOdes = seriesFrom("on-line theory", "dashes");
export const fromEquilibrium = seriesFrom("equilibrium theory", "line");
export const fromFormula = seriesFrom("formula", "line");

/** A row for each point that is drawn. Each kind of x axis has its own column. */
export function exhibitRows({ panels }: Exhibit): Row[] {
  const places = Object.fromEntries(panels.map(({ x }) => [x.name, null]));
  return panels.flatMap(({ title, x: axis, y, series }) =>
    series.flatMap(({ name, source, points }) =>
      points.map(({ x, value, std, runs }) => ({
        ...{ panel: title, series: name, source, ...places, [axis.name]: x },
        ...{ quantity: y.name, value, std, runs },
      })),
    ),
  );
}
