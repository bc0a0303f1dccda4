import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { dynamics, dynamicsRows, toCsv } from "../../entry/index.js";
import { readExperiment } from "./experiment-flags.js";
import { committee } from "./testing.js";

const run = { eta: 0.5, time: 2, points: 3 };
const last = (input) => dynamics(input).points.at(-1);
const folder = t.testdir({
  "T.txt": "1\n2\n3\n",
  "Q.csv": "0,1\n0.5,0.0\n0.0,0.5\n",
  "R.csv": "0.1,0,0\n0,0.2,0\n",
  "Rt.csv": "0.1,0\n0,0.2\n0,0\n",
  "v.txt": "1 -1",
  "own.yaml": "T: T.txt\ninit: {Q: Q.csv, R: R.csv, v: v.txt}\neta: 0.5\ntime: 2\npoints: 3",
});
const at = (name) => join(folder, name);
const read = async (file, flags = {}) => (await readExperiment(file && at(file), flags)).input;

t.test("files beside an experiment give its numbers and its sizes", async (t) => {
  const { experiment, points } = dynamics(await read("own.yaml"));
  t.has(experiment, { K: 2, M: 3, init: { v: [1, -1] } });
  t.equal(JSON.stringify([experiment.T[2], experiment.init.R]), "[[0,0,3],[[0.1,0,0],[0,0.2,0]]]");
  t.strictSame(dynamics(experiment).points, points, "the echo repeats it");
  const transposed = await read("own.yaml", { "init.R": at("Rt.csv") });
  const message = /init.R: is 3 × 2, but it must be 2 × 3. Its transpose would fit/;
  t.throws(() => dynamics(transposed), message);
  t.throws(() => dynamics({ ...transposed, T: undefined }), message, "also where only R gives M");
  writeFileSync(at("start.json"), '{"R": 0.1, "S": 0, "Q": 0.5, "C": 0}');
  writeFileSync(at("names.yaml"), "K: 2\neta: 1\ntime: 1\ninit: start.json");
  const overwriting = committee(["dynamics", "names.yaml", "--plot", "start.json"], { cwd: folder });
  t.match(overwriting, { status: 2, stderr: /same file as the input/ });
});

t.test("weights stand for their overlaps", async (t) => {
  const teacher = [Float32Array.of(1, 1, 1, 1), Float32Array.of(2, -2, 0, 0)];
  const weights = { teacher, student: [1, 0, 0, 1], normalization: "sqrtN" };
  // By hand, as w·w/4.
  const byHand = { K: 1, M: 2, T: [1, 2], init: { Q: [[0.5]], R: [[0.5, 0.5]] } };
  const { points, notes } = dynamics({ ...run, weights });
  t.strictSame([points, notes], [dynamics({ ...run, ...byHand }).points, []]);
  const halved = { teacher: teacher.map((w) => w.map((x) => x / 2)), student: [0.5, 0, 0, 0.5], normalization: "none" };
  t.strictSame(dynamics({ ...run, weights: halved }).points, points, "in PyTorch's convention too");

  const refuses = (changes, message, keys = {}) =>
    t.throws(() => dynamics({ ...run, ...keys, weights: { ...weights, ...changes } }), message);
  refuses({ normalization: undefined }, /must be given.* 1.5 with sqrtN .* 6 with none/);
  refuses({ teacher: Array(100).fill(0.1), student: undefined }, /sqrtN does not fit/);
  refuses({ teacher: Array(100).fill(1), student: undefined, normalization: "none" }, /none does not fit/);
  refuses({ student: [[1], [0], [0], [1]] }, /is 4 × 1, but it must be K × 4.*transpose would fit/);
  refuses({}, /is 2 × 4, but it must be M × 5/, { N: 5 });
  refuses({}, /T: cannot stand beside weights/, { T: [1, 2] });
  refuses({}, /cannot stand beside spectrum/, { spectrum: { values: [1, 2] } });
});

// A run that starts again from its own middle must end where the whole run does.
const numbers = { R: 0.2, S: 0, Q: 0.5, C: 0.1 };
const spectrum = { values: [0.5, 1.5] };
const MODELS = {
  matrices: { K: 2, M: 3, T: [1, 2, 3], etaOutput: 0.3 },
  "numbers with biases": { K: 3, teacherBias: 0.5, etaBias: 1, init: numbers },
  "matrices with biases": { K: 2, teacherBias: [0.5, -1], etaBias: 1 },
  "matrices with a spectrum": { K: 2, spectrum },
  "numbers with a spectrum": { K: 3, spectrum, init: numbers },
};
for (const [name, model] of Object.entries(MODELS)) {
  t.test(`a point is a start: ${name}`, async (t) => {
    const whole = dynamics({ ...model, ...run });
    writeFileSync(at("run.json"), JSON.stringify(whole));
    writeFileSync(at("run.csv"), toCsv(dynamicsRows(whole)));
    const { etaOutput, etaBias } = model;
    const rest = { eta: run.eta, etaOutput, etaBias, time: 1, points: 2 };
    const ends = (input, how) => t.ok(Math.abs(last(input).epsilon / whole.points[2].epsilon - 1) < 1e-7, how);
    ends({ ...model, ...rest, init: last({ ...model, ...rest }) }, "pasted");
    ends(await read(undefined, { ...rest, init: at("run.json"), "init.time": "1" }), "from JSON, with its networks");
    const row = { ...model, ...rest, ...(await read(undefined, { init: at("run.csv"), "init.time": "1" })) };
    if (model.spectrum) t.throws(() => last(row), /Q and R are not the whole state/);
    else ends(row, "from CSV");
  });
}

t.test("a point from another model, or at no saved time, is pointed out", async (t) => {
  const init = last({ K: 2, ...run });
  t.strictSame(dynamics({ ...run, init }).notes, []);
  t.match(dynamics({ ...run, init, activation: "relu" }).notes.join(), /comes from another model/);
  await t.rejects(
    read(undefined, { init: at("run.json"), "init.time": "1.2" }),
    /no point at 1.2. The nearest is at 1/,
  );
  await t.rejects(read(undefined, { "init.time": "1" }), /needs the file of a result/);
});
