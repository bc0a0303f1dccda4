// One example changes the variables by φ/N. With δ_i = η e v_i g'(x_i + β_i) and a batch of b,
//
//   φ(R_in) = δ_i y_n    φ(Q_ik) = δ_i x_k + δ_k x_i + δ_i δ_k/b    φ(v_i) = η_v e g(x_i + β_i)    φ(β_i) = η_b δ_i/η
//
// and D is the covariance of φ over b. Two examples of a batch add δ_i δ_k' ξ·ξ'/N to Q, which is smaller by √N.
// Under a spectrum each part has its own share of the fields, and its eigenvalue times δ_i δ_k.
import { tabulate } from "../../lib/arrays.js";
import type { Random } from "../../lib/random.js";
import { addScaled } from "../../lib/square.js";
import { type Model, teacherBiases, teacherOverlaps, teacherWeights } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { rateOf } from "../model/stages.js";
import { holdsNorms } from "../rule/rule.js";
import type { Layout } from "./layout.js";

/** Makes φ from standard normal numbers, scaled so that its covariance is D. */
export interface Noise {
  /** How many numbers an example takes. Those of the fields come first. */
  dimension: number;
  moveTo(y: Float64Array, time: number): void;
  /** The result is overwritten by the next call. */
  example(normals: Float64Array): Float64Array;
}

/** Replaces the lower triangle of a covariance by its Cholesky factor. One that is slightly indefinite is clipped. */
export function factorInPlace(L: Float64Array, n: number): void {
  for (let a = 0; a < n; a++) {
    let left = Math.max(L[a * n + a], 0);
    for (let b = 0; b < a; b++) {
      let residual = L[a * n + b];
      for (let k = 0; k < b; k++) residual -= L[a * n + k] * L[b * n + k];
      const entry = L[b * n + b] > 0 ? residual / L[b * n + b] : 0;
      L[a * n + b] = entry * entry <= left ? entry : Math.sign(entry) * Math.sqrt(left);
      left = Math.max(left - entry * entry, 0);
    }
    L[a * n + a] = Math.sqrt(left);
  }
}

/** Takes out of a change the growth h_i of each norm, as rescaling each student to the norm that it has in `y` does. */
export function normKeeper({ K, M, parts }: Layout): (y: Float64Array, change: Float64Array) => void {
  const h = new Float64Array(K);
  return (y, change) => {
    for (let i = 0; i < K; i++) {
      let [grown, norm] = [0, 0];
      for (const { fraction, Q } of parts) {
        grown += fraction * change[Q[i][i]];
        norm += fraction * y[Q[i][i]];
      }
      h[i] = norm && grown / (2 * norm);
    }
    for (const { Q, R } of parts) {
      for (let i = 0; i < K; i++) {
        for (let k = i; k < K; k++) change[Q[i][k]] -= (h[i] + h[k]) * y[Q[i][k]];
        for (let n = 0; n < M; n++) change[R[i][n]] -= h[i] * y[R[i][n]];
      }
    }
  };
}

/** Whether D is 0. */
export const isNoiseless = ({ order, drift }: Model): boolean => order !== "full" && !drift;

/** `held` gives the output weights and biases that are not variables. */
export function noiseOf(model: Model, layout: Layout, held: Overlaps): Noise {
  const { K, M, student, teacher, noise, batch, drift } = model;
  const { parts, size, unit } = layout;
  const n = K + M;
  const [T, a, teacherBias] = [teacherOverlaps(model), teacherWeights(model), teacherBiases(model)];
  const [etaAt, etaOutputAt, etaBiasAt] = (["eta", "etaOutput", "etaBias"] as const).map((key) => rateOf(model, key));
  const keepNorms = holdsNorms(model) ? normKeeper(layout) : undefined;
  const vector = (length: number): Float64Array => new Float64Array(length);
  // Fields are in the order teachers, students.
  const factors = parts.map(() => vector(n * n));
  const [shares, fields] = [tabulate(parts.length, () => vector(n)), vector(n)];
  const [v, bias] = [Float64Array.from(held.v), Float64Array.from(held.bias ?? vector(K))];
  const [state, phi, delta, output, turn] = [vector(size), vector(size), vector(K), vector(K), vector(M)];
  const rates = { eta: 0.5, etaOutput: 0.5, etaBias: 0.5 };
  // In the time ηt, the examples' noise has a variance of order η, which the limit of small η drops.
  const perBatch = model.order === "full" ? 1 / Math.sqrt(batch) : 0;
  const labelAt = parts.length * n;
  const driftAt = labelAt + (noise ? 1 : 0);

  /** The teachers' new directions lie outside their span, so R gains noise of the covariance 2δ (Q − R T⁻¹ Rᵀ) ⊗ T. */
  const addDrift = (normals: Float64Array): void => {
    for (let j = 0, at = driftAt; j < parts.length; j++) {
      const [{ fraction, R }, L] = [parts[j], factors[j]];
      const strength = Math.sqrt((2 * drift) / fraction);
      for (let k = 0; k < K; k++, at += M) {
        turn.fill(0);
        for (let m = 0; m < M; m++) for (let l = 0; l <= m; l++) turn[m] += L[m * n + l] * normals[at + l];
        for (let i = k; i < K; i++)
          for (let m = 0; m < M; m++) phi[R[i][m]] += strength * L[(M + i) * n + M + k] * turn[m];
      }
    }
  };

  return {
    dimension: driftAt + (drift ? parts.length * K * M : 0),
    moveTo(y, time) {
      state.set(y);
      rates.eta = etaAt(time);
      rates.etaOutput = etaOutputAt(time);
      rates.etaBias = etaBiasAt(time);
      for (let i = 0; i < layout.v.length; i++) v[i] = y[layout.v[i]];
      for (let i = 0; i < layout.bias.length; i++) bias[i] = y[layout.bias[i]];
      for (let j = 0; j < parts.length; j++) {
        const { Q, R } = parts[j];
        const L = factors[j];
        for (let m = 0; m < M; m++) for (let l = 0; l <= m; l++) L[m * n + l] = unit * T[m][l];
        for (let i = 0; i < K; i++) {
          for (let m = 0; m < M; m++) L[(M + i) * n + m] = y[R[i][m]];
          for (let k = 0; k <= i; k++) L[(M + i) * n + M + k] = y[Q[i][k]];
        }
        factorInPlace(L, n);
      }
    },
    example(normals) {
      for (let j = 0; j < parts.length; j++) {
        const L = factors[j];
        const share = shares[j];
        const length = Math.sqrt((parts[j].value * parts[j].fraction) / unit);
        for (let b = 0; b < n; b++) {
          let field = 0;
          for (let k = 0; k <= b; k++) field += L[b * n + k] * normals[j * n + k];
          share[b] = length * field;
          fields[b] = j ? fields[b] + share[b] : share[b];
        }
      }
      let e = noise ? noise * normals[labelAt] : 0;
      for (let m = 0; m < M; m++) e += a[m] * teacher.value(fields[m] + teacherBias[m]);
      for (let i = 0; i < K; i++) {
        output[i] = student.value(fields[M + i] + bias[i]);
        e -= v[i] * output[i];
      }
      for (let i = 0; i < K; i++) {
        const gradient = e * v[i] * student.slope(fields[M + i] + bias[i]);
        delta[i] = rates.eta * gradient;
        if (layout.v.length) phi[layout.v[i]] = perBatch * rates.etaOutput * e * output[i];
        if (layout.bias.length) phi[layout.bias[i]] = perBatch * rates.etaBias * gradient;
      }
      for (let j = 0; j < parts.length; j++) {
        const { value, fraction, Q, R } = parts[j];
        const z = shares[j];
        const linear = (perBatch * unit) / fraction;
        const square = (perBatch * unit * value) / batch;
        for (let i = 0; i < K; i++) {
          const ofQ = Q[i];
          const ofR = R[i];
          for (let k = i; k < K; k++)
            phi[ofQ[k]] = linear * (delta[i] * z[M + k] + delta[k] * z[M + i]) + square * delta[i] * delta[k];
          for (let m = 0; m < M; m++) phi[ofR[m]] = linear * delta[i] * z[m];
        }
      }
      if (drift) addDrift(normals);
      keepNorms?.(state, phi);
      return phi;
    },
  };
}

interface NoisyFlow {
  model: Model;
  noise: Noise;
  system: { size: number };
}

/** About how many microseconds an example takes. */
export const exampleCost = ({ model, noise, system }: NoisyFlow): number =>
  isNoiseless(model) ? 0 : 0.04 * noise.dimension + 0.004 * system.size;

/** Noise of the covariance `variance` × D at one state. */
export interface Draw {
  at: Float64Array;
  time: number;
  variance: number;
  /** It is a sum of this many differences between two examples, which has that covariance without D being known. */
  pairs: number;
}

/** The function that adds a draw of noise to `out`. */
export function noiseAdder({ model, noise }: NoisyFlow): (out: Float64Array, draw: Draw, random: Random) => void {
  const normals = new Float64Array(noise.dimension);
  return (out, { at, time, variance, pairs }, random) => {
    if (isNoiseless(model)) return;
    const size = Math.sqrt(variance / (2 * pairs));
    noise.moveTo(at, time);
    for (let example = 0; example < 2 * pairs; example++) {
      for (let k = 0; k < normals.length; k++) normals[k] = random.normal();
      addScaled(out, example % 2 ? size : -size, noise.example(normals));
    }
  };
}
