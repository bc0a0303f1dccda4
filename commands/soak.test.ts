// Seeded random experiments through every command. The first argument sets how many, and the second the first seed.
import t from "tap";
import * as theory from "../entry/index.js";
import { compare, simulate, sweep } from "../entry/verification.js";
import { maxAbs } from "../lib/arrays.js";
import { cholesky } from "../lib/cholesky.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { expandOverlaps, teacherFirstCovariance } from "../theory/model/overlaps.js";
import { generalChart } from "../theory/online/general-chart.js";
import { stationaryModel } from "../theory/online/stationary-model.js";
import { createChooser, FORMULAS, randomExperiment } from "../verification/testing.js";

const [count = 150, firstSeed = 0] = process.argv.slice(2).map(Number);

function demand(holds, what) {
  if (!holds) throw new Error(what);
}

/** No NaN and no negative error anywhere in a result. */
function checkNumbers(result) {
  JSON.stringify(result, (key, value) => {
    demand(!Number.isNaN(value), `${key} is NaN`);
    demand(!(["epsilon", "trainingError"].includes(key) && value < 0), `${key} is negative`);
    return value;
  });
}

const modelOf = (result) => stationaryModel(parseExperiment(result.experiment));
const matricesOf = (model, state) => ("S" in state ? expandOverlaps(model, state) : state);

function checkCovariance(model, state) {
  const sigma = teacherFirstCovariance(model, matricesOf(model, state));
  const slack = 1e-6 * Math.max(1, maxAbs(sigma.flat()));
  demand(cholesky(sigma.map((row, a) => row.with(a, row[a] + slack))), "the covariance is not valid");
}

/** The general flow vanishes, relative to its size at the same norms with no overlaps. */
function checkStationary(model, state) {
  checkCovariance(model, state);
  const full = matricesOf(model, state);
  const chart = generalChart(model, full.v);
  const speed = (at) => {
    const out = chart.encode(at);
    chart.system.flow(chart.encode(at), out);
    return maxAbs(out);
  };
  demand(speed(full) <= 1e-7 * speed(chart.centre(full)) + 1e-14 * model.eta, `the residual is ${speed(full)}`);
}

function smallRun(chooser, input) {
  const N = chooser.pick([input.K + input.M, 20, 200]);
  const set = chooser.chance(0.4) && { alpha: chooser.pick([0.5, 3]), N: Math.min(N, 20) };
  const gibbs = set &&
    chooser.chance(0.3) && {
      beta: chooser.between(1e-3, 100),
      time: 10,
      noise: undefined,
      weightDecay: undefined,
      etaOutput: undefined,
      spherical: true,
    };
  return { ...input, N, time: chooser.between(1, 30), runs: 2, ...set, ...gibbs };
}

function checkBranches(result) {
  const { transition, states } = result;
  demand(
    !transition || (transition.alphaS <= transition.alphaC && transition.alphaC <= (transition.alphaD ?? Infinity)),
    "the transitions are out of order",
  );
  const lowest = Math.min(
    ...states.filter(({ stability }) => stability !== "unstable").map(({ freeEnergy }) => freeEnergy),
  );
  const global = states.find(({ stability }) => stability === "global");
  demand(global && global.freeEnergy - lowest <= 1e-9 * Math.abs(lowest) + 1e-12, "the global state is not the lowest");
  return result;
}

/** At a random α, or exactly at one of the transitions. */
function atSomeAlpha(solve, { pick, chance, between }, input) {
  const activation = pick(chance(0.1) ? FORMULAS : ["erf", "relu", "shifted-erf"]);
  const { transition } = solve({ ...input, activation, alpha: 1 });
  const alpha =
    (chance(0.4) && transition?.[pick(["alphaS", "alphaC", "alphaD"])]) ||
    (transition?.alphaC ?? 1) * between(1e-3, 1e4);
  return checkBranches(solve({ ...input, activation, alpha }));
}

const COMMANDS = {
  dynamics(_chooser, input) {
    const [result, tight] = [theory.dynamics(input), theory.dynamics(input, { looseness: 0.03 })];
    demand(result.points.length === input.points, "the curve is shortened");
    for (const [j, point] of result.points.entries()) {
      checkCovariance(modelOf(result), point);
      const [ours, exact] = [point, tight.points[j]].map(({ Q, R, v }) => [Q, R, v].flat(2));
      // The accuracy is stated for norms of order 1, and scales with the largest so far.
      const size = Math.max(1, maxAbs(exact), maxAbs([result.points[0].Q].flat(2)));
      const { epsilon } = tight.points[j];
      demand(Math.abs(point.epsilon - epsilon) <= (1e-6 * epsilon + 1e-11) * size, `ε_g is off at t = ${point.time}`);
      demand(maxAbs(ours.map((value, i) => value - exact[i])) <= 1e-6 * size, `an overlap is off at t = ${point.time}`);
    }
    return result;
  },
  plateau(_chooser, input) {
    const result = theory.plateau(input);
    checkStationary(modelOf(result), result);
    return result;
  },
  fixedPoints(_chooser, input) {
    const result = theory.fixedPoints(input);
    for (const point of [...result.points, ...(result.nearest ? [result.nearest] : [])])
      checkStationary(modelOf(result), point);
    return result;
  },
  rates(_chooser, input) {
    const result = theory.learningRates({
      ...input,
      M: input.K,
      T: input.M === input.K ? input.T : undefined,
      a: undefined,
    });
    demand(result.optimalEta > 0 && result.optimalEta < result.criticalEta, "the rates are out of order");
    demand(result.points[0].decayRate <= result.optimalDecayRate * (1 + 1e-6), "the best rate is not the best");
    return result;
  },
  equilibrium: (chooser) => atSomeAlpha(theory.equilibrium, chooser, { K: chooser.pick([2, 3, 5, 40, 1e6, Infinity]) }),
  replica: (chooser) => atSomeAlpha(theory.replica, chooser, { beta: chooser.between(1e-8, 1e6) }),
  async simulate(chooser, input) {
    const result = await simulate(smallRun(chooser, input));
    for (const { points } of result.runs) checkCovariance(stationaryModel(parseExperiment(input)), points.at(-1));
    return result;
  },
  compare: (chooser, input) => compare(smallRun(chooser, input)),
  activations: (chooser, { activation, eta }) =>
    theory.compareActivations(
      { K: chooser.pick([2, 5]), eta, order: "small-eta" },
      { activations: [activation], mixtures: 0 },
    ),
  sweep: (_chooser, input) => sweep("plateau", { ...input, eta: [input.eta, 2 * input.eta] }, { save: false }),
};
const WHEEL = [...Object.keys(COMMANDS), "dynamics", "dynamics", "dynamics", "dynamics", "plateau", "simulate"];

t.setTimeout(20_000 * count);
t.test(`${count} random experiments end in a sound result or a clear error`, { timeout: 20_000 * count }, async (t) => {
  const tally = { results: 0, InputError: 0, ComputationError: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const chooser = createChooser(seed);
    const [command, input] = [WHEEL[seed % WHEEL.length], randomExperiment(chooser)];
    try {
      checkNumbers(await COMMANDS[command](chooser, input));
      tally.results++;
    } catch (error) {
      if (error.name in tally && !/NaN|undefined|No sign change/.test(error.message)) tally[error.name]++;
      else t.fail(`seed ${seed}, ${command}: ${error.message}`, { input: JSON.stringify(input) });
    }
  }
  t.ok(tally.results > 0.7 * count, JSON.stringify(tally));
});
