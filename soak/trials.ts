// For each command of the registry: its share of the experiments, its input, its judge, and the errors that are true
// answers even to an ordinary experiment.
import { dynamics, equilibrium, replica } from "../entry/index.js";
import { bruteForce, equilibriumFaults } from "../theory/equilibrium/search/testing.js";

import { FORMULAS } from "./experiments.js";
import { judgeFixedSet, sometimesOnFixedSet } from "./fixed-set.js";
import { fluctuationsInput, judgeFluctuations } from "./fluctuations.js";
import { demand } from "./invariants.js";
import { judgeDynamics, judgeFixedPoints, judgePlateau, judgeRates, neverRests } from "./online.js";
import { judgeSimulation, smallRun } from "./runs.js";

const isScaleFree = ({ activation, etaOutput, spherical }) =>
  etaOutput && !spherical && ["relu", "linear", "leaky-relu", "max(x, 0.3x)", "abs(x)"].includes(activation);
const isGraded = ({ T, a, teacherBias }) => [T, a, teacherBias].some(Array.isArray);
const hasUnequalBiases = ({ etaBias, init }) => !etaBias && Array.isArray(init?.bias);
const hasOneTeacher = ({ M }) => M === 1;
const hasUnequalNorms = ({ spherical, init }) => spherical && Array.isArray(init?.Q);
const lacksDimensions = ({ N, stages }, message) =>
  N <= 20 && (/^N, spectrum/.test(message) || (stages && /^N: must be at least K \+ M/.test(message)));

/** At a random α, or exactly at one of the transitions. */
function atSomeAlpha(solve, { pick, chance, between }, input) {
  const activation = pick(chance(0.1) ? FORMULAS.filter((name) => name !== "abs(x)") : ["erf", "relu", "shifted-erf"]);
  const { transition } = solve({ ...input, activation, alpha: 1 });
  const alpha =
    (chance(0.4) && transition?.[pick(["alphaS", "alphaC", "alphaD"])]) ||
    (transition?.alphaC ?? 1) * between(1e-3, 1e4);
  return { ...input, activation, alpha };
}

/** Small and warm, since a cold diagram takes many seconds. */
function finiteReplicaInput({ pick, chance, between }) {
  const beta = between(1e-3, 5);
  const noise = chance(0.5) ? 0 : Math.sqrt((chance(0.5) ? 1 : between(0.01, 1.5)) / beta);
  const activation = pick(["erf", "shifted-erf", "tanh", "linear", "abs(x)", "gelu"]);
  return { activation, K: pick([1, 2, 2, 3]), beta, noise: Math.min(noise, 1), alpha: between(0.1, 100) / beta };
}

/** Half are the usual networks at any size. The others have any K and M, and perhaps a correlated or graded teacher. */
function equilibriumInput(_, chooser) {
  const { pick, chance, between } = chooser;
  if (chance(0.5)) return atSomeAlpha(equilibrium, chooser, { K: pick([2, 3, 4, 5, 7, 40, 1e6, "Infinity"]) });
  const [K, M] = [pick([1, 2, 3, 4, 6, 300]), pick([2, 3, 4])];
  const graded = Array.from({ length: M }, () => between(0.3, 1.5));
  const teacher = pick([{}, { T: { offDiagonal: between(0.05, 0.7) } }, { T: graded }, { a: graded }, { noise: 0.3 }]);
  return {
    activation: pick(["erf", "relu", "sign", "abs(x)"]),
    K,
    M,
    ...teacher,
    alpha: between(0.1, 300),
  };
}

function judgeBranches({ transition, states }) {
  demand(
    !transition || (transition.alphaS <= transition.alphaC && transition.alphaC <= (transition.alphaD ?? Infinity)),
    "the transitions are out of order",
  );
  const lowest = Math.min(
    ...states.filter(({ stability }) => stability !== "unstable").map(({ freeEnergy }) => freeEnergy),
  );
  const global = states.find(({ stability }) => stability === "global");
  const allowed = 1e-9 * Math.abs(lowest) + 1e-12 + 2 * (global?.errors?.freeEnergy ?? 0);
  demand(global && global.freeEnergy - lowest <= allowed, "the global state is not the lowest");
}

/** Neither the best constant nor the same schedule made a little faster or slower ends lower. */
function judgeSchedule({ experiment, epsilon, converged, constant, schedule }) {
  const isNoLower = (other) => other > 0.99 * epsilon - 1e-11;
  demand(isNoLower(constant.epsilon), "the best constant ends lower");
  for (const factor of converged ? [0.9, 1.05] : []) {
    const eta = schedule.map(({ time, value }) => ({ time, value: factor * value }));
    demand(
      isNoLower(dynamics({ ...experiment, eta }).points.at(-1).epsilon),
      `${factor} times the schedule ends lower`,
    );
  }
}

export const TRIALS = {
  dynamics: {
    weight: 5,
    input: sometimesOnFixedSet,
    judge: (result, chooser, input) => (input.alpha ? judgeFixedSet(result) : judgeDynamics(result, chooser, input)),
    excuses: (_, message) => /is not covered by the fixed-set theory/.test(message),
  },
  plateau: {
    weight: 3,
    judge: judgePlateau,
    excuses: (input, message) =>
      (/while the output weights shrink/.test(message) && input.etaOutput) ||
      (/grow without bound/.test(message) && neverRests({ ...input, init: { R: 0.01, S: 0.01, Q: 1, C: 0 } })) ||
      (/no plateau|no site-symmetric state/i.test(message) &&
        (input.K === 1 ||
          input.activation === "linear" ||
          [hasOneTeacher, isScaleFree, hasUnequalNorms, hasUnequalBiases].some((holds) => holds(input)))),
  },
  "fixed-points": {
    // The search evaluates the flow thousands of times, so few of its experiments have a costly one.
    input: (input, { chance }) =>
      FORMULAS.includes(input.activation) && chance(0.7) ? { ...input, activation: "erf" } : input,
    weight: 2,
    judge: judgeFixedPoints,
    excuses: (input, message) =>
      (/^init: is required/.test(message) && isGraded(input)) ||
      (/no site-symmetric state/.test(message) && hasUnequalBiases(input)) ||
      (/no isolated fixed point|No fixed point was found/.test(message) &&
        (input.activation === "linear" || isScaleFree(input) || neverRests(input))),
  },
  rates: {
    input: (input) => ({
      ...input,
      // This command always has the η² term.
      ...(input.order && FORMULAS.includes(input.activation) && { activation: "erf" }),
      ...(input.activation === "relu" && input.init?.bias !== undefined && { activation: "erf" }),
      M: input.K,
      T: input.M === input.K ? input.T : undefined,
      a: undefined,
      teacherBias: input.M === input.K ? input.teacherBias : undefined,
      init: input.M === input.K && input.teacherBias ? { bias: input.teacherBias } : undefined,
      order: undefined,
      teacherActivation: undefined,
    }),
    judge: judgeRates,
    excuses: ({ spherical, T }, message) => /^spherical: holds/.test(message) && spherical && T,
  },
  schedule: {
    input: (input, { between }) => ({
      ...input,
      ...(FORMULAS.includes(input.activation) && { activation: "erf" }),
      ...{ eta: undefined, order: undefined, stages: undefined, times: undefined, time: between(1, 100) },
    }),
    judge: judgeSchedule,
  },
  fluctuations: {
    input: fluctuationsInput,
    options: { paths: 32 },
    judge: judgeFluctuations,
    excuses: (_, message) => /diverge|would take too long|single steps turn/.test(message),
  },
  simulate: { weight: 2, input: smallRun, judge: judgeSimulation, excuses: lacksDimensions },
  compare: {
    input: (input, chooser) => ({ ...smallRun(input, chooser), accuracy: 0.2 }),
    excuses: (input, message) => input.beta !== undefined || lacksDimensions(input, message),
  },
  equilibrium: {
    input: equilibriumInput,
    judge(result) {
      judgeBranches(result);
      const faults = equilibriumFaults(result);
      demand(faults.length === 0, faults[0]);
      const { experiment, states, search } = result;
      if (!search || experiment.K + experiment.M > 8 || experiment.alpha > 1e4) return;
      const [lowest] = bruteForce(experiment, experiment.alpha, 3);
      demand(
        !states.every(({ freeEnergy }) => lowest?.freeEnergy < freeEnergy - 1e-6),
        "a random start finds a lower state",
      );
    },
  },
  replica: {
    input: (_, chooser) =>
      chooser.chance(0.15)
        ? finiteReplicaInput(chooser)
        : atSomeAlpha(replica, chooser, { beta: chooser.between(1e-8, 1e6) }),
    judge: judgeBranches,
  },
  activations: {
    input: ({ eta }, { pick }) => ({ K: pick([2, 5]), eta, order: "small-eta" }),
    options: { activations: ["erf", "relu"], mixtures: 0 },
  },
};
