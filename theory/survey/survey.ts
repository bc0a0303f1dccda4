import { linspace } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { type ActivationInput, resolveActivation } from "../activations/index.js";
import { equilibriumPhases, type Transition } from "../equilibrium/index.js";
import { type Result, single } from "../experiment/access.js";
import { checkPlainModel } from "../experiment/coverage.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { plateau } from "../online/index.js";

export interface SurveyOptions {
  /** What to compare. By default, the named activations that have a transition, and the experiment's own. */
  activations?: readonly ActivationInput[];
  /** The number of mixtures from erf to ReLU, both ends included; 0 for none. */
  mixtures?: number;
}

/** A transition, with the relative width (α_c − α_s)/α_c of its first-order window. Null where there is none. */
export type SurveyTransition = {
  [Key in keyof Omit<Transition, "into"> | "window"]: (Transition & { window: number })[Key] | null;
};
/** The on-line plateau. Null where there is none. */
export type SurveyPlateau = Record<"R" | "Q" | "C" | "epsilon" | "escapeRate", number | null>;

export interface ActivationSurvey extends Result {
  /** With `experiment`, these repeat the run. */
  options: Required<SurveyOptions>;
  alphaDefinition: string;
  activations: ({ activation: string } & SurveyPlateau & SurveyTransition)[];
  /** g = (1 − λ) erf(x/√2) + λ max(x, 0). */
  mixtures: ({ lambda: number } & SurveyTransition)[];
}

const USUAL = ["erf", "tanh", "relu", "leaky-relu", "gelu", "swish", "softplus"];
const DEFAULT_K = 5;
const DEFAULT_MIXTURES = 41;
const MAX_ROWS = 1001;
const NO_PLATEAU: SurveyPlateau = { R: null, Q: null, C: null, epsilon: null, escapeRate: null };
const NO_TRANSITION: SurveyTransition = { order: null, alphaS: null, alphaC: null, alphaD: null, window: null };

function checkedOptions(own: ActivationInput, options: SurveyOptions): Required<SurveyOptions> {
  const listed = USUAL.includes(resolveActivation(own).name);
  const { activations = listed ? USUAL : [...USUAL, own], mixtures = DEFAULT_MIXTURES } = options;
  const readable = (item: unknown): boolean => typeof item === "string" || typeof item === "function";
  if (
    !Array.isArray(activations) ||
    !activations.every(readable) ||
    !activations.length ||
    activations.length > MAX_ROWS
  ) {
    throw new InputError(`activations: must be a list of 1 to ${MAX_ROWS} names, formulas or functions.`);
  }
  if (!Number.isInteger(mixtures) || mixtures < 0 || mixtures === 1 || mixtures > MAX_ROWS) {
    throw new InputError(`mixtures: must be 0, or a whole number from 2 to ${MAX_ROWS}.`);
  }
  return { activations: [...activations], mixtures };
}

/** Each activation's name, numbered where several share one, as unnamed functions do. */
function labelsOf(activations: readonly ActivationInput[]): string[] {
  const names = activations.map((activation) => resolveActivation(activation, "activations").name);
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${i + 1})`));
}

/**
 * Compares activations at one K: the on-line plateau, its escape rate, and the equilibrium transition. It also follows
 * the transition along the mixtures from erf to ReLU.
 *
 * @example compareActivations({ K: 5 }, { activations: ["tanh", "max(x, 0.2x)"] }).activations
 */
export function compareActivations(input: ExperimentInput = {}, options: SurveyOptions = {}): ActivationSurvey {
  const given = parseExperiment(input);
  const K = single(given, "K", DEFAULT_K);
  if (K < 2) throw new InputError("K: must be at least 2 here, since one unit has nothing to specialize to.");
  for (const key of ["M", "eta"] as const) single(given, key, 1);
  const checked = checkedOptions(given.activation, options);
  const labels = labelsOf(checked.activations);
  // Each reason, with the rows that it leaves empty.
  const gaps = new Map<string, string[]>();
  const orNone = <Value>(what: string, label: string, none: Value, compute: () => Value): Value => {
    try {
      return compute();
    } catch (error) {
      const expected = error instanceof ComputationError || (error instanceof InputError && what === "transition");
      if (!expected) throw error;
      const reason = `no ${what}. ${error.message}`;
      gaps.set(reason, [...(gaps.get(reason) ?? []), label]);
      return none;
    }
  };
  const transitionOf = (label: string, experiment: ExperimentInput): SurveyTransition =>
    orNone("transition", label, NO_TRANSITION, () => {
      checkPlainModel(parseExperiment(experiment), "the equilibrium theory");
      const [first] = equilibriumPhases({ ...experiment, K, alpha: undefined }).transitions;
      if (!first) throw new ComputationError("The units of a linear network gain nothing by specializing.");
      const { order, alphaS, alphaC, alphaD } = first;
      return { order, alphaS, alphaC, alphaD, window: (alphaC - alphaS) / alphaC };
    });
  let echo: ExperimentInput = { K };
  const plateauOf = (label: string, experiment: ExperimentInput): SurveyPlateau =>
    orNone("plateau", label, NO_PLATEAU, () => {
      if (!Number.isFinite(K)) throw new ComputationError("The on-line theory needs a finite K.");
      const {
        R,
        Q,
        C,
        epsilon,
        escapeRate,
        experiment: used,
      } = plateau({ ...experiment, K, N: undefined } as { K: number });
      echo = used;
      return { R, Q, C, epsilon, escapeRate };
    });

  const activations = checked.activations.map((activation, i) => {
    const experiment = { ...given, beta: undefined, activation };
    return { activation: labels[i], ...plateauOf(labels[i], experiment), ...transitionOf(labels[i], experiment) };
  });
  const mixtures = linspace(0, 1, checked.mixtures).map((lambda) => {
    const activation = `(1 - ${lambda}) * erf(x/sqrt(2)) + ${lambda} * max(x, 0)`;
    return { lambda, ...transitionOf(`λ = ${lambda}`, { activation }) };
  });
  // The teacher's activation and weights follow each row and each theory, unless they were given.
  const isCompared = !options.activations || options.activations.includes(given.activation);
  const activation = isCompared && given.activation !== "erf" ? given.activation : undefined;
  const used = { ...echo, activation, teacherActivation: given.teacherActivation, a: given.a };
  return {
    experiment: Object.fromEntries(Object.entries(used).filter(([, value]) => value !== undefined)),
    ...{ options: checked, version, alphaDefinition: "α = βP/(KN)", activations, mixtures },
    notes: [...gaps].map(([reason, rows]) => `${rows.join(", ")}: ${reason}`),
  };
}
