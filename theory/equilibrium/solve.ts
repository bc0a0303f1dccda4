// From an experiment to its diagram: by the site-symmetric solver where that applies, and by the search for the rest.

import { highest } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { averagesOf, resolveActivation } from "../activations/index.js";
import { DEFAULT_POINTS, single, valuesOf } from "../experiment/access.js";
import { checkPlainModel } from "../experiment/coverage.js";
import type { Experiment, ExperimentInput } from "../experiment/schema.js";
import { checkTeacher } from "../model/teacher.js";
import { type Diagram, diagramOf, type Solutions } from "./branches.js";
import { finiteSolutions } from "./finite.js";
import { infiniteSolutions } from "./infinite.js";
import { hasLinearPart, type Kernel, kernelOf } from "./kernel.js";
import { automaticRange } from "./range.js";
import { endOf, extendedDiagram, type FoundState, type Request, reachOf, searchedDiagram } from "./search/diagram.js";
import { hasManyUnits } from "./search/minima.js";
import { type Networks, networksOf, type Teacher } from "./search/networks.js";
import { linearNotes, SAME_WEIGHT } from "./setting.js";
import { isSign, SIGN, signKernel } from "./sign.js";
import type { SiteState } from "./state.js";
import type { Transition } from "./transitions.js";
import type { TwoPoint } from "./unit-kernel.js";

/** With more units, or more pairs K·M, rounding hides what moving one student changes. */
const MOST_SEARCHED = { units: 10_000, pairs: 1e7 };

/** The networks of an experiment at one K. */
export interface Setup extends Teacher {
  K: number;
  averages: TwoPoint;
  /** Set where the site-symmetric solver does not apply: the key at fault, and what it would have to be. */
  obstacle?: [key: string, need: string];
  /** The keys that repeat it. */
  echo: ExperimentInput;
}

function averagesFor({ activation, teacherActivation = activation }: Experiment): TwoPoint {
  if (isSign(activation) !== isSign(teacherActivation)) {
    throw new InputError("teacherActivation: sign must be the activation of both networks, or of neither.");
  }
  if (isSign(activation)) return SIGN;
  const student = resolveActivation(activation);
  return averagesOf(
    student,
    teacherActivation === activation ? student : resolveActivation(teacherActivation, "teacherActivation"),
  );
}

export function setupOf(experiment: Experiment, K: number, M = single(experiment, "M", K)): Setup {
  checkPlainModel(experiment, "the equilibrium theory");
  const { activation, teacherActivation, noise } = experiment;
  if (K === 1 && M === 1)
    throw new InputError("K: must be at least 2 here, since one unit has nothing to specialize to.");
  const { a = 1 / Math.sqrt(M) } = experiment;
  if (Array.isArray(a) && a.length !== M) throw new InputError(`a: has ${a.length} entries, but M is ${M}.`);
  const [T, averages] = [checkTeacher(experiment.T, M), averagesFor(experiment)];
  const isOrthonormal = !Array.isArray(T) && T.diagonal === 1 && T.offDiagonal === 0;
  const isUsual =
    experiment.a === undefined || [a].flat().every((each) => Math.abs(each * Math.sqrt(M) - 1) < SAME_WEIGHT);
  const isMatched = averages === SIGN || averages === resolveActivation(activation).averages;
  const obstacles: (Setup["obstacle"] | false)[] = [
    K !== M && ["M", "K = M"],
    !isOrthonormal && ["T", "an orthonormal teacher"],
    !isUsual && ["a", "the output weights 1/√K"],
    !isMatched && ["teacherActivation", "the same activation in teacher and student"],
    Number.isFinite(K) &&
      (averages === SIGN || !hasLinearPart(averages)) && ["activation", "a continuous activation with a linear part"],
  ];
  const echo = {
    ...{ activation, ...(!isMatched && { teacherActivation }), K, M },
    ...{ ...(!isOrthonormal && { T }), ...(!isUsual && { a }), ...(noise > 0 && { noise }), scaling: "sqrt" },
  };
  return { K, M, T, a, averages, obstacle: obstacles.find(Boolean) || undefined, echo };
}

/** The kernel of the site-symmetric solver. Refuses what that does not cover, in the name of `subject`. */
export function siteKernel({ K, averages, obstacle }: Setup, subject: string): Kernel {
  if (obstacle) throw new InputError(`${obstacle[0]}: ${subject} needs ${obstacle[1]}.`);
  return averages === SIGN ? signKernel() : kernelOf(averages, Number.isFinite(K));
}

export function siteSolutions(kernel: Kernel, K: number): Solutions<SiteState> {
  return Number.isFinite(K) ? finiteSolutions(kernel, K) : infiniteSolutions(kernel);
}

/** Whether an experiment takes only the site-symmetric solver; if so, the words for why. */
export function siteOnly({ symmetry }: Experiment, { K, M }: Setup): string | undefined {
  if (symmetry === "site") return "symmetry: site";
  if (!Number.isFinite(K + M)) return "an infinite network";
  const { units, pairs } = MOST_SEARCHED;
  if (Math.max(K, M) > units) return `a network of more than ${units} units`;
  return K * M > pairs ? `a product K·M above ${pairs}` : undefined;
}

export function siteNotes(kernel: Kernel, K: number): string[] {
  const notes = linearNotes(kernel);
  if (Number.isFinite(K)) return notes;
  notes.push("At K = ∞ the free energy is given per hidden unit, and S and C, of order 1/K, are 0.");
  if (!kernel.quadratic && !kernel.even && kernel.drop(0, -1) === 0) {
    notes.push(
      "At K = ∞ the anti-specialized state ties with the specialized one per unit. It is higher at every finite K, and so metastable.",
    );
  }
  return notes;
}

/** Refuses what `equilibriumDiagram` would, as far as that takes no solving, and says whether it will search. */
export function checkSetting(experiment: Experiment): { searches: boolean } {
  const setup = setupOf(experiment, single(experiment, "K"));
  const reason = siteOnly(experiment, setup);
  if (reason || !setup.obstacle) siteKernel(setup, reason ?? "");
  else networksFor(setup);
  return { searches: !reason };
}

export const networksFor = (setup: Setup): Networks =>
  networksOf(setup.averages, setup.K, setup, setup.averages === SIGN);

/** How far a search went. */
export interface Search {
  /** The largest α at which it knows states and transitions. */
  upTo: number;
}

export interface Solution {
  diagram: Diagram<SiteState | FoundState>;
  /** The α at which its states are wanted. */
  alphas: number[];
  search: Search | null;
  networks?: Networks;
  /** Set where the diagram holds that of the site-symmetric solver. */
  kernel?: Kernel;
}

/** What the site-symmetric solver gives; undefined where its branches do not lie on one curve in R − S, or are not global. */
export function siteAttempt<Value>(solve: () => Value): Value | undefined {
  try {
    return solve();
  } catch (error) {
    if (error instanceof ComputationError) return undefined;
    throw error;
  }
}

/** The diagram of an experiment, with states for its α, or else for a range that shows the transitions. */
export function equilibriumDiagram(experiment: Experiment, setup: Setup, onProgress?: Request["onProgress"]): Solution {
  const { K, M, obstacle } = setup;
  const asked = valuesOf(experiment, "alpha");
  const wanted = (transitions: readonly Transition[]): number[] =>
    asked.length ? asked : automaticRange(transitions, experiment.points ?? DEFAULT_POINTS);
  const withNotes = <State>(diagram: Diagram<State>, notes: string[]): Diagram<State> => ({
    ...diagram,
    notes: [...notes, ...diagram.notes],
  });
  const reason = siteOnly(experiment, setup);
  const kernel = reason || !obstacle ? siteKernel(setup, reason ?? "") : undefined;
  if (kernel && (reason || kernel.plateau === 0)) {
    const notes = siteNotes(kernel, K);
    if (reason && experiment.symmetry !== "site" && Number.isFinite(K))
      notes.push(`With ${reason}, only site-symmetric states are listed.`);
    const diagram = withNotes(diagramOf(siteSolutions(kernel, K)), notes);
    return { diagram, alphas: wanted(diagram.transitions), search: null, kernel };
  }

  const networks = networksFor(setup);
  const [reach, upTo] = [reachOf(networks), endOf(networks, asked)];
  const request = { asked, wanted, onProgress };
  const site = kernel && siteAttempt(() => diagramOf(siteSolutions(kernel, K)));
  const extended = site && extendedDiagram(networks, site, request);
  if (extended) {
    const beyond = highest(asked) > reach ? `, which rounding ends at α = ${formatNumber(reach)}` : "";
    const note = `States without site symmetry come from a search${beyond}. It may miss some minima, and lists few saddles.`;
    return {
      diagram: withNotes(extended, [note]),
      alphas: wanted(extended.transitions),
      search: { upTo },
      networks,
      kernel,
    };
  }
  if (highest(asked) > reach) {
    throw new InputError(
      `alpha: must be at most ${formatNumber(reach)} at K = ${K} and M = ${M}, where rounding ends the search.`,
    );
  }
  const notes = [
    `The states come from a search up to α = ${formatNumber(upTo)}, and "global" is the lowest that it found. It may miss some minima, and lists few saddles.`,
  ];
  if (hasManyUnits(networks)) {
    notes.push(
      "With this many units a branch takes the best sizes of its groups at each α. The small jumps between sizes are not listed as transitions.",
    );
  }
  const diagram = withNotes(searchedDiagram(networks, request), notes);
  return { diagram, alphas: wanted(diagram.transitions).filter((alpha) => alpha <= upTo), search: { upTo }, networks };
}
