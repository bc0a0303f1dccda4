import { toCsv } from "../../lib/table.js";
import { figureFile, PAGE_FILE, reproductionPage, TABLE_FILES } from "./page.js";
import { FIGURE_IDS, type ReproductionResult, reproductionFigure, reproductionRows } from "./result.js";

export const FILE_NAMES = [
  ...FIGURE_IDS.flatMap((id) => [figureFile(id, "svg"), figureFile(id, "csv")]),
  ...[...Object.values(TABLE_FILES), PAGE_FILE],
];

/** The content of each file. The page is last, so that its links work once it exists. */
export async function reproductionFiles(result: ReproductionResult): Promise<Record<string, string>> {
  const { toSvg } = await import("../../lib/svg.js");
  const files: Record<string, string> = {};
  for (const id of FIGURE_IDS) {
    files[figureFile(id, "svg")] = await toSvg(reproductionFigure(result, id));
    files[figureFile(id, "csv")] = toCsv(reproductionRows(result, id));
  }
  return {
    ...files,
    [TABLE_FILES.numbers]: toCsv(reproductionRows(result)),
    [TABLE_FILES.onsets]: toCsv(result.onsets.map((row) => ({ ...row }))),
    [TABLE_FILES.outlook]: toCsv(result.outlook.map((row) => ({ ...row }))),
    [PAGE_FILE]: reproductionPage(result, (id) => files[figureFile(id, "svg")]),
  };
}
