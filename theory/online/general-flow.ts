import { matrixProduct } from "../../lib/matrix-product.js";
import type { Fields, Slopes } from "../activations/activation.js";
import { type Model, teacherOverlaps, teacherWeights } from "../model/model.js";
import { blurOf } from "./chart.js";

/**
 * The on-line ODEs for any K and M. The variables are the upper triangle of Q by rows, then R by rows, and then v if
 * it is trained.
 */
export class GeneralFlow {
  private readonly fields: Fields;
  /** The weights c = (−v, a) of the fields in the error. */
  private readonly c: Float64Array;
  /** The mean update is dw_i/dt = Σ_a A_ia w_a, so F = AΣ. */
  private readonly A: Float64Array;
  /** On the sphere, each norm's rate of growth h_i. */
  private readonly swelling: Float64Array;
  /** Per pair (i ≤ k). */
  private readonly J: Float64Array;
  private readonly fourPoint: Float64Array;
  private readonly slopes: Slopes = { J: 0.5, H: 0.5 };

  constructor(
    private readonly model: Model,
    v: readonly number[],
  ) {
    const { K, M } = model;
    const n = K + M;
    const pairs = v.flatMap((_, i) => v.map((_, k) => [i, k] as const).slice(i));
    this.fields = { size: n, students: K, sigma: new Float64Array(n * n), weights: new Float64Array(n * n), pairs };
    for (const [m, row] of teacherOverlaps(model).entries()) this.fields.sigma.set(row, (K + m) * n + K);
    this.c = Float64Array.from([...v.map((weight) => -weight), ...teacherWeights(model)]);
    [this.A, this.swelling] = [new Float64Array(K * n), new Float64Array(K)];
    [this.J, this.fourPoint] = [new Float64Array(K * K), new Float64Array(pairs.length)];
    this.weigh();
  }

  /** Writes dy/dt. */
  evaluate(y: Float64Array, out: Float64Array): void {
    const { K, M, etaOutput, weightDecay, spherical } = this.model;
    this.load(y);
    this.couple();
    const { values: F, stride } = matrixProduct(this.A, K, this.fields.sigma, K + M);
    let at = 0;
    for (let i = 0; i < K; i++) {
      for (let k = i; k < K; k++, at++) out[at] = F[k * stride + i] + F[i * stride + k] - 2 * weightDecay * y[at];
    }
    for (let i = 0; i < K; i++) for (let m = 0; m < M; m++, at++) out[at] = F[i * stride + K + m] - weightDecay * y[at];
    if (etaOutput) this.trainOutputs(out, at);
    if (this.model.order === "full") this.addGradientNoise(out);
    if (spherical) this.project(y, out);
  }

  private load(y: Float64Array): void {
    const { K, etaOutput } = this.model;
    const { size: n, sigma } = this.fields;
    const blur = blurOf(this.model);
    let at = 0;
    for (let i = 0; i < K; i++) {
      sigma[i * n + i] = y[at++] + blur;
      for (let k = i + 1; k < K; k++) sigma[i * n + k] = sigma[k * n + i] = y[at++];
    }
    for (let i = 0; i < K; i++) for (let b = K; b < n; b++) sigma[i * n + b] = sigma[b * n + i] = y[at++];
    if (etaOutput) for (let i = 0; i < K; i++) this.c[i] = -y[at++];
  }

  private weigh(): void {
    const { c } = this;
    const { size: n, weights } = this.fields;
    for (let a = 0; a < n; a++) for (let b = 0; b < n; b++) weights[a * n + b] = c[a] * c[b];
  }

  /** A_ia = η v_i (c_a J_ia + δ_ia Σ_b c_b H_ib). */
  private couple(): void {
    const { K, eta, averages } = this.model;
    const { A, c, J, slopes } = this;
    const { size: n, sigma } = this.fields;
    for (let i = 0; i < K; i++) {
      const rate = -eta * c[i];
      const variance = sigma[i * n + i];
      let h = 0;
      for (let a = 0; a < n; a++) {
        (a < K ? averages.students : averages.mixed).slopes(variance, sigma[a * n + a], sigma[i * n + a], slopes);
        if (a < K) J[i * K + a] = slopes.J;
        A[i * n + a] = rate * c[a] * slopes.J;
        h += c[a] * slopes.H;
      }
      A[i * n + i] += rate * h;
    }
  }

  /** dv_i/dt = η_v Σ_a c_a I_ia. */
  private trainOutputs(out: Float64Array, offset: number): void {
    const { K, etaOutput, averages } = this.model;
    const { size: n, sigma } = this.fields;
    let meanError = 0;
    for (let a = 0; a < n; a++) {
      meanError +=
        this.c[a] * (a < K ? averages.studentMean(sigma[a * n + a]) : averages.teacherMean(sigma[a * n + a]));
    }
    for (let i = 0; i < K; i++) {
      const variance = sigma[i * n + i];
      let total = averages.studentMean(variance) * meanError;
      for (let a = 0; a < n; a++) {
        const pair = a < K ? averages.students : averages.mixed;
        total += this.c[a] * pair.covariance(variance, sigma[a * n + a], sigma[i * n + a]);
      }
      out[offset + i] = etaOutput * total;
    }
  }

  /** Adds η² v_i v_k (Σ_ab c_a c_b I4_ikab + noise² J_ik) to dQ_ik/dt. */
  private addGradientNoise(out: Float64Array): void {
    const { K, eta, etaOutput, noise, averages } = this.model;
    const { c, J, fourPoint } = this;
    if (etaOutput) this.weigh();
    averages.fourPoint(this.fields, fourPoint);
    for (let i = 0, at = 0; i < K; i++) {
      for (let k = i; k < K; k++, at++)
        out[at] += eta * eta * c[i] * c[k] * (fourPoint[at] + noise * noise * J[i * K + k]);
    }
  }

  /** Takes out the growth h_i = (dQ_ii/dt)/(2 Q_ii) of each norm. */
  private project(y: Float64Array, out: Float64Array): void {
    const { K, M } = this.model;
    const h = this.swelling;
    for (let i = 0, at = 0; i < K; at += K - i, i++) h[i] = out[at] / (2 * y[at]);
    let at = 0;
    for (let i = 0; i < K; i++) {
      out[at++] = 0;
      for (let k = i + 1; k < K; k++, at++) out[at] -= (h[i] + h[k]) * y[at];
    }
    for (let i = 0; i < K; i++) for (let m = 0; m < M; m++, at++) out[at] -= h[i] * y[at];
  }
}
