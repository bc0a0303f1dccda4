import type { PlateauPoint, PlateauScan } from "../figures/plateau-scan.js";
import { ComputationError } from "../lib/errors.js";
import { canonicalLists, type Keyed, readGrid, toCell } from "../theory/experiment/grid.js";
import type { ExperimentInput } from "../theory/experiment/schema.js";
import type { StayOf } from "../theory/fluctuations/stay.js";
import { checkTeacher } from "../theory/model/teacher.js";
import { type PlateauResult, plateau } from "../theory/online/plateau.js";
import type { Tables } from "./command.js";
import type { SweepInput } from "./sweep/options.js";
import { scan } from "./sweep/scan.js";

/** The plateau, or with lists a table of one point for each setting, which is that setting's row in `tables`. */
export function plateauOrScan(
  input: SweepInput,
  tables: (result: PlateauResult, input: ExperimentInput) => Tables,
  stayOf: StayOf | undefined,
): PlateauResult | PlateauScan {
  const onePlateau = (setting: ExperimentInput): PlateauResult => plateau(setting, stayOf);
  const given = canonicalLists(input);
  const grid = readGrid(given, []);
  if (!grid.axes.length) return onePlateau(input as ExperimentInput);
  const { experiment, version, notes, swept, points: settings } = scan("plateau", grid, onePlateau, tables);
  if (settings.every(({ reason }) => reason)) throw new ComputationError(settings[0].reason);
  const points = settings.map(({ values, rows: [row], reason }) => {
    const { K, M = K, eta = null }: Keyed = { ...experiment, ...values };
    const listed = Object.fromEntries(swept.map((key) => [key, toCell(values[key])]));
    return { K, M, eta, ...listed, ...(row ?? { reason }) } as PlateauPoint;
  });
  // The teacher's weights follow the scaling and M, unless they were given.
  if (!("a" in given)) delete experiment.a;
  experiment.T ??= checkTeacher(undefined, 1);
  return { experiment, version, swept, points, notes };
}
