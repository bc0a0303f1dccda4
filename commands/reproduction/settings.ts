import { tabulate } from "../../lib/arrays.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";

/** How much is simulated. */
export interface Size {
  /** Every whole α, or only a few. */
  everyAlpha: boolean;
  runs: Record<2 | 5, number>;
  /** N for ReLU at K = 5. */
  largeN: number;
  outlook: { K: number[]; N: number; runs: number };
  /** The anti-specialized state's stability is tested at each K up to this. */
  largestK: number;
  classics: { N: number; runs: number };
  /** The fixed-set theory: its α in each study, its accuracy, and how often the interval of each onset is halved. */
  theory: { alpha: Partial<Record<StudyName, number[]>>; accuracy: number; halvings: number };
}

/** The report's own sizes and numbers of runs. */
export const FULL: Size = {
  ...{ everyAlpha: true, runs: { 2: 30, 5: 10 }, largeN: 600 },
  outlook: { K: [5, 10, 20, 50], N: 300, runs: 3 },
  largestK: 12,
  classics: { N: 5000, runs: 10 },
  theory: {
    alpha: {
      relu2: [1, 2, 3, 4, 5, 6, 8, 12, 16],
      sigmoid2: [1, 2, 3, 4, 5, 6, 8, 10, 15, 23],
      relu5: [1, 2, 3, 4, 5, 7, 11, 17],
      anti5: [1, 2, 3, 4, 5, 7, 11, 17],
      sigmoid5: [1, 3, 4, 5, 7, 11, 17],
    },
    ...{ accuracy: 0.025, halvings: 2 },
  },
};

/** The report's N and steps stay, so that its numbers can still be compared. */
export const QUICK: Size = {
  ...{ everyAlpha: false, runs: { 2: 6, 5: 2 }, largeN: 600 },
  outlook: { K: [5, 10, 20, 50], N: 100, runs: 1 },
  largestK: 12,
  classics: { N: 1000, runs: 3 },
  theory: {
    alpha: {
      relu2: [1, 2, 3, 8, 16],
      sigmoid2: [1, 3, 5, 10, 23],
      relu5: [1, 2, 3, 5, 17],
      anti5: [1, 3, 5, 17],
      sigmoid5: [3, 4, 17],
    },
    ...{ accuracy: 0.1, halvings: 0 },
  },
};

export type StudyName = "relu2" | "sigmoid2" | "relu5" | "anti5" | "sigmoid5";

/** One of the report's series of runs over α. */
export interface Setting {
  activation: "relu" | "shifted-erf";
  K: 2 | 5;
  N: number;
  /** The report's η. Its gradient has no 1/√K, so ours is √K times this. */
  rate: number;
  time: number;
  branch: "specialized" | "anti-specialized";
  alpha: number[];
  runs: number;
  theory: { alpha: number[]; accuracy: number };
}

/** The report's equations (3.1), and (3.2) with (3.3). */
export const STARTS = {
  specialized: { R: 0.2, S: 0, Q: 1, C: 0 },
  "anti-specialized": { R: -0.001, S: 0.1, Q: 1, C: 0.04 },
};

/** The two learning rates that the report names. */
export const RATES = [0.5, 0.8];

export function settingsOf({ everyAlpha, runs, largeN, theory }: Size): Record<StudyName, Setting> {
  const upTo = (...few: number[]): number[] => (everyAlpha ? tabulate(Math.max(...few), (i) => i + 1) : few);
  // 25,000 steps at K = 2, and 90,000 at K = 5.
  const two = { K: 2, N: 100, rate: RATES[0], time: 250, branch: "specialized", runs: runs[2] } as const;
  const five = { K: 5, rate: RATES[1], branch: "specialized", runs: runs[5] } as const;
  const relu5 = { ...five, activation: "relu", N: largeN, time: 150, alpha: upTo(1, 3, 5, 17) } as const;
  const theoryOf = (name: StudyName, looser = 1) => ({
    alpha: theory.alpha[name] ?? [],
    accuracy: Math.min(0.2, looser * theory.accuracy),
  });
  return {
    relu2: { ...two, activation: "relu", alpha: upTo(1, 2, 3, 4, 6, 8, 16), theory: theoryOf("relu2") },
    sigmoid2: { ...two, activation: "shifted-erf", alpha: upTo(1, 3, 5, 6, 10, 23), theory: theoryOf("sigmoid2") },
    relu5: { ...relu5, theory: theoryOf("relu5") },
    anti5: { ...relu5, branch: "anti-specialized", theory: theoryOf("anti5") },
    // The theory's cost grows as the cube of the time.
    sigmoid5: {
      ...five,
      activation: "shifted-erf",
      N: 100,
      time: 900,
      alpha: upTo(1, 3, 4, 6, 10, 17),
      theory: theoryOf("sigmoid5", 2),
    },
  };
}

/** The report's networks and learning rule. */
export function modelOf({ activation, K, rate }: Setting): ExperimentInput & { K: number; eta: number } {
  return { activation, K, scaling: "sqrt", spherical: true, eta: rate * Math.sqrt(K) };
}

/** The same learning with a new example in each step, which is the limit α → ∞. */
export function onlineOf(setting: Setting): ExperimentInput {
  return { ...modelOf(setting), init: STARTS[setting.branch], time: setting.time };
}

export function experimentOf(setting: Setting): ExperimentInput {
  const { N, alpha, runs } = setting;
  return { ...onlineOf(setting), N, alpha, runs };
}

export const nameOf = ({ activation }: Setting): string => (activation === "relu" ? "ReLU" : "sigmoid");

export const labelOf = (setting: Setting): string =>
  `${nameOf(setting)}, K = ${setting.K}${setting.branch === "specialized" ? "" : ", anti"}`;

export const whole = (count: number): string => Math.round(count).toLocaleString("en-US");

export function describeSetting(setting: Setting): string {
  const { K, N, rate, time, runs } = setting;
  return `${nameOf(setting)}, K = ${K}, N = ${N}, the report's η = ${rate}, ${runs} runs of ${whole(time * N)} steps`;
}
