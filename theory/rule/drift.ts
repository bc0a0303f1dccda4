// Teacher drift. Each teacher vector fades at the rate δ, and new random directions, which no student has, keep T:
//
//   dR/dt += −δ R
import type { Model } from "../model/model.js";
import type { GeneralForm, SymmetricForm, Term } from "./term.js";

function general({ K, M, drift: delta }: Model): GeneralForm {
  return {
    addToPart({ R }, rate) {
      for (let i = 0; i < K; i++) for (let n = 0; n < M; n++) rate.R[i][n] -= delta * R[i][n];
    },
  };
}

function symmetric({ drift: delta, averages }: Model): SymmetricForm {
  return {
    addToPart({ S }, rate) {
      rate.S -= delta * S;
      rate.growth -= delta;
    },
    addRounding({ S, Delta }, rounding) {
      const unit = averages.rounding * delta;
      rounding.S += unit * Math.abs(S);
      rounding.growth += unit;
      rounding.Delta += unit * Math.abs(Delta);
    },
  };
}

export const teacherDrift: Term = {
  isIn: ({ drift }) => Boolean(drift),
  moves: ["R"],
  restsAtTeacher: () => false,
  isIsotropic: true,
  general,
  symmetric,
};
