import { errorFunction } from "../../theory/model/error.js";
import { stageErrors } from "../../theory/model/stage-errors.js";
import type { Stage } from "../../theory/model/stages.js";
import type { RunState } from "./learner.js";

export interface StateErrors {
  epsilon: number;
  /** In a run with stages, ε_g on the teacher of each. */
  stageErrors?: number[];
}

/** `finals` holds the output weights at the end of each stage that is over. */
export type ErrorMeasure = (state: RunState, finals: readonly number[][]) => StateErrors;

function ofIsotropicInput(stages: readonly Stage[]): ErrorMeasure {
  if (stages.length === 1) {
    const epsilonOf = errorFunction(stages[0].model);
    return (state) => ({ epsilon: epsilonOf(state) });
  }
  const errorsOf = stageErrors(stages);
  return (state, finals) => {
    const errors = errorsOf(state, finals.length, finals);
    return { epsilon: errors[finals.length], stageErrors: errors };
  };
}

/** The errors of a run's state. Under a spectrum they are those of isotropic input with the same fields. */
export function errorMeasure(stages: readonly Stage[]): ErrorMeasure {
  if (!stages[0].model.spectrum) return ofIsotropicInput(stages);
  return ({ weighted, teacherFields: T = [], ...state }, finals) => {
    const isotropic = stages.map((stage) => ({ ...stage, model: { ...stage.model, spectrum: undefined, T } }));
    return ofIsotropicInput(isotropic)({ ...state, ...weighted }, finals);
  };
}
