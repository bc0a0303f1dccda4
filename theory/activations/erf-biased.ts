// The averages of g(x) = shift + erf(x/√2) at fields with means. With d = 1 + the variance, a field counts only by
// h = mean/√d, and two by ρ = c/√(d_a d_b) as well.
import { erf } from "../../lib/erf.js";
import { bivariateTail, upperTail } from "../../lib/normal-tails.js";
import { gaussLegendre, normalDensity } from "../../lib/quadrature.js";
import { type Averages, closedForm, type Fields, type PairAverages } from "./activation.js";

/** Gauss's rules that reach rounding up to a correlation. Beyond the last, Owen's formula does. */
const RULES = [
  { upTo: 0.06, ...gaussLegendre(4) },
  { upTo: 0.25, ...gaussLegendre(6) },
  { upTo: 0.55, ...gaussLegendre(9) },
  { upTo: 0.78, ...gaussLegendre(13) },
];

/** The covariance (2/π) ∫ exp(−(h² − 2hk sin θ + k²)/(2 cos² θ)) dθ from 0 to asin ρ, taken over t = tan(θ/2). */
function covariance(h: number, k: number, rho: number): number {
  let level = 0;
  while (level < RULES.length && Math.abs(rho) > RULES[level].upTo) level++;
  if (level === RULES.length) return 4 * (bivariateTail(h, k, rho) - upperTail(h) * upperTail(k));
  const { nodes, weights } = RULES[level];
  const half = rho / (1 + Math.sqrt(1 - rho * rho)) / 2;
  let total = 0;
  for (let j = 0; j < nodes.length; j++) {
    const t = half * (1 + nodes[j]);
    const turn = 2 / (1 + t * t);
    const sine = t * turn;
    total += weights[j] * turn * Math.exp((h * k * sine - (h * h + k * k) / 2) / (1 - sine * sine));
  }
  return (2 / Math.PI) * half * total;
}

/** (1 + p)(1 + q) − c², grouped so that large parallel fields lose no digits. */
export const determinant = (p: number, q: number, c: number): number => 1 + p + q + (p * q - c * c);

/** J: four times the density at 0 of a normal pair with the means m and n, and variances larger by 1. */
function slopeProduct(p: number, q: number, c: number, m: number, n: number): number {
  const D = determinant(p, q, c);
  const gap = n - (c * m) / (1 + p);
  return (2 / Math.PI / Math.sqrt(D)) * Math.exp(-((m * m) / (1 + p) + (gap * gap * (1 + p)) / D) / 2);
}

function pairAverages(shift: number): PairAverages {
  return {
    covariance: (p, q, c, m = 0, n = 0) =>
      covariance(m / Math.sqrt(1 + p), n / Math.sqrt(1 + q), c / Math.sqrt((1 + p) * (1 + q))),
    slopes(p, q, c, out, m = 0, n = 0) {
      const d = 1 + p;
      const meanSlope = (2 * normalDensity(m / Math.sqrt(d))) / Math.sqrt(d);
      const J = slopeProduct(p, q, c, m, n);
      const L = meanSlope * (shift + erf((n - (c * m) / d) / Math.sqrt((2 * determinant(p, q, c)) / d)));
      out.J = J;
      out.H = -(m * L + c * J) / d;
      out.L = L;
    },
    curvature(p, q, c, m = 0, n = 0) {
      const D = determinant(p, q, c);
      return (slopeProduct(p, q, c, m, n) * (c + (((1 + q) * m - c * n) * ((1 + p) * n - c * m)) / D)) / D;
    },
  };
}

/** For each field: its parts u and w along the two students, 1/√d, h and ⟨g⟩. */
const STRIDE = 5;
let scratch = new Float64Array(0);

/** I4_ikab = J_ik I_ab(Σ', β'), with the covariance Σ' = Σ − u uᵀ − w wᵀ and the means β' under the weight g'(x_i) g'(x_k). */
function fourPoint({ size: n, sigma, means, weights, pairs }: Fields, shift: number, out: Float64Array): void {
  if (scratch.length < STRIDE * n) scratch = new Float64Array(STRIDE * n);
  const given = scratch;
  for (let pair = 0; pair < pairs.length; pair++) {
    const i = pairs[pair][0];
    const k = pairs[pair][1];
    // The Cholesky factor of 1 + Σ_pp is [[first, 0], [lean, second]].
    const first = Math.sqrt(1 + sigma[i * n + i]);
    const lean = sigma[i * n + k] / first;
    const second = Math.sqrt(1 + sigma[k * n + k] - lean * lean);
    const alongU = means[i] / first;
    const alongW = (means[k] - lean * alongU) / second;
    let total = 0;
    for (let a = 0; a < n; a++) {
      const u = sigma[i * n + a] / first;
      const w = (sigma[k * n + a] - lean * u) / second;
      const scale = 1 / Math.sqrt(1 + sigma[a * n + a] - u * u - w * w);
      const h = (means[a] - u * alongU - w * alongW) * scale;
      const mean = shift + erf(h * Math.SQRT1_2);
      given[STRIDE * a] = u;
      given[STRIDE * a + 1] = w;
      given[STRIDE * a + 2] = scale;
      given[STRIDE * a + 3] = h;
      given[STRIDE * a + 4] = mean;
      for (let b = 0, at = 0; b <= a; b++, at += STRIDE) {
        const weight = (b < a ? 2 : 1) * weights[a * n + b];
        if (weight === 0) continue;
        const rho = (sigma[a * n + b] - u * given[at] - w * given[at + 1]) * scale * given[at + 2];
        total += weight * (covariance(h, given[at + 3], rho) + mean * given[at + 4]);
      }
    }
    out[pair] = total * slopeProduct(sigma[i * n + i], sigma[k * n + k], sigma[i * n + k], means[i], means[k]);
  }
}

/** The sum costs K² (K + M)² quadratures, with no series for wide students. */
const MOST_FIELDS = 128;

export function erfBiased(shift: number): Averages {
  return closedForm(
    (variance, mean = 0) => shift + erf(mean / Math.sqrt(2 * (1 + variance))),
    pairAverages(shift),
    (fields, out) => fourPoint(fields, shift, out),
    MOST_FIELDS,
  );
}
