// The mean of the step (η/√N) e v_i g'(x_i) ξ. By Stein's lemma it moves each student within the span of all K + M vectors:
//
//   dw_i/dt = Σ_a A_ia w_a,    A_ia = η v_i (c_a J_ia + δ_ia Σ_b c_b H_ib)
import { matrixProduct } from "../../lib/matrix-product.js";
import type { PairAverages } from "../activations/activation.js";
import type { Model } from "../model/model.js";
import type { GeneralForm, GeneralState, Site, SymmetricForm, Term } from "./term.js";

const slopes = { J: 0.5, H: 0.5 };

/** Writes the K rows of A. */
function writeA({ eta, averages: { students, mixed } }: Model, { fields, c, v }: GeneralState, A: Float64Array): void {
  const { size: n, students: K, sigma, means } = fields;
  for (let i = 0; i < K; i++) {
    const etaV = eta * v[i];
    const variance = sigma[i * n + i];
    let h = 0;
    for (let a = 0, at = i * n; a < n; a++, at++) {
      (a < K ? students : mixed).slopes(variance, sigma[a * n + a], sigma[at], slopes, means[i], means[a]);
      A[at] = etaV * c[a] * slopes.J;
      h += c[a] * slopes.H;
    }
    A[i * n + i] += etaV * h;
  }
}

/** With F = λAΣ in each part: dR_in/dt = F_in and dQ_ik/dt = F_ik + F_ki. */
function general(model: Model): GeneralForm {
  const { K, M } = model;
  const A = new Float64Array(K * (K + M));
  const { sums } = model.averages;
  return {
    addRate: sums ? ({ fields, c }) => sums.meanStep(fields, c, model.eta, A) : (state) => writeA(model, state, A),
    addToPart({ sigma, lambda }, rate) {
      const { values: F, stride } = matrixProduct(A, K, sigma, K + M);
      for (let i = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const dR = rate.R[i];
        for (let k = i; k < K; k++) dQ[k] += lambda * (F[i * stride + k] + F[k * stride + i]);
        for (let n = 0, at = i * stride + K; n < M; n++, at++) dR[n] += lambda * F[at];
      }
    },
    addRounding({ lengths, gradients }, rounding) {
      const unit = model.averages.rounding * model.eta;
      for (let i = 0; i < K; i++) {
        const ofQ = rounding.Q[i];
        const ofR = rounding.R[i];
        const gradient = unit * gradients[i];
        const length = unit * lengths[i];
        for (let k = i; k < K; k++) ofQ[k] += gradient * lengths[k] + length * gradients[k];
        for (let n = 0; n < M; n++) ofR[n] += gradient * lengths[K + n];
      }
    },
  };
}

/** Within this share of the distance from S to a correlation of ±1, three Gauss points give the secant of J in full. */
const CLOSE = 0.02;
/** Below this Δ, in units of the lengths, one point does. */
const TINY = 1e-8;

const isClose = ({ S, Delta, Q, T }: Site): boolean => Math.abs(Delta) < CLOSE * (Math.sqrt(Q * T) - Math.abs(S));

/** (J_R − J_S)/Δ. Where the subtraction would lose digits, it is the mean of ∂J/∂c by Gauss's three-point rule. */
function secantOfJ(mixed: PairAverages, site: Site): number {
  const { S, Delta, Q, T, bias, teacherBias } = site;
  if (!isClose(site)) return Delta && (site.atR.J - site.atS.J) / Delta;
  const middle = S + Delta / 2;
  const central = mixed.curvature(Q, T, middle, bias, teacherBias);
  if (Math.abs(Delta) < TINY * Math.sqrt(Q * T)) return central;
  const offset = Delta * Math.sqrt(0.15);
  const below = mixed.curvature(Q, T, middle - offset, bias, teacherBias);
  const above = mixed.curvature(Q, T, middle + offset, bias, teacherBias);
  return (8 * central + 5 * (below + above)) / 18;
}

/**
 * Under site symmetry A has four distinct entries, and
 *
 *   dw_i/dt = A w_i + A_C Σ_k w_k + B Δ w*_i + A_S Σ_n w*_n
 *
 * Its products with the vectors are the four ODEs.
 */
function symmetric(model: Model): SymmetricForm {
  const { K, M, averages } = model;
  // Fields start as fractions, so that the engine stores them as doubles from the first.
  const step = { A: 0.5, A_C: 0.5, A_S: 0.5, B: 0.5, BDelta: 0.5, T: 0.5, U: 0.5 };
  return {
    addRate(site) {
      const { eta } = model;
      const { Delta, v, T, U, a, atQ, atC, atR, atS } = site;
      const h = a * (atR.H + (M - 1) * atS.H) - v * (atQ.H + (K - 1) * atC.H);
      step.A = eta * v * (h - v * (atQ.J - atC.J));
      step.A_C = -eta * v * v * atC.J;
      step.A_S = eta * v * a * atS.J;
      step.B = eta * v * a * secantOfJ(averages.mixed, site);
      step.BDelta = step.B * Delta;
      step.T = T;
      step.U = U;
    },
    addToPart({ S, C, Delta, E, lambda }, rate) {
      const { A, A_C, A_S, B, BDelta, T, U } = step;
      rate.S += lambda * (A * S + A_C * (K * S + Delta) + BDelta * U + A_S * (T + (M - 1) * U));
      rate.C += 2 * lambda * (A * C + A_C * (K * C + E) + BDelta * S + A_S * (M * S + Delta));
      rate.growth += lambda * A;
      rate.drive += lambda * B * (T - U);
      rate.E += 2 * lambda * (A * E + BDelta * Delta);
    },
    addRounding(site, rounding) {
      const { abs } = Math;
      const { S, C, Delta, E, v, T, U, a, atQ, atC, atR, atS } = site;
      const unit = averages.rounding * model.eta * abs(v);
      // The errors of A, of A with the sums over all units, and of dΔ/dt.
      const own = unit * (abs(v) * (atQ.J + K * abs(atC.H)) + abs(a * M * atS.H));
      const all = own + unit * (abs(v * K * atC.J) + abs(a * M * atS.J));
      const ofDelta =
        own * abs(Delta) + unit * abs(a * T * (isClose(site) ? secantOfJ(averages.mixed, site) * Delta : 2 * atR.J));

      rounding.S += all * (abs(S) + abs(U)) + unit * abs(a * atS.J * T);
      rounding.C += 2 * (all * (abs(C) + abs(S)) + own * abs(E));
      rounding.growth += own;
      rounding.Delta += ofDelta;
      rounding.E += 2 * (own * abs(E) + ofDelta * abs(Delta));
    },
  };
}

export const gradient: Term = { isIn: () => true, moves: ["Q", "R"], restsAtTeacher: () => true, general, symmetric };
