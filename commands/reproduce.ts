import { join } from "node:path";
import { paragraphs, toText } from "../lib/table.js";
import { type OutputFlags, printOutput } from "./cli/output.js";
import { withProgress } from "./cli/progress.js";
import { readThreads, type Subcommand } from "./cli/register.js";

interface ReproduceFlags extends OutputFlags {
  quick?: boolean;
  out: string;
  seed?: string;
  figure?: string;
  threads?: number;
}

async function run(flags: ReproduceFlags): Promise<void> {
  const { quick, seed, out: folder, figure, threads } = flags;
  const { reproduce } = await import("./reproduction/reproduce.js");
  const { checkFigureId, reproductionFigure, reproductionRows } = await import("./reproduction/result.js");
  const { PAGE_FILE } = await import("./reproduction/page.js");
  const { tally } = await import("./reproduction/verdict.js");
  const { antiStabilityText } = await import("./reproduction/anti-stability.js");
  if (figure !== undefined) checkFigureId(figure);
  const result = await withProgress((onProgress) => reproduce({ quick, seed }, { folder, threads, onProgress }));
  const table = result.numbers.map(({ where, quantity, printed, report, ours, theory, verdict }) => ({
    ...{ " ": verdict === "differs" ? "✗" : "", where, quantity, printed, converted: report, ours, theory, verdict },
  }));
  const onsets = result.onsets.map(({ network, time, asymmetry, alpha, from, to, simulated }) => ({
    ...{ network, time, "R − S at the start": asymmetry, "α: theory, N → ∞": alpha },
    ...{ "interpolated between": from && `${from} and ${to}`, "α: median run": simulated },
  }));
  const text = (): string =>
    paragraphs(
      toText(table, 4),
      `${tally(result.numbers)} The page gives the reasons.`,
      "The α from which ε_g ends below half of the plateau's, from the report's own start and in its time:",
      toText(onsets, 3),
      antiStabilityText(result.antiStability).join("\n"),
    );
  await printOutput(
    { result, text, rows: () => reproductionRows(result, figure), figure: () => reproductionFigure(result, figure) },
    flags,
  );
  console.error(`Wrote ${join(folder, PAGE_FILE)}, with each figure and its data beside it`);
}

export const reproduceCommand: Subcommand = {
  name: "reproduce",
  summary: "repeat Bari Tamboli's report on specialization, as one page",
  examples: ["reproduce", "reproduce --quick --out draft", "reproduce --quick --figure 3.7 --plot anti.png --csv"],
  declare(command) {
    command
      .option("--quick", "fewer runs and fewer α")
      .option("-o, --out <folder>", "where the page, the figures and their data go", "committee-reproduction")
      .option("--seed <integer>", "random seed (default: 0)")
      .option(
        "--figure <id>",
        "the figure for --plot (default: 3.1) and --csv (default: the table of numbers): 2.2 to 2.5, 3.1 to 3.10, outlook, plateau-height or relu-erf",
      )
      .option("--threads <count>", "most worker threads (default: all cores)", readThreads)
      .action(run);
  },
};
