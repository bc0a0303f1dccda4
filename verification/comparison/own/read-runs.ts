// A user's own runs, from tables of time and ε_g.
import { group } from "d3-array";
import { highest, rising } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import { findColumn, numbersOf, type Table } from "../../../lib/read-table.js";
import { BLOCK_NAMES, type Entry, entriesOf, entryName } from "../../../theory/model/blocks.js";
import type { Model } from "../../../theory/model/model.js";
import type { RunColumns } from "../verdict/verdict.js";

export interface OwnRuns {
  /** The times that all runs have. */
  times: number[];
  runs: RunColumns[];
  /** Whether the one curve is a mean over runs, as `simulate` writes it. */
  isMean: boolean;
  /** Whether the times come from counts of steps. */
  isInSteps: boolean;
  notes: string[];
}

interface Run {
  /** The place of each time in the columns. */
  places: Map<number, number>;
  columns: RunColumns;
  isMean: boolean;
}

/** The headings that are understood. Letter case, spaces and punctuation do not count. */
const HEADINGS = {
  time: ["time", "t"],
  step: ["step", "steps", "global_step", "iteration", "iter"],
  epsilon: [
    "epsilon",
    "epsilon_g",
    "eps",
    "eps_g",
    "ε",
    "ε_g",
    "e_g",
    "gen_error",
    "generalization error",
    "generalisation error",
  ],
  run: ["run", "run_id", "trial"],
  seed: ["seed"],
};

/** A time that is written beside its step may be rounded, by up to this share of the last. */
const ROUNDED_TIME = 0.01;

function missing({ name, header }: Table, wanted: string): InputError {
  const found = header ? `Its columns are ${header.filter(Boolean).slice(0, 12).join(", ")}` : "It has no header line";
  return new InputError(`${name}: needs a column named ${wanted}. ${found}.`);
}

function timesIn(table: Table, N: number): number[] {
  const time = findColumn(table, HEADINGS.time);
  const step = findColumn(table, HEADINGS.step);
  const given = time === undefined ? undefined : numbersOf(table, time);
  const times = step === undefined ? given : numbersOf(table, step).map((steps) => steps / N);
  if (!times) throw missing(table, "time, which is steps/N, or step");
  // One of the two may be the clock's time, or a count of rows.
  const slack = ROUNDED_TIME * highest(times) + 1 / N;
  const row = given?.findIndex((value, at) => Math.abs(value - times[at]) > slack) ?? -1;
  if (row < 0) return times;
  throw new InputError(
    `${table.name}, line ${table.rows[row].line}: the time is not steps/N at N = ${N}, so it is unclear which counts. Check N, or rename one of the two columns.`,
  );
}

/** The columns such as R_1_2 or Q12, by the entry's own name. Of Q, either triangle serves. */
function overlapsIn(table: Table, { K, M }: Model): RunColumns {
  const entries = BLOCK_NAMES.flatMap((block) => entriesOf(block, K, M));
  const find = (entry: Entry): number | undefined => {
    const exact = table.header?.findIndex((heading) => heading.toLowerCase() === entryName(entry).toLowerCase()) ?? -1;
    // From ten units on, R111 could be two entries.
    return exact >= 0 ? exact : Math.max(K, M) < 10 ? findColumn(table, [entryName(entry)]) : undefined;
  };
  const mirrored = ({ block, row, column = 0 }: Entry): number | undefined =>
    block === "Q" ? find({ block, row: column, column: row }) : undefined;
  for (const heading of table.header ?? []) {
    const [, block, ...indices] =
      /^([RQ])[_[ ]?(\d)[_, ]*(\d)\]?$/i.exec(heading) ?? /^([RQ])_(\d+)_(\d+)$/i.exec(heading) ?? [];
    const sizes = [K, block?.toUpperCase() === "R" ? M : K];
    if (!indices.some((index, j) => Number(index) < 1 || Number(index) > sizes[j])) continue;
    throw new InputError(
      `${table.name}: the column ${heading} does not fit K = ${K} and M = ${M}. Units count from 1.`,
    );
  }
  const found = entries.map((entry) => [entryName(entry), find(entry) ?? mirrored(entry)] as const);
  return Object.fromEntries(
    found.flatMap(([name, column]) => (column === undefined ? [] : [[name, numbersOf(table, column)]])),
  );
}

function runsIn(table: Table, model: Model, N: number): Run[] {
  const { name, rows } = table;
  const times = timesIn(table, N);
  const epsilon = findColumn(table, HEADINGS.epsilon);
  if (epsilon === undefined) throw missing(table, "epsilon, with ε_g = ½⟨(τ − σ)²⟩ on labels without noise");
  if (findColumn(table, ["trainingError"]) !== undefined && findColumn(table, ["alpha"]) !== undefined) {
    throw new InputError(`${name}: holds runs on a fixed set, and the verdict is for on-line learning.`);
  }
  const spread = findColumn(table, ["epsilonStd"]);
  const isMean = spread !== undefined && numbersOf(table, spread).some(Boolean);
  // The overlaps of a mean have their units matched, which no single run has.
  const columns = { epsilon: numbersOf(table, epsilon), ...(spread === undefined && overlapsIn(table, model)) };
  const label = findColumn(table, HEADINGS.run) ?? findColumn(table, HEADINGS.seed);
  return [...group(rows.keys(), (row) => (label === undefined ? "" : rows[row].cells[label])).values()].map((own) => {
    const places = new Map<number, number>();
    for (const row of own) {
      const at = `${name}, line ${rows[row].line}`;
      if (times[row] < 0) throw new InputError(`${at}: the time ${times[row]} is negative.`);
      if (places.has(times[row])) {
        throw new InputError(
          `${at}: the time ${times[row]} comes twice in one run. Tell runs apart by a column named run.`,
        );
      }
      places.set(times[row], row);
    }
    return { places, columns, isMean };
  });
}

/** The runs in some tables. Each holds one run, or several that a column tells apart. */
export function readRuns(tables: readonly Table[], model: Model, N: number): OwnRuns {
  const all = tables.flatMap((table) => runsIn(table, model, N));
  const isMean = all.some((run) => run.isMean);
  if (isMean && all.length > 1) {
    throw new InputError("data: a table with the column epsilonStd is a mean over runs, and must be given alone.");
  }
  const times = rising([...all[0].places.keys()]).filter((time) => all.every(({ places }) => places.has(time)));
  if (!times.some(Boolean)) throw new InputError("data: the runs share no time after 0. Record all at the same steps.");
  const names = Object.keys(all[0].columns).filter((name) => all.every(({ columns }) => name in columns));
  const runs = all.map(({ places, columns }) =>
    Object.fromEntries(names.map((name) => [name, times.map((time) => columns[name][places.get(time) as number])])),
  );
  const curves = runs.map(({ epsilon }) => String(epsilon));
  const copy = curves.findIndex((curve, run) => curves.indexOf(curve) < run);
  if (copy >= 0) {
    const original = curves.indexOf(curves[copy]);
    throw new InputError(`data: runs ${original + 1} and ${copy + 1} are the same. Each needs its own examples.`);
  }
  const isCut = all.some(({ places }) => places.size > times.length);
  const notes = isCut ? [`Only the ${times.length} times that all runs have are used.`] : [];
  const isInSteps = tables.every((table) => findColumn(table, HEADINGS.step) !== undefined);
  return { times, runs, isMean, isInSteps, notes };
}
