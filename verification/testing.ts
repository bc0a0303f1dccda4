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
];

function randomStart({ uniform, chance, pick }, K, M) {
  const norm = pick([0.5, 0.5, 1, 1, 0, 1e-8, 1e4]);
  const tilt = Math.sqrt(norm) * pick([0, 1e-12, 1e-7, 1e-3, 0.1]);
  if (chance(0.5))
    return {
      Q: matrix(K, K, (i, k) => (i === k ? norm * pick([1, 1, 0.5]) : 0)),
      R: matrix(K, M, () => tilt * uniform()),
    };
  return chance(0.2)
    ? { R: tilt, S: tilt, Q: norm, C: norm }
    : { R: pick([1, -1]) * tilt, S: 0, Q: norm, C: pick([0, norm / 2]) };
}

/** A random on-line experiment, with extreme values among its choices. */
export function randomExperiment(chooser) {
  const { uniform, chance, pick, between } = chooser;
  const isFormula = chance(0.06);
  const activation = pick(isFormula ? FORMULAS : ["erf", "erf", "shifted-erf", "relu", "linear"]);
  const K = pick(isFormula || activation === "relu" ? [1, 2, 2, 3] : [1, 2, 2, 3, 4, 5]);
  const M = chance(0.6) ? K : pick([1, 2, 3]);
  const eta = chance(0.7) ? between(0.05, 2) : between(1e-6, 30);
  const sometimes = (value, probability = 0.2) => (chance(probability) ? value : undefined);
  const teachers = [
    tabulate(M, (n) => n + 1),
    { diagonal: between(0.1, 10) },
    { diagonal: 1, offDiagonal: pick([0.3, 0.9, 1]) },
  ];
  return {
    ...{ activation, K, M, eta, scaling: pick(["unit", "sqrt", "mean"]), seed: Math.floor(1000 * uniform()) },
    teacherActivation: sometimes("erf", isFormula ? 0.3 : 0),
    order: sometimes("small-eta", isFormula ? 1 : 0.2),
    noise: sometimes(between(0.01, 2)),
    weightDecay: sometimes(eta * between(1e-4, 1)),
    etaOutput: sometimes(eta * between(0.1, 3)),
    spherical: sometimes(true),
    T: sometimes(pick(teachers), 0.3),
    a: sometimes(
      tabulate(M, () => pick([1, -1, 0.5, 2])),
      0.15,
    ),
    init: sometimes(randomStart(chooser, K, M), isFormula ? 0 : 0.5),
    N: pick([10, 1000, 1e8]),
    time: between(10, isFormula ? 100 : 3000) / eta,
    points: 20,
  };
}
