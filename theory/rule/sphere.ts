// Each student is rescaled to its initial norm. That takes out the growth h_i = (dQ_ii/dt)/(2 Q_ii) which all the other
// terms give it, so this one comes last:
//
//   dR_in/dt += −h_i R_in,    dQ_ik/dt += −(h_i + h_k) Q_ik
//
// With several parts, h comes from their sum. Nothing then ties that sum to its norm, so h also pulls back what rounding
// or a solver's guess takes away.
import type { Model } from "../model/model.js";
import type { GeneralForm, SymmetricForm, Term } from "./term.js";

/** h for a unit with the output weight v, whose Q changes at `rate` and should be `norm`. */
const growthOf = ({ eta }: Model, v: number, Q: number, rate: number, norm = Q): number =>
  (rate + eta * v * v * (Q - norm)) / (2 * Q);

function general(model: Model): GeneralForm {
  const { K, M } = model;
  const h = new Float64Array(K);
  return {
    addHold({ Q, R, v }, rate, whole) {
      for (let i = 0; i < K; i++)
        h[i] = growthOf(model, v[i], whole.state.Q[i][i], whole.rate.Q[i][i], whole.norms?.[i]);
      for (let i = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const dR = rate.R[i];
        for (let k = i; k < K; k++) dQ[k] -= (h[i] + h[k]) * Q[i][k];
        for (let n = 0; n < M; n++) dR[n] -= h[i] * R[i][n];
        if (!whole.norms) dQ[i] = 0;
      }
    },
  };
}

function symmetric(model: Model): SymmetricForm {
  return {
    addHold({ S, C, E, v }, rate, whole) {
      const h = growthOf(model, v, whole.Q, whole.rate, whole.norm);
      rate.S -= h * S;
      rate.growth -= h;
      if (whole.norm === undefined) {
        // For one part, a form that keeps the norm exactly, and its digits at a small E.
        rate.C = (rate.C * E - rate.E * C) / whole.Q;
        rate.E = -rate.C;
      } else {
        rate.C -= 2 * h * C;
        rate.E -= 2 * h * E;
      }
    },
    addRounding({ Delta, Q }, rounding) {
      rounding.Delta += ((rounding.C + rounding.E) * Math.abs(Delta)) / Q;
    },
  };
}

export const sphere: Term = {
  isIn: ({ spherical }) => Boolean(spherical),
  moves: [],
  restsAtTeacher: () => true,
  holdsNorms: true,
  isIsotropic: true,
  general,
  symmetric,
};
