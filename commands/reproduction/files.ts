import { withRecord } from "../../lib/figure-record.js";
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
  const { figureHtml } = await import("../../lib/figure-html.js");
  const files: Record<string, string> = {};
  const drawings: Record<string, string> = {};
  for (const id of FIGURE_IDS) {
    const figure = withRecord(reproductionFigure(result, id), { ...result, command: "reproduce" });
    files[figureFile(id, "svg")] = await toSvg(figure);
    drawings[id] = await figureHtml(figure, files[figureFile(id, "svg")]);
    files[figureFile(id, "csv")] = toCsv(reproductionRows(result, id));
  }
  return {
    ...files,
    [TABLE_FILES.numbers]: toCsv(reproductionRows(result)),
    [TABLE_FILES.onsets]: toCsv(result.onsets.map((row) => ({ ...row }))),
    [TABLE_FILES.outlook]: toCsv(result.outlook.map((row) => ({ ...row }))),
    [PAGE_FILE]: reproductionPage(result, (id) => drawings[id]),
  };
}
