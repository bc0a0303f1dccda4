import { matrix, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import { errorFunction } from "../model/error.js";
import { type Model, teacherOverlaps, teacherWeights } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { addCentre, addRoughness, type Chart, normScale } from "./chart.js";
import { GeneralFlow } from "./general-flow.js";
import { roughModel } from "./rough-model.js";

/** Where each order parameter lies in the variables of the general ODEs. */
export interface Positions {
  Q(i: number, k: number): number;
  R(i: number, n: number): number;
  v(i: number): number;
}

export function positionsOf({ K, M }: Model): Positions {
  const pairs = (K * (K + 1)) / 2;
  return {
    Q: (i, k) => (i <= k ? i * K - (i * (i + 1)) / 2 + k : k * K - (k * (k + 1)) / 2 + i),
    R: (i, n) => pairs + i * M + n,
    v: (i) => pairs + K * M + i,
  };
}

/** Scales from the lengths of the vectors, and noise from the size of the terms, with |J_ia| ≤ √(J_ii J_aa). */
function createMeasure(model: Model, v: readonly number[]): OdeSystem["measure"] {
  const { K, M, eta, etaOutput, averages } = model;
  const at = positionsOf(model);
  const slopes = { J: 0.5, H: 0.5 };
  const steepness = (pair: typeof averages.students, variance: number): number => {
    pair.slopes(variance, variance, variance, slopes);
    return Math.sqrt(slopes.J);
  };
  const teachers = teacherOverlaps(model).map((row, n) => Math.max(row[n], 1));
  const teacherLengths = Float64Array.from(teachers, Math.sqrt);
  const teacherSize = teacherWeights(model).reduce(
    (total, a, n) => total + Math.abs(a) * teacherLengths[n] * steepness(averages.teachers, teachers[n]),
    0,
  );
  const [lengths, pulls] = [new Float64Array(K), new Float64Array(K)];
  const gradientNoise = model.order === "full" ? 1 : 0;
  return (y, scale, noise) => {
    let size = teacherSize;
    for (let i = 0; i < K; i++) {
      const variance = normScale(model, y[at.Q(i, i)]);
      lengths[i] = Math.sqrt(variance);
      pulls[i] = Math.abs(etaOutput ? y[at.v(i)] : v[i]) * steepness(averages.students, variance);
      size += pulls[i] * lengths[i];
    }
    const [rate, rounding] = [eta * size, averages.rounding * eta * size];
    let j = 0;
    for (let i = 0; i < K; i++) {
      for (let k = i; k < K; k++, j++) {
        scale[j] = lengths[i] * lengths[k];
        noise[j] = rounding * (pulls[i] * lengths[k] + pulls[k] * (lengths[i] + gradientNoise * rate * pulls[i]));
      }
    }
    for (let i = 0; i < K; i++) {
      for (let n = 0; n < M; n++, j++) {
        scale[j] = lengths[i] * teacherLengths[n];
        noise[j] = rounding * pulls[i] * teacherLengths[n];
      }
    }
    for (let i = 0; i < K && etaOutput; i++, j++) {
      scale[j] = Math.max(Math.abs(y[j]), Math.abs(model.v));
      noise[j] = averages.rounding * etaOutput * size * lengths[i];
    }
  };
}

/** The ODEs for the matrices Q and R. `v` is the output weights, unless those are trained. */
export function generalChart(model: Model, v: readonly number[]): Chart<Overlaps> {
  const { K, M, etaOutput, averages } = model;
  const isFull = model.order === "full";
  if (isFull && K + M > averages.maxFields) {
    throw new InputError(
      `K: K + M = ${K + M} is above the limit of ${averages.maxFields} for the η² term of ${model.student.name} with matrices. Use a site-symmetric init: {R, S, Q, C}, or order: small-eta.`,
    );
  }
  const at = positionsOf(model);
  const flow = new GeneralFlow(model, v);
  const rough = isFull ? new GeneralFlow(roughModel(model), v) : undefined;
  const chart: Chart<Overlaps> = {
    system: {
      size: at.v(etaOutput ? K : 0),
      flow: (y, out) => flow.evaluate(y, out),
      cheapFlow: rough && ((y, out) => rough.evaluate(y, out)),
      measure: createMeasure(model, v),
    },
    encode: ({ Q, R, v }) =>
      Float64Array.from([...Q.flatMap((row, i) => row.slice(i)), ...R.flat(), ...(etaOutput ? v : [])]),
    decode: (y) => ({
      Q: matrix(K, K, (i, k) => y[at.Q(i, k)]),
      R: matrix(K, M, (i, n) => y[at.R(i, n)]),
      v: tabulate(K, (i) => (etaOutput ? y[at.v(i)] : v[i])),
    }),
    error: errorFunction(model),
    norms: ({ Q }) => Q.map((row, i) => row[i]),
    centre: ({ Q, v }) => ({ Q: matrix(K, K, (i, k) => (i === k ? Q[i][i] : 0)), R: matrix(K, M, () => 0), v }),
  };
  addCentre(model, chart);
  addRoughness(
    model,
    chart,
    tabulate(at.R(0, 0), (j) => j),
  );
  return chart;
}
