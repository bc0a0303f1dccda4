import { matrix, tabulate } from "../lib/arrays.js";
import { createRandom } from "../lib/random.js";

/** Seeded choices for random experiments. */
export function createChooser(seed) {
  const { uniform } = createRandom(seed);
  return {
    uniform,
    chance: (probability) => uniform() < probability,
    pick: (items) => items[Math.floor(uniform() * items.length)],
    between: (low, high) => Number((low * (high / low) ** uniform()).toPrecision(3)),
  };
}

export const FORMULAS = [
  "tanh",
  "gelu",
  "softplus",
  "swish",
  "leaky-relu",
  "max(x, 0.3x)",
  "sin(x)",
  "clamp(x, -1, 1)",
  "abs(x)",
  "elu(x)",
];

/** Whether the η² term comes from a quadrature. */
export const isCostly = ({ activation, teacherActivation = activation, order }) =>
  (FORMULAS.includes(activation) || teacherActivation !== activation) && order !== "small-eta";

function randomStart({ uniform, chance, pick }, K, M, isOrdinary) {
  const norm = pick(isOrdinary ? [0.5, 1] : [0.5, 1, 0, 1e-8, 1e4]);
  const tilt = Math.sqrt(norm) * pick([0, 1e-12, 1e-7, 1e-3, 0.03, isOrdinary ? 0.05 : 0.1]);
  if (chance(0.5)) {
    return {
      Q: matrix(K, K, (i, k) => (i === k ? norm * pick([1, 1, 0.5]) : 0)),
      R: matrix(K, M, () => tilt * uniform()),
    };
  }
  return chance(0.2)
    ? { R: tilt, S: tilt, Q: norm, C: norm }
    : { R: pick([1, -1]) * tilt, S: 0, Q: norm, C: pick([0, norm / 2]) };
}

function randomTeacher({ pick, between }, M, isOrdinary) {
  return pick([
    tabulate(M, (n) => n + 1),
    { diagonal: isOrdinary ? between(0.5, 2) : between(0.1, 10) },
    { diagonal: 1, offDiagonal: pick(isOrdinary ? [0.2, 0.5] : [0.3, 0.9, 1]) },
  ]);
}

/** Sometimes gives an experiment biases, fixed or trained. They have a stream of their own, and change no other choice. */
export function withRandomBiases(experiment, seed) {
  const { uniform, chance, pick, between } = createChooser(seed + 1e6);
  if (!chance(0.15)) return experiment;
  const { activation, K, M, eta, init } = experiment;
  const some = () => Number((2 * uniform() - 1).toFixed(2));
  const teacherBias = pick([0, some(), some(), tabulate(M, some)]);
  const bias = pick([0, some(), K === M ? teacherBias : 0, tabulate(K, some)]);
  // With biases the η² term of ReLU is as costly as that of a formula.
  const order = activation === "relu" && (K + M > 4 || chance(0.7)) ? "small-eta" : experiment.order;
  const etaBias = chance(0.6) ? eta * between(0.2, 2) : undefined;
  return { ...experiment, order, teacherBias, etaBias, init: { ...init, bias } };
}

/** Sometimes gives an experiment an input spectrum, from a stream of its own. */
export function withRandomSpectrum(experiment, seed, isOrdinary) {
  const { chance, pick, between } = createChooser(seed + 5e6);
  if (!chance(0.15)) return experiment;
  const spectrum = pick([
    { values: [between(0.5, 1.5)] },
    { values: [between(1, 1.7), between(0.1, 1)] },
    { values: [between(1, 4), 1, between(isOrdinary ? 0.05 : 1e-6, 0.5)], fractions: [0.1, 0.4, 0.5] },
    { values: [2, isOrdinary ? 0.2 : 0] },
    { exponent: between(0.3, isOrdinary ? 1.5 : 6), count: pick([3, 5, 12]) },
  ]);
  return { ...experiment, spectrum };
}

/**
 * A random on-line experiment. An ordinary one is what a course or a paper would run, and must not fail. The others
 * have extreme values among their choices.
 */
export function randomExperiment(chooser, isOrdinary) {
  const { uniform, chance, pick, between } = chooser;
  const isFormula = chance(0.06);
  const activation = pick(isFormula ? FORMULAS : ["erf", "erf", "erf", "shifted-erf", "relu", "relu", "linear"]);
  // The η² term of a formula is costly, so fewer and smaller experiments have it.
  const order = chance(isFormula ? 0.7 : 0.2) ? "small-eta" : undefined;
  const K = pick(
    isFormula && !order ? [1, 2, 2] : isFormula || activation === "relu" ? [1, 2, 2, 3] : [1, 2, 2, 3, 4, 5],
  );
  const M = chance(0.6) ? K : pick(isFormula && !order ? [1, 2] : [1, 2, 3]);
  const eta = isOrdinary ? between(0.05 / K, 0.8 / K) : chance(0.6) ? between(0.05, 2) : between(1e-6, 30);
  const sometimes = (value, probability = 0.2) => (chance(probability) ? value : undefined);
  return {
    ...{ activation, K, M, eta, order, scaling: pick(["unit", "sqrt", "mean"]), seed: Math.floor(1000 * uniform()) },
    teacherActivation: sometimes("erf", isFormula && !isOrdinary ? 0.3 : 0),
    noise: sometimes(between(0.01, isOrdinary ? 0.3 : 2)),
    weightDecay: sometimes(eta * between(1e-4, isOrdinary ? 0.01 : 1)),
    etaOutput: sometimes(eta * between(0.1, isOrdinary ? 1 : 3)),
    spherical: sometimes(true),
    T: sometimes(randomTeacher(chooser, M, isOrdinary), 0.3),
    a: sometimes(
      tabulate(M, () => pick(isOrdinary ? [1, 0.5] : [1, -1, 0.5, 2])),
      0.15,
    ),
    init: sometimes(randomStart(chooser, K, M, isOrdinary), 0.5),
    N: pick([isOrdinary ? 100 : 10, 1000, 1e8]),
    time: between(10, isFormula ? 300 : 3000) / eta,
    points: 20,
  };
}
