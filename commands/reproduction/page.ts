import { escapeHtml } from "../../lib/format.js";
import { htmlPage, proseHtml, withSubscripts } from "../../lib/page.js";
import type { ExperimentInput, SymmetricInit } from "../../theory/experiment/schema.js";
import { antiStabilityText } from "./anti-stability.js";
import type { Exhibit } from "./exhibit.js";
import type { Onset } from "./onsets.js";
import type { OutlookRow } from "./outlook.js";
import { CLASSICS, CREDIT, METHOD, ONSETS, OUTLOOK, VERDICTS } from "./prose.js";
import type { ReproductionResult } from "./result.js";
import { brief, type ReproducedNumber, tally } from "./verdict.js";

export const PAGE_FILE = "index.html";
export const TABLE_FILES = { numbers: "numbers.csv", onsets: "onsets.csv", outlook: "outlook.csv" };
export const figureFile = (id: string, format: "svg" | "csv"): string => `figure-${id}.${format}`;

const TITLE = "Hidden unit specialization, reproduced";
const STYLE = `figure { margin: 2.5rem 0 }
figcaption, table { font-size: 0.9rem }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f5f5f5; padding: 0.5rem }
sub { line-height: 0 }
.numbers td:is(:nth-child(n + 3):nth-child(-n + 6)) { white-space: nowrap }
.numbers td:nth-child(2) { min-width: 11rem }
.numbers td:last-child { min-width: 18rem }
tr.differs { background: #fde3dc }
.note { background: #fff4d6; padding: 0.5rem 0.8rem }
@media (max-width: 700px) {
  .numbers tr { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: 0.5rem; border-bottom: 1px solid #ddd }
  .numbers tr:first-child, .numbers td:empty { display: none }
  .numbers td { padding: 0; border: 0 }
  .numbers td::before { content: attr(data-head) ": "; color: #666 }
}`;

const OUTLOOK_COLUMNS: Record<Exclude<keyof OutlookRow, "stable">, string> = {
  K: "K",
  limitR: "−1 + 2/K",
  smallEtaR: "R: ODEs, η → 0",
  theoryR: "R: ODEs",
  simulatedR: "R: simulation",
  smallEtaGap: "Gap: ODEs, η → 0",
  theoryGap: "Gap: ODEs",
  simulatedGap: "Gap: simulation",
  equilibriumGap: "Gap: equilibrium",
};

const briefOrDash = (value: number | null, digits = 3): string => (value === null ? "–" : brief(value, digits));

const link = (target: string, label = target): string => `<a href="${target}">${label}</a>`;

function table(
  name: string,
  head: readonly string[],
  rows: readonly string[][],
  differs = (_row: number) => false,
): string {
  const line = (tag: string, cells: readonly string[], isMarked = false): string =>
    `<tr${isMarked ? ' class="differs"' : ""}>${cells.map((cell, j) => `<${tag} data-head="${escapeHtml(head[j])}">${proseHtml(cell)}</${tag}>`).join("")}</tr>`;
  return `<table class="${name}">${[line("th", head), ...rows.map((row, i) => line("td", row, differs(i)))].join("\n")}</table>`;
}

/** The command that repeats one of the figures' simulations, whose keys hold no text but names. */
export function simulateCommand(experiment: ExperimentInput): string {
  const { activation, K, scaling, spherical, eta, init, N, alpha, time, points, times, runs, seed } = experiment;
  const { R, S, Q, C } = init as SymmetricInit;
  const start = { "init.R": R, "init.S": S, "init.Q": Q, "init.C": C };
  const keys = { activation, K, scaling, eta, ...start, N, alpha, time, points, times, runs, seed };
  const flags = Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `--${key}=${value}`));
  return ["committee simulate", ...flags, ...(spherical ? ["--spherical"] : [])].join(" ");
}

function figureHtml({ id, caption, simulations }: Exhibit, svg: string): string {
  const commands = escapeHtml(simulations.map(simulateCommand).join("\n\n"));
  return `<figure id="figure-${id}">${svg}
<figcaption>${proseHtml(caption)} ${link(figureFile(id, "csv"), "CSV")}, ${link(figureFile(id, "svg"), "SVG")}
${commands && `<details><summary>Commands for these runs</summary><pre>${commands}</pre></details>`}</figcaption></figure>`;
}

function numberCells({
  where,
  quantity,
  printed,
  report,
  ours,
  std,
  theory,
  verdict,
  reason,
}: ReproducedNumber): string[] {
  const value = `${brief(ours, std === null ? 5 : 3)}${std === null ? "" : ` ± ${brief(std, 2)}`}`;
  return [where, quantity, printed, brief(report, 5), value, briefOrDash(theory), verdict, reason];
}

function onsetCells({ network, time, asymmetry, noise, level, alpha, from, to, simulated }: Onset): string[] {
  const interval = alpha === null ? "–" : `${from} and ${to}`;
  return [
    network,
    ...[time, asymmetry, noise, level].map((value) => brief(value)),
    briefOrDash(alpha, 2),
    interval,
    briefOrDash(simulated, 2),
  ];
}

/** The whole reproduction as one page. `svgOf` gives the drawing of a figure. */
export function reproductionPage(result: ReproductionResult, svgOf: (id: string) => string): string {
  const { experiment, version, notes, numbers, onsets, antiStability, outlook, figures } = result;
  const figuresOf = (section: Exhibit["section"]): string[] =>
    figures.filter((figure) => figure.section === section).map((figure) => figureHtml(figure, svgOf(figure.id)));
  const keys = Object.keys(OUTLOOK_COLUMNS) as (keyof typeof OUTLOOK_COLUMNS)[];
  const sections: [id: string, title: string, ...html: string[]][] = [
    ["method", "What is compared", withSubscripts(METHOD)],
    ["figures", "The report's figures", ...figuresOf("report")],
    [
      "onsets",
      "From which α is the plateau left?",
      withSubscripts(ONSETS),
      table(
        "onsets",
        [
          "Network",
          "Time t",
          "R − S at the start",
          "N^(−1/2)",
          "Level of ε_g",
          "α: theory",
          "Interpolated between",
          "α: median run",
        ],
        onsets.map(onsetCells),
      ),
      `<p>${link(TABLE_FILES.onsets, "This table as CSV")}</p>`,
    ],
    [
      "numbers",
      "The report's numbers",
      VERDICTS,
      `<p>${tally(numbers)} ${link(TABLE_FILES.numbers, "CSV")}</p>`,
      table(
        "numbers",
        ["Where", "Quantity", "Printed", "Converted", "Ours", "Theory", "Verdict", "Reason"],
        numbers.map(numberCells),
        (row) => numbers[row].verdict === "differs",
      ),
    ],
    [
      "outlook",
      "The report's outlook",
      OUTLOOK,
      `<p>${proseHtml(antiStabilityText(antiStability).join(" "))} Every K up to ${antiStability[0].largestK} was tested, against all perturbations.</p>`,
      ...figuresOf("outlook"),
      table(
        "outlook",
        Object.values(OUTLOOK_COLUMNS),
        outlook.map((row) => keys.map((key) => brief(row[key], 4))),
      ),
      `<p>${link(TABLE_FILES.outlook, "This table as CSV")}</p>`,
    ],
    ["classics", "Classic on-line results", CLASSICS, ...figuresOf("classics")],
  ];
  const command = `committee reproduce${experiment.quick ? " --quick" : ""} --seed ${experiment.seed}`;
  const body = [
    `<h1>${TITLE}</h1>`,
    CREDIT,
    `<p>Made by <code>${command}</code>, with soft-committee ${version}.</p>`,
    ...notes.map((note) => `<p class="note">${proseHtml(note)}</p>`),
    `<nav>${sections.map(([id, title]) => link(`#${id}`, title)).join(" · ")}</nav>`,
    ...sections.flatMap(([id, title, ...html]) => [`<h2 id="${id}">${title}</h2>`, ...html]),
  ];
  return htmlPage(TITLE, body.join("\n"), STYLE);
}
