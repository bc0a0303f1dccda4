import { addScaled, congruent, identity, product, rowOf, type Square, sideOf, transposed } from "../square.js";

/** What dx = (A x + c) dt + √D dW does over a time h: x becomes `Phi` x + `Psi` c, plus noise of the covariance `W`. */
export interface LinearStep {
  Phi: Square;
  Psi: Square;
  W: Square;
}

/** The series has this many terms, over a time at which ‖A‖ h is at most `REACH`. The next term is below 1e-4. */
const TERMS = 5;
const REACH = 0.25;

/** The step for constant A and D, of any length: a short one by Taylor's series, which is then doubled. */
export function linearStep(A: Square, D: Square, time: number): LinearStep {
  const n = sideOf(A);
  let norm = 0;
  for (let i = 0; i < n; i++) norm = Math.max(norm, Math.hypot(...rowOf(A, i, n)));
  const doublings = Math.max(0, Math.ceil(Math.log2((norm * time) / REACH)));
  const h = time / 2 ** doublings;

  // Psi = Σ h^k A^(k−1)/k!, and W = Σ h^k L^(k−1)(D)/k! with L(X) = A X + X Aᵀ.
  const Psi = new Float64Array(n * n);
  const W = new Float64Array(n * n);
  let [power, image, factor] = [identity(n), D, h];
  for (let k = 1; ; factor *= h / ++k) {
    addScaled(Psi, factor, power);
    addScaled(W, factor, image);
    if (k === TERMS) break;
    power = k === 1 ? A : product(A, power);
    image = product(A, image);
    addScaled(image, 1, transposed(image));
  }
  let Phi = addScaled(product(A, Psi), 1, identity(n));
  for (let k = 0; k < doublings; k++) {
    addScaled(W, 1, congruent(Phi, W));
    addScaled(Psi, 1, product(Phi, Psi));
    Phi = product(Phi, Phi);
  }
  return { Phi, Psi, W };
}
