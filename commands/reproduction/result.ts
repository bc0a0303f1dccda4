import { drawExhibit } from "../../figures/reproduction.js";
import { InputError } from "../../lib/errors.js";
import type { Figure } from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import type { AntiStability } from "./anti-stability.js";
import { type Exhibit, exhibitRows } from "./exhibit.js";
import type { Onset } from "./onsets.js";
import type { OutlookRow } from "./outlook.js";
import type { ReproducedNumber } from "./verdict.js";

export interface ReproductionResult {
  /** Fed back into `reproduce`, this repeats the run. */
  experiment: { quick: boolean; seed: number };
  version: string;
  notes: string[];
  numbers: ReproducedNumber[];
  onsets: Onset[];
  antiStability: AntiStability[];
  outlook: OutlookRow[];
  figures: Exhibit[];
}

/** Known before any work is done, so that a name and a folder can be checked at once. */
export const FIGURE_IDS = [
  ...["2.2", "2.3", "2.4", "2.5", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "3.9", "3.10"],
  ...["outlook", "plateau-height", "relu-erf"],
];

export function checkFigureId(id: string): string {
  if (FIGURE_IDS.includes(id)) return id;
  throw new InputError(`figure: must be one of ${FIGURE_IDS.join(", ")}, not ${JSON.stringify(id)}.`);
}

const exhibitOf = ({ figures }: ReproductionResult, id: string): Exhibit =>
  figures[FIGURE_IDS.indexOf(checkFigureId(id))];

/** The report's numbers beside ours or, given the `id` of a figure, its data. */
export function reproductionRows(result: ReproductionResult, id?: string): Row[] {
  return id === undefined ? result.numbers.map((number) => ({ ...number })) : exhibitRows(exhibitOf(result, id));
}

/** One figure, by default the report's first result. */
export function reproductionFigure(result: ReproductionResult, id = "3.1"): Figure {
  return drawExhibit(exhibitOf(result, id));
}
