import { existsSync } from "node:fs";
import { extname } from "node:path";
import { type Command, Option } from "commander";
import { InputError } from "../lib/errors.js";
import { checkWritable, readText, writeWhole } from "../lib/files.js";
import { toText } from "../lib/table.js";
import { CHECK_LIMITS } from "../verification/derivations/limits.js";
import { addOutputFlags, type OutputFlags, printOutput } from "./cli/output.js";

interface Flags extends OutputFlags {
  topic?: string;
  seed?: number;
  list?: boolean;
  format: string;
  out?: string;
}

const derivations = () => import("../verification/derivations/index.js");
const FORMATS = new Map(Object.entries({ ".txt": "text", ".tex": "latex", ".html": "html" }));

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
  const figure = (): never => {
    throw new InputError("plot: a list of names has no figure.");
  };
  await printOutput({ result, text: () => topics.map(table).join("\n\n"), rows: () => result.names, figure }, flags);
}

async function run(words: string[], flags: Flags): Promise<void> {
  if (flags.list) return list(flags);
  const { check, checkHtml, checkLatex, checkRows, checkText, WorksheetError } = await derivations();
  const file = words.find((word) => existsSync(word) || /^[^=<>~≈→]*\.[a-z]+$/i.test(word));
  if (file && words.length > 1) throw new InputError("Give one worksheet file, or claims, each in quotes.");
  const worksheet = file
    ? readText(file, 4 * CHECK_LIMITS.characters)
    : words.length > 0
      ? words.join("\n")
      : undefined;
  const result = await check({ worksheet, topic: flags.topic, seed: flags.seed }).catch((error) => {
    if (!(error instanceof WorksheetError)) throw error;
    const [characters, from] = [[...error.text.replace(/\p{Cc}/gu, " ")], Math.max(0, error.column - 60)];
    const before = characters.slice(from, error.column - 1).filter((character) => !/\p{M}/u.test(character));
    const excerpt = `  ${characters.slice(from, from + 110).join("")}\n  ${" ".repeat(before.length)}^`;
    throw new InputError(`${file ? `${file}, ` : ""}${error.message}\n${excerpt}`);
  });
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
  if (!result.passed) process.exitCode = 1;
}

export function registerCheck(program: Command): void {
  const formats = [...FORMATS.values()];
  const command = program
    .command("check")
    .description("check claims, a worksheet or the problem set numerically")
    .argument("[claims...]", "claims in quotes, or one worksheet file; with neither, the problem set")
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
  addOutputFlags(command, [
    "check --out solution.html",
    'check --topic online "R_pl = 1/sqrt(K(2K-1))"',
    'check --topic online "eps_pl ~ K(1/6 - 1/(2 pi)) as K -> inf"',
    'check --topic replica "df/dCtilde = 0 at Shat = 1 - Delta, phat = 1 - delta"',
    "check --topic replica --list",
    "check examples/plateau.txt",
  ]);
}
