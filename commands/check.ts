import { existsSync, readdirSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { Option } from "commander";
import { InputError } from "../lib/errors.js";
import { checkWritable, readText, writeWhole } from "../lib/files.js";
import { toText } from "../lib/table.js";
import { CHECK_LIMITS } from "../verification/derivations/limits.js";
import { MARKUP_OF_ENDING } from "../verification/derivations/markup.js";
import type { CheckResult } from "../verification/derivations/result.js";
import { type OutputFlags, printOutput } from "./cli/output.js";
import { withProgress } from "./cli/progress.js";
import type { Subcommand } from "./cli/register.js";

interface Flags extends OutputFlags {
  topic?: string;
  seed?: number;
  list?: boolean;
  format: string;
  out?: string;
}

const derivations = () => import("../verification/derivations/index.js");
const FORMATS = new Map(Object.entries({ ".txt": "text", ".tex": "latex", ".html": "html" }));
/** The width of the first problem in a table of files. */
const PROBLEM_WIDTH = 60;

const noFigure = (what: string) => (): never => {
  throw new InputError(`plot: ${what} has no figure.`);
};

function checkedPath(path: string): string {
  if (!FORMATS.has(extname(path).toLowerCase())) {
    throw new InputError(`Cannot write ${path}: the name must end in ${[...FORMATS.keys()].join(", ")}.`);
  }
  checkWritable(path);
  return path;
}

async function list({ topic, ...flags }: Flags): Promise<void> {
  const { topicNames } = await derivations();
  const topics = (topic === undefined ? ["online", "replica"] : [topic]).map(topicNames);
  const table = (rows: (typeof topics)[0]): string => {
    const names = toText(rows.map(({ name, meaning }) => ({ name, meaning })));
    return `Topic ${rows[0].topic}\n\n${names}\n\n${rows.map(({ definition }) => definition).join("\n")}`;
  };
  const result = { names: topics.flat(), notes: [] };
  const figure = noFigure("a list of names");
  await printOutput({ result, text: () => topics.map(table).join("\n\n"), rows: () => result.names, figure }, flags);
}

/** Checks the text of a `file`, or else `claims`. */
async function checked(
  { file, claims }: { file?: string; claims?: string },
  { topic, seed }: Flags,
): Promise<CheckResult> {
  const { check, WorksheetError } = await derivations();
  const worksheet = file === undefined ? claims : readText(file, CHECK_LIMITS.bytes);
  const markup = MARKUP_OF_ENDING.get(extname(file ?? "").toLowerCase());
  return check({ worksheet, markup: markup === "text" ? undefined : markup, topic, seed }).catch(async (error) => {
    if (!(error instanceof WorksheetError)) throw error;
    const { excerptOf } = await import("../verification/derivations/report.js");
    throw new InputError([`${file ? `${file}, ` : ""}${error.message}`, ...excerptOf(error)].join("\n  "));
  });
}

/** 1 if a claim fails. Otherwise 2 if something cannot be read, and 1 if a claim is undecided. */
function exitStatus(results: readonly string[]): number {
  if (results.includes("failed")) return 1;
  return results.includes("unreadable") ? 2 : results.includes("undecided") ? 1 : 0;
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

function solutionsIn(folder: string): string[] {
  const names = readdirSync(folder).filter(
    (name) => MARKUP_OF_ENDING.has(extname(name).toLowerCase()) && name[0] !== ".",
  );
  if (names.length === 0) throw new InputError(`${folder} holds no ${[...MARKUP_OF_ENDING.keys()].join(", ")} file.`);
  return names.sort().map((name) => join(folder, name));
}

/** One row for each file. A file that cannot be read has its row too. */
async function mark(paths: string[], flags: Flags): Promise<void> {
  if (flags.out !== undefined || flags.plot !== undefined || flags.format !== "text") {
    throw new InputError("--out, --plot and --format take one file. For several, use --csv or --json.");
  }
  const { check, checkSummary } = await derivations();
  // A slip in a flag is no fault of the files.
  await check("0 = 0", { topic: flags.topic, seed: flags.seed });
  const names = paths.flatMap((path) => (isFolder(path) ? solutionsIn(path) : path));
  const markFile = async (file: string) => {
    try {
      const result = await checked({ file }, flags);
      return { file, ...checkSummary(result), lines: result.lines };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const problem = error.message.split("\n")[0].replace("worksheet: ", "It ");
      return { file, ...checkSummary({ lines: [] }), result: "unreadable", problem, lines: [] };
    }
  };
  const files = await withProgress(async (onProgress) => {
    const marked = [];
    for (const file of names) {
      onProgress(marked.length / names.length);
      marked.push(await markFile(file));
    }
    return marked;
  });
  const rows = files.map(({ lines, ...row }) => row);
  const shortened = rows.map((row) => {
    const problem = row.problem?.replace(/\p{Cc}/gu, " ");
    return {
      ...row,
      problem:
        row.line && problem && problem.length > PROBLEM_WIDTH ? `${problem.slice(0, PROBLEM_WIDTH - 1)}…` : problem,
    };
  });
  const status = exitStatus(rows.map((row) => row.result));
  const result = { passed: status === 0, files, notes: [] };
  await printOutput(
    { result, text: () => toText(shortened), rows: () => rows, figure: noFigure("a list of files") },
    flags,
  );
  process.exitCode = status;
}

async function run(words: string[], flags: Flags): Promise<void> {
  if (flags.list) return list(flags);
  const paths = words.filter((word) => existsSync(word) || /^[^=<>~≈→]*\.[a-z]+$/i.test(word));
  if (paths.length > 0 && paths.length < words.length)
    throw new InputError("Give files, or claims, each in quotes, but not both.");
  if (paths.length > 1 || paths.some(isFolder)) return mark(paths, flags);
  const { checkHtml, checkLatex, checkRows, checkSummary, checkText } = await derivations();
  const claims = words.length > 0 ? words.join("\n") : undefined;
  const result = await withProgress(() => checked({ file: paths[0], claims }, flags));
  const render = async (format?: string): Promise<string> =>
    (format === "html"
      ? await checkHtml(result)
      : format === "latex"
        ? checkLatex(result)
        : checkText(result)
    ).trimEnd();
  const text = await render(flags.format);
  await printOutput(
    {
      result,
      text: () => text,
      rows: () => checkRows(result),
      figure: async () => (await import("../figures/check.js")).checkFigure(result),
    },
    flags,
  );
  if (flags.out !== undefined) {
    await writeWhole(flags.out, `${await render(FORMATS.get(extname(flags.out).toLowerCase()))}\n`);
    console.error(`Wrote ${flags.out}`);
  }
  process.exitCode = exitStatus([checkSummary(result).result]);
}

export const checkCommand: Subcommand = {
  name: "check",
  summary: "check claims, whole solutions or the problem set numerically",
  examples: [
    "check --out solution.html",
    'check --topic online "R_pl = 1/sqrt(K(2K-1))"',
    'check --topic online "eps_pl ~ K(1/6 - 1/(2 pi)) as K -> inf"',
    'check --topic replica "df/dCtilde = 0 at Shat = 1 - Delta, phat = 1 - delta"',
    "check --topic replica --list",
    "check examples/plateau.txt",
    "check examples/solutions",
  ],
  declare(command) {
    const formats = [...FORMATS.values()];
    command
      .argument(
        "[claims...]",
        "claims in quotes, or solution files (.txt, .tex, .md) or folders; with none, the problem set",
      )
      .option("--topic <name>", "the names that claims can use: online or replica")
      .addOption(new Option("--list", "show the names that a topic knows").conflicts(["out", "plot"]))
      .option("--seed <number>", "seed of the points at which claims are tested (default: 0)", Number)
      .addOption(
        new Option("--format <name>", "how to print the solution")
          .choices(formats)
          .default("text")
          .conflicts(["json", "csv"]),
      )
      .option("--out <file>", "also write the solution to a file: .txt, .tex or .html", checkedPath)
      .action(run);
  },
};
