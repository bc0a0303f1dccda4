// The saddle-point equations. In each direction, with κ = αK and the forces of `averages.ts`,
//
//     1/V = λ + κV̂      R = κV m̂      q − R² = κV² q̂      and λ makes Q_ii = 1.
//
// The five unknowns are of order 1 on a whole curve of states, and any values of them give valid overlaps.

import type { Averages } from "./averages.js";
import type { Mode, Modes, Setting } from "./setting.js";

/**
 * A curve of states, with its coordinate c. On the `plateau` R = S and q = p, and c = ln α. The others hold R − S, or
 * for a `glass` q − p with R = S, at ±1/(1 + exp(−w)), where w = c − ½ ln α. So c grows on where α diverges.
 */
export type Family = "plateau" | "specialized" | "anti-specialized" | "glass";

export interface Overlaps extends Modes {
  alpha: number;
}

export interface Equations {
  decode(c: number, y: readonly number[]): Overlaps;
  /** Each residual is about the change that one pass of the equations makes in its unknown. */
  residuals(y: readonly number[], overlaps: Overlaps, averages: Averages): number[];
}

const logistic = (w: number): number => 1 / (1 + Math.exp(-w));
const PARAMAGNET: Mode = { R: 0, excess: 0, V: 1 };

/** The coordinate at which a curve other than the plateau has this w. */
export const coordinateOf = (w: number, alpha: number): number => w + Math.log(alpha) / 2;

/** Whether the direction (1, …, 1) is like all others: by the symmetry of an even activation, or as the only one. */
export const isIsotropic = ({ K, shape }: Setting): boolean => shape.parity === "even" || K === 1;

/** The unknowns: ln α; the logarithms of (q − R²)/V across and along, each over its scale; ln(V along/V across); R along. */
export function equationsOf(setting: Setting, family: Family): Equations {
  const { K, shape } = setting;
  const holdsR = family === "specialized" || family === "anti-specialized";
  /** Only the direction along, or only the one across, has unknowns of its own. */
  const isSingle = family === "plateau" && K === 1;
  const isCopy = family !== "plateau" && isIsotropic(setting);
  const isBlind = !holdsR && !shape.hasLinearPart;

  function decode(c: number, [logAlpha, spreadAcross, spreadAlong, logRatio, mean]: readonly number[]): Overlaps {
    const alpha = Math.exp(family === "plateau" ? c : logAlpha);
    if (family === "plateau" && isBlind) return { alpha, along: PARAMAGNET, across: PARAMAGNET };
    const held = family === "plateau" ? 0 : logistic(c - logAlpha / 2);
    const Delta = holdsR ? (family === "specialized" ? held : -held) : 0;
    const [frozen, room] = [holdsR ? 0 : held, 1 - Delta ** 2];
    const perV = Delta ** 2 * Math.exp(spreadAcross);
    if (isCopy) {
      const V = (room - frozen) / (1 + perV);
      const mode = { R: Delta, excess: frozen + perV * V, V };
      return { alpha, along: mode, across: mode };
    }
    const R = isBlind ? 0 : isSingle ? logistic(mean) : Math.exp(mean * room);
    const [perU, rho] = [(R * R + Delta ** 2 + frozen) * Math.exp(spreadAlong), Math.exp(logRatio)];
    const V = (1 - R * R + (K - 1) * (room - frozen)) / (rho * (1 + perU) + (K - 1) * (1 + perV));
    return {
      alpha,
      along: { R, excess: perU * rho * V, V: rho * V },
      across: { R: Delta, excess: frozen + perV * V, V },
    };
  }

  function residuals(y: readonly number[], { alpha, along, across }: Overlaps, forces: Averages): number[] {
    const kappa = alpha * K;
    const result = y.map((unknown) => -unknown);
    if (family === "plateau" && isBlind) return result;
    const force = K > 1 ? forces.across : forces.along;
    const spread = (mode: Mode, V: number, q: number): number => (kappa * V * q * mode.V) / mode.excess;
    let v = across.V;
    if (holdsR) {
      const pull = (kappa * across.V * force.m) / across.R;
      v = across.V / pull;
      [result[0], result[1]] = [1 - pull, Math.log(spread(across, v, force.q))];
    } else if (family === "glass") result[0] = 1 - spread(across, v, force.q);
    if (isCopy) return result;
    const u = isSingle ? along.V : 1 / (1 / v + kappa * (forces.along.V - force.V));
    result[2] = Math.log(spread(along, u, forces.along.q));
    if (!isSingle) result[3] = Math.log(u / v) - y[3];
    if (!isBlind) result[4] = Math.log((kappa * u * forces.along.m) / along.R) / (1 - across.R ** 2);
    return result;
  }

  return { decode, residuals };
}

/** Unknowns near those at w = 0 or, on the plateau, at α: from the theory at K → ∞ with Gaussian outputs. */
export function firstGuess(setting: Setting, family: Family, given?: number): number[] {
  const { K, beta, noise, shape } = setting;
  const { nonlinear } = shape;
  const linear = shape.k(1) - nonlinear;
  const B = 1 + beta * nonlinear;
  const alpha = given ?? B / (beta * nonlinear);
  const u = 1 / (1 + (alpha * beta * K * linear) / B);
  const spread = Math.log((beta * (nonlinear + u * linear + noise ** 2)) / (B + beta * u * linear));
  if (family !== "plateau") {
    const R = shape.hasLinearPart ? 1 - u / 2 : 0.5;
    return [Math.log(alpha), spread, ...(isIsotropic(setting) ? [0, 0, 0] : [spread, Math.log(u), Math.log(R) / 0.75])];
  }
  if (!shape.hasLinearPart) return [0, 0, 0, 0, 0];
  return K > 1 ? [0, 0, spread, Math.log(u), Math.log(1 - u)] : [0, 0, spread, 0, Math.log(1 / u - 1)];
}
