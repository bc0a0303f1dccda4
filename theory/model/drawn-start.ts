import type { Experiment, RandomInit } from "../experiment/schema.js";
import { initialModel } from "./stages.js";
import { initialOverlaps } from "./start.js";

/** Another machine may round the last digits of a drawn overlap otherwise. */
const LAST_DIGITS = 1e-13;

/**
 * The options of the random start that draws the matrices of `init` at the experiment's `N` and `seed`, if one does.
 * A result echoes a drawn start as its matrices.
 */
export function drawnFrom(experiment: Experiment): RandomInit | undefined {
  const { init, spherical } = experiment;
  if (!Array.isArray(init?.R) || !Array.isArray(init.Q)) return undefined;
  const model = initialModel(experiment);
  const given = [init.Q, init.R].flat(2);
  const draws = (options: RandomInit): boolean => {
    const { Q, R } = initialOverlaps({ ...experiment, init: options }, model);
    const drawn = [Q, R].flat(2);
    return given.every((value, i) => Math.abs(value - drawn[i]) <= LAST_DIGITS * Math.abs(value));
  };
  const [[norm]] = init.Q;
  const found = [{}, ...(spherical && norm === 0 ? [] : [{ Q: norm }])].find(draws);
  const unlessAll = (values: number | number[] | undefined, usual: number): number | number[] | undefined => {
    const [first = usual, ...others] = [values ?? []].flat();
    return others.some((value) => value !== first) ? values : first === usual ? undefined : first;
  };
  const [v, bias] = [unlessAll(init.v, model.v), unlessAll(init.bias, 0)];
  return found && { ...found, ...(v !== undefined && { v }), ...(bias !== undefined && { bias }) };
}
