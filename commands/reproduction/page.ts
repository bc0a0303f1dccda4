import { escapeHtml } from "../../lib/format.js";
import { htmlPage, proseHtml, withSubscripts } from "../../lib/page.js";
import type { ExperimentInput, SymmetricInit } from "../../theory/experiment/schema.js";
import type { Exhibit } from "./exhibit.js";
import type { OutlookRow } from "./outlook.js";
import { CLASSICS, CREDIT, METHOD, OUTLOOK, VERDICTS } from "./prose.js";
import type { ReproductionResult } from "./result.js";
import { brief, type ReproducedNumber, tally } from "./verdict.js";

export const PAGE_FILE = "index.html";
export const TABLE_FILES = { numbers: "numbers.csv", outlook: "outlook.csv" };
export const figureFile = (id: string, format: "svg" | "csv"): string => `figure-${id}.${format}`;

const TITLE = "Hidden unit specialization, reproduced";
const STYLE = `figure { margin: 2.5rem 0 }
figcaption, table { font-size: 0.9rem }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f5f5f5; padding: 0.5rem }
sub { line-height: 0 }
.numbers td:is(:nth-child(3), :nth-child(4)) { white-space: nowrap }
.numbers td:nth-child(2) { min-width: 11rem }
.numbers td:last-child { min-width: 18rem }
.note { background: #fff4d6; padding: 0.5rem 0.8rem }`;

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

const link = (target: string, label = target): string => `<a href="${target}">${label}</a>`;

function table(name: string, head: readonly string[], rows: readonly string[][]): string {
  const line = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${proseHtml(cell)}</${tag}>`).join("")}</tr>`;
  return `<table class="${name}">${[line("th", head), ...rows.map((row) => line("td", row))].join("\n")}</table>`;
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

function numberCells({ where, quantity, printed, ours, std, verdict, reason }: ReproducedNumber): string[] {
  const value = `${brief(ours, std === null ? 5 : 3)}${std === null ? "" : ` ± ${brief(std, 2)}`}`;
  return [where, quantity, printed, value, verdict, reason];
}

/** The whole reproduction as one page. `svgOf` gives the drawing of a figure. */
export function reproductionPage(result: ReproductionResult, svgOf: (id: string) => string): string {
  const { experiment, version, notes, numbers, outlook, figures } = result;
  const figuresOf = (section: Exhibit["section"]): string[] =>
    figures.filter((figure) => figure.section === section).map((figure) => figureHtml(figure, svgOf(figure.id)));
  const keys = Object.keys(OUTLOOK_COLUMNS) as (keyof typeof OUTLOOK_COLUMNS)[];
  const sections: [id: string, title: string, ...html: string[]][] = [
    ["method", "What is compared", withSubscripts(METHOD)],
    ["figures", "The report's figures", ...figuresOf("report")],
    [
      "numbers",
      "The report's numbers",
      VERDICTS,
      `<p>${tally(numbers)} ${link(TABLE_FILES.numbers, "CSV")}</p>`,
      table("numbers", ["Where", "Quantity", "Report", "Ours", "Verdict", "Reason"], numbers.map(numberCells)),
    ],
    [
      "outlook",
      "The report's outlook",
      OUTLOOK,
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
