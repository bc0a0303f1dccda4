import t from "tap";
import { parseTable } from "../../../lib/read-table.js";
import { toCsv } from "../../../lib/table.js";
import { overlapColumns } from "../../../theory/model/blocks.js";
import { simulate, simulationRows } from "../../runs/index.js";
import { tablesOf } from "./data.js";
import { compareTables } from "./own-runs.js";

const MODEL = { K: 1, eta: 0.5, N: 2000 };
const simulated = (change = {}) => simulate({ ...MODEL, time: 4, points: 5, runs: 6, ...change }, { threads: 1 });
const judged = (texts, input = {}, options = {}) =>
  compareTables(
    { ...MODEL, ...input },
    [texts].flat().map((text) => parseTable(text, "a.csv")),
    options,
  );
const rowsOf = ({ runs }) =>
  runs.flatMap(({ points }, run) => points.map(({ time, epsilon }) => ({ run, time, epsilon })));

const result = await simulated();

t.test("one table, a file for each run, rows and steps all read the same", async (t) => {
  const rows = rowsOf(result);
  const usual = judged(toCsv(rows));
  t.strictSame([usual.runs, usual.verdict.outcome], [6, "agree"]);
  const texts = result.runs.map(({ points }) =>
    toCsv(points.map(({ time, epsilon }) => ({ STEP: time * 2000, "Eps g": epsilon }))),
  );
  const folder = t.testdir(Object.fromEntries(texts.entries()));
  t.strictSame(compareTables(MODEL, tablesOf(texts.map((_, run) => `${folder}/${run}`)), {}), usual);
  t.strictSame(compareTables(MODEL, tablesOf(rows), {}), usual);
  t.strictSame(compareTables(usual.experiment, tablesOf(rows), {}), usual, "the echo repeats it");
});

t.test("the CSV of simulate reads back as a mean", async (t) => {
  const text = toCsv(simulationRows(result));
  t.strictSame(
    [0.5, 0.7].map((eta) => judged(text, { eta, runs: 6 }).verdict.outcome),
    ["agree", "disagree"],
  );
});

t.test("overlaps give the start, and show an error that ε_g does not", async (t) => {
  const [{ points }] = (await simulated({ runs: 1, init: { Q: 0.3 } })).runs;
  const rows = points.map((point) => ({ t: point.time, epsilon: point.epsilon, ...overlapColumns(point) }));
  const { experiment, verdict } = judged(toCsv(rows));
  t.strictSame([experiment.init.R, verdict.outcome], [points[0].R, "agree"]);
  const { largest, outcome } = judged(toCsv(rows.map((row) => ({ ...row, Q_1_1: row.Q_1_1 + row.t / 20 })))).verdict;
  t.strictSame([outcome, largest.quantity, largest.errors > 0], ["disagree", "the mean Q_ii", true]);
});

t.test("precision allows for an ε_g that is estimated", async (t) => {
  const text = toCsv(rowsOf(result).map((row) => ({ ...row, epsilon: 1.2 * row.epsilon })));
  t.strictSame(
    [0, 0.2].map((precision) => judged(text, {}, { precision }).verdict.outcome),
    ["disagree", "agree"],
  );
});

t.test("a loss in place of ε_g is named, and another error is not taken for one", async (t) => {
  const rows = rowsOf(await simulated({ noise: 0.3 }));
  const noteOn = (read) => judged(toCsv(rows.map((row) => ({ ...row, ...read(row) }))), { noise: 0.3 }).notes[0];
  t.match(
    noteOn(({ epsilon }) => ({ epsilon: 2 * epsilon })),
    /looks like 2ε_g, /,
  );
  t.match(
    noteOn(({ epsilon }) => ({ epsilon: 2 * epsilon + 0.09 })),
    /looks like 2ε_g \+ noise²/,
  );
  t.notMatch(
    noteOn(({ epsilon }) => ({ epsilon: 3 * epsilon })),
    /looks like/,
  );
  t.match(judged("t,eps\n0,1\n20,2", { N: 20 }).notes[0], /If they count steps/);
});

const REFUSED = [
  ["step,time,eps\n0,0,1\n2000,0.2,2", /line 3: the time is not steps\/N/],
  ["time,loss\n0,1\n1,2", /needs a column named epsilon.* Its columns are time, loss/],
  ["0 1\n1 2", /needs a column named time.* no header line/],
  ["t,eps\n0,1\n1,2\n0,3\n1,4", /line 4: the time 0 comes twice in one run/],
  ["t,Time,eps\n0,0,1\n1,1,2", /"t" and "Time" could each be time/],
  ["t,eps,R_0_0\n0,1,0\n1,2,0", /R_0_0 does not fit K = 1 and M = 1. Units count from 1/],
  [["t,eps\n0,1\n1,2", "t,eps\n0,1\n2,2"], /share no time after 0/],
  [["t,eps\n0,1\n1,2", "t,eps\n0,1\n1,2"], /runs 1 and 2 are the same/],
];
for (const [texts, message] of REFUSED) t.throws(() => judged(texts), message);
t.throws(() => judged("t,eps\n0,1\n1,2", { N: undefined }), /^N: is required/);
