import { type Matrix, matrix, maxAbs } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import type { Chart } from "./chart.js";
import { derivativeAt } from "./jacobian.js";

/** A mode: how it displaces a fixed point, and how to read its amplitude from a displacement. */
export interface Mode<State> {
  shift: State;
  read(shift: State): number;
}

/** The Jacobian among some modes, and an estimate of the error of its entries. */
export interface Block {
  matrix: Matrix;
  error: number;
}

/** The Jacobian at a fixed point, restricted to modes that it maps among themselves. */
export function blockOf<State>(model: Model, chart: Chart<State>, point: State, modes: Mode<State>[]): Block {
  const amplitudes = (rate: Float64Array): Float64Array => {
    const state = chart.decode(rate);
    return Float64Array.from(modes, ({ read }) => read(state));
  };
  const times = derivativeAt(model, chart, chart.encode(point), amplitudes);
  const columns = modes.map(({ shift }) => times(chart.encode(shift)));
  return {
    matrix: matrix(modes.length, modes.length, (i, j) => columns[j].value[i]),
    error: maxAbs(columns.map(({ error }) => error)),
  };
}
