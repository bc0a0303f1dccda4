// Each student is rescaled to its initial norm. That takes out the growth h_i = (dQ_ii/dt)/(2 Q_ii) which all the other
// terms give it, so this one comes last:
//
//   dR_in/dt += −h_i R_in,    dQ_ik/dt += −(h_i + h_k) Q_ik
import type { Model } from "../model/model.js";
import type { GeneralForm, SymmetricForm, Term } from "./term.js";

function general({ K, M }: Model): GeneralForm {
  const h = new Float64Array(K);
  return {
    addRate({ Q, R }, rate) {
      for (let i = 0; i < K; i++) h[i] = rate.Q[i][i] / (2 * Q[i][i]);
      for (let i = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const dR = rate.R[i];
        dQ[i] = 0;
        for (let k = i + 1; k < K; k++) dQ[k] -= (h[i] + h[k]) * Q[i][k];
        for (let n = 0; n < M; n++) dR[n] -= h[i] * R[i][n];
      }
    },
  };
}

const symmetricForm: SymmetricForm = {
  addRate({ S, C, E, Q }, rate) {
    const h = (rate.C + rate.E) / (2 * Q);
    rate.S -= h * S;
    rate.growth -= h;
    // dC/dt − 2hC, in a form that keeps its digits at a small E.
    rate.C = (rate.C * E - rate.E * C) / Q;
    rate.E = -rate.C;
  },
  addRounding({ Delta, Q }, rounding) {
    rounding.Delta += ((rounding.C + rounding.E) * Math.abs(Delta)) / Q;
  },
};

export const sphere: Term = {
  isIn: ({ spherical }) => Boolean(spherical),
  moves: [],
  restsAtTeacher: () => true,
  holdsNorms: true,
  general,
  symmetric: () => symmetricForm,
};
