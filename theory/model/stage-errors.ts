import { group } from "d3-array";
import { errorFunction, symmetricError } from "./error.js";
import type { Model } from "./model.js";
import type { Overlaps, SymmetricOverlaps } from "./overlaps.js";
import type { Stage } from "./stages.js";
import type { UniformModel } from "./start.js";

type State = Overlaps | SymmetricOverlaps;

/** ε_g of a state in either form. */
export function errorOf(model: Model): (state: State) => number {
  let ofMatrices: ReturnType<typeof errorFunction> | undefined;
  return (state) => {
    if ("S" in state) return symmetricError(model as UniformModel, state);
    ofMatrices ??= errorFunction(model);
    return ofMatrices(state);
  };
}

/** A state with another output layer. One number stands for all students. */
export function withHead<Kind extends State>(state: Kind, v: number | number[]): Kind {
  return { ...state, v: Array.isArray(state.v) && !Array.isArray(v) ? state.v.map(() => v) : v };
}

/**
 * ε_g on each stage's teacher, for a state in the stage number `current`. Each teacher is scored with the output layer
 * that serves it: the present one, one that was put aside, or one that has not been trained yet. `finals[j]` is the
 * output layer at the end of the stage j < `current`.
 */
export function stageErrors(
  stages: readonly Stage[],
): (state: State, current: number, finals: readonly (number | number[])[]) => number[] {
  const isNewHead = ({ head }: Stage): boolean => head !== undefined;
  const scorers = stages.map(({ model }, index) => {
    const first = stages.findLastIndex((stage, j) => j <= index && isNewHead(stage));
    const next = stages.findIndex((stage, j) => j > index && isNewHead(stage));
    return { error: errorOf(model), first, next: next < 0 ? stages.length : next };
  });
  return (state, current, finals) =>
    scorers.map(({ error, first, next }) => {
      const other = current < first ? stages[first].head : current >= next ? finals[next - 1] : undefined;
      return error(other === undefined ? state : withHead(state, other));
    });
}

/** The stages that share each distinct curve of `stageErrors`, by the first of them. None if there is only one curve. */
export function alikeStages(points: readonly { stageErrors?: number[] }[]): Map<number, number[]> {
  const stages = (points[0].stageErrors ?? []).map((_, stage) => stage);
  const firstLike = (stage: number): number =>
    stages.findIndex((other) => points.every(({ stageErrors = [] }) => stageErrors[other] === stageErrors[stage]));
  const groups = group(stages, firstLike);
  return groups.size > 1 ? groups : new Map();
}
