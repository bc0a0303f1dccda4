import { type Matrix, matrix, maxAbs } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import type { Chart } from "./chart.js";
import { jacobianAt } from "./stability.js";

/** A mode: how it displaces a fixed point, and how to read its amplitude from a displacement. */
export interface Mode<State> {
  shift: State;
  read(shift: State): number;
}

export interface Block {
  matrix: Matrix;
  error: number;
}

/** The Jacobian at a fixed point, restricted to modes that it maps among themselves. */
export function blockOf<State>(model: Model, chart: Chart<State>, point: State, modes: Mode<State>[]): Block {
  const { scale, times } = jacobianAt(model, chart, chart.encode(point));
  const columns = modes.map(({ shift }) => {
    const direction = chart.encode(shift).map((value, i) => value / scale[i]);
    const length = maxAbs(direction);
    const { value, error } = times(direction.map((entry) => entry / length));
    return { rate: chart.decode(value.map((entry, i) => length * entry * scale[i])), error };
  });
  return {
    matrix: matrix(modes.length, modes.length, (i, j) => modes[i].read(columns[j].rate)),
    error: maxAbs(columns.map(({ error }) => error)),
  };
}
