import t from "tap";
import { dynamics, equilibrium, learningRates, plateau, replica } from "../entry/index.js";
import { sweep } from "../entry/verification.js";
import { cached } from "../lib/cache.js";
import { InputError } from "../lib/errors.js";
import { LONG } from "../lib/testing.js";
import { EXPERIMENT_KEYS } from "../theory/experiment/schema.js";
import { type Command, reads } from "./command.js";
import { COMMANDS, findCommand } from "./registry.js";
import { answer, readRequest } from "./request.js";

const init = { R: 0.1, S: 0, Q: 1, C: 0 };
const curve = { K: 2, eta: 0.5, time: 1, points: 3 };
const runs = { ...curve, N: 10, runs: 2 };
const gibbs = { K: 2, N: 10, runs: 2, alpha: 2, beta: 1, time: 40, points: 41 };
const SETTINGS = {
  plateau: [
    { K: 2, eta: 0.5 },
    { K: 3, M: 2, eta: 0.5, order: "small-eta" },
    { K: [2, 3], eta: 0.5, spherical: true },
  ],
  dynamics: [curve, { ...curve, init, order: "small-eta" }, { ...curve, init, spherical: true }],
  "fixed-points": [{ K: 3, M: 2, eta: 0.5, order: "small-eta" }],
  rates: [{ K: 2, eta: 0.5 }],
  schedule: [{ K: 2, init, time: 1, points: 3 }],
  fluctuations: [{ ...curve, N: 1e6, time: 0.02 }],
  simulate: [runs, { ...runs, alpha: 2, init }, gibbs],
  // The replica theory at a finite K is slow, and is left out at this β. The other value of beta runs it.
  compare: [runs, { ...gibbs, beta: 200 }],
  equilibrium: [{ K: 3, alpha: 9 }, { K: [2, 3] }],
  replica: [{ beta: 1, alpha: 9 }],
  activations: [{ K: 2, eta: 0.5 }],
};
/** For each key, a value that is neither its default nor in a setting above. */
const OTHER = {
  ...{
    activation: "relu",
    teacherActivation: "x",
    K: 4,
    M: 3,
    T: { offDiagonal: 0.2 },
    a: 0.8,
    scaling: "mean",
  },
  ...{ eta: 0.3, etaOutput: 0.1, order: "small-eta", noise: 0.1, weightDecay: 0.01, spherical: true },
  ...{ etaBias: 0.2, batch: 3, drift: 0.01, teacherBias: 0.3, spectrum: { values: [1.5, 0.5] } },
  ...{ stages: [{ from: 0.5, eta: 0.1 }], taskOverlap: 0.5 },
  ...{
    init: { ...init, R: 0.2, Q: 0.9 },
    time: 2,
    times: [1, 2],
    points: 2,
    N: 12,
    runs: 3,
    seed: 1,
    alpha: 3,
    accuracy: 0.1,
    beta: 2,
    symmetry: "site",
    level: 0.7,
  },
};
/** Where those take long, or lie beyond the end. */
const CHEAPER = {
  fluctuations: { time: 0.03, times: [0.01, 0.03], stages: [{ from: 0.01, eta: 0.1 }] },
  replica: { K: 1 },
};
const OPTIONS = { threads: 1, of: ["erf"], mixtures: 0, paths: 16 };

const isReported = (key, { notes }) =>
  notes.some((note) =>
    note
      .match(/^(.*) (is|are) not used, since ./)?.[1]
      .split(/, | and /)
      .includes(key),
  );
/** The results proper, to eight digits or 10⁻⁸, without what only repeats the input or counts the solver's steps. */
const findings = ({ experiment, notes, statistics, ...rest }) =>
  JSON.stringify([rest, notes.filter((note) => !note.includes("not used"))], (key, value) => {
    if (["experiment", "notes", "statistics"].includes(key)) return undefined;
    return typeof value === "number" ? Number(Number(value.toFixed(8)).toPrecision(8)) : value;
  });

const run = async (command, input) => answer(command, readRequest(command, input), OPTIONS);
const orRefused = (error) => (error instanceof InputError ? null : Promise.reject(error));
const baselineOf = cached(COMMANDS.length, (command: Command) =>
  Promise.all(SETTINGS[command.name].map((setting) => run(command, setting))),
);

/** Whether a command refuses an input before it computes anything. */
async function isRefused(command, input) {
  const check = async () => (await command.load()).needs(readRequest(command, input).input);
  return (await check().catch(orRefused)) === null;
}

t.test("each key changes a command's result, or is reported or refused, and never both", LONG, async (t) => {
  t.same(Object.keys(OTHER).sort(), EXPERIMENT_KEYS.toSorted(), "every key is tried");
  for (const command of COMMANDS) {
    for (const [index, before] of (await baselineOf(command)).entries()) {
      const setting = SETTINGS[command.name][index];
      const other = { ...OTHER, ...CHEAPER[command.name] };
      const inputWith = (keys) => ({
        ...setting,
        ...(keys.includes("times") && { time: undefined, points: undefined }),
        ...Object.fromEntries(keys.map((key) => [key, other[key]])),
      });
      // A value that the setting has already, or that the command fills in, is honoured and changes nothing. Biases
      // that start at 0 stay there for erf, and a schedule does not list them.
      let keys = Object.keys(other).filter(
        (key) => before.experiment[key] !== other[key] && !(command.name === "schedule" && key === "etaBias"),
      );

      // One run clears all the keys that should have no effect. If it does not, each has its own, like the others.
      const idle = [];
      for (const key of keys.filter((key) => !reads(command, key)))
        if (key !== "times" && !(await isRefused(command, inputWith([...idle, key])))) idle.push(key);
      const together = await run(command, inputWith(idle)).catch(orRefused);
      if (together && findings(together) === findings(before))
        keys = keys.filter((key) => !(idle.includes(key) && isReported(key, together)));

      const wrong = [];
      for (const key of keys) {
        const after = await run(command, inputWith([key])).catch(orRefused);
        if (after && (findings(after) === findings(before)) !== isReported(key, after)) wrong.push(key);
      }
      t.same(wrong, [], `${command.name} ${JSON.stringify(setting)}`);
    }
  }
});

t.test("a result's own experiment repeats it without a note on its defaults", async (t) => {
  for (const command of COMMANDS) {
    for (const { experiment, notes } of await baselineOf(command)) {
      const again = await run(command, JSON.parse(JSON.stringify(experiment)));
      t.notMatch([...notes, ...again.notes].join(), "not used", command.name);
    }
  }
});

t.test("each part of a start changes a result that is a fixed point, or is reported", async (t) => {
  const start = { R: 0.1, S: 0.05, Q: 1, C: 0.1, v: 1 };
  for (const name of ["plateau", "activations"]) {
    const command = findCommand(name);
    for (const spherical of [false, true]) {
      const runFrom = (init) => run(command, { K: 3, eta: 0.5, spherical, init });
      const before = findings(await runFrom(start));
      for (const part of Object.keys(start)) {
        const after = await runFrom({ ...start, [part]: 0.9 * start[part] });
        t.equal(isReported(`init.${part}`, after), findings(after) === before, `${name} ${part}`);
      }
    }
  }
  t.ok(isReported("init.R", plateau({ K: 3, spherical: true, init: { ...init, R: [0, 0.1] } })));
  t.ok(isReported("init.R", learningRates({ K: 2, eta: 0.5, init: start })));
  t.same(plateau({ K: 3, spherical: true, init: { ...init, R: 0 } }).notes, [], "zeros ask for nothing");
  t.same(plateau({ K: 2, scaling: "unit,sqrt", a: 1, init: { ...init, v: 1 } }).points.length, 2);
});

t.test("the library and sweeps say why", async (t) => {
  t.has(dynamics({ ...curve, init, N: 50, seed: 3 }).notes.slice(-1), [
    "N and seed are not used, since init gives the start, and the ODEs are the limit N → ∞.",
  ]);
  t.ok(isReported("scaling", equilibrium({ K: 3, alpha: 9, scaling: "unit" })), "a default that the theory replaces");
  t.ok(isReported("scaling", dynamics({ ...curve, a: 2, init: { ...init, v: 2 }, scaling: "sqrt" })));
  t.ok(isReported("T.offDiagonal", dynamics({ ...curve, K: 1, T: { offDiagonal: 0.3 } })));
  t.notOk(isReported("K", replica({ beta: 1, alpha: 9, K: "inf" })));
  t.ok(isReported("alpha", plateau({ K: 3, alpha: [1, 2] })));
  const swept = await sweep("plateau", { K: [2, 3], noise: 0.1, time: 5 }, { save: false });
  t.ok(isReported("noise", swept) && isReported("time", swept));
});
