import type { Fields } from "./activation.js";

/** I4_ikab = J_ik I_ab(Σ'), where Σ' = Σ − u uᵀ − w wᵀ is the covariance under the weight g'(x_i) g'(x_k). */
export function erfFourPoint({ size: n, sigma, weights, pairs }: Fields, shift: number, out: Float64Array): void {
  const [u, w, s] = [new Float64Array(n), new Float64Array(n), new Float64Array(n)];
  pairs.forEach(([i, k], pair) => {
    const first = Math.sqrt(1 + sigma[i * n + i]);
    const second = Math.sqrt(1 + sigma[k * n + k] - (sigma[i * n + k] / first) ** 2);
    for (let a = 0; a < n; a++) {
      u[a] = sigma[i * n + a] / first;
      w[a] = (sigma[k * n + a] - (u[a] * sigma[i * n + k]) / first) / second;
      s[a] = 1 / Math.sqrt(1 + sigma[a * n + a] - u[a] ** 2 - w[a] ** 2);
    }
    let total = 0;
    for (let a = 0; a < n; a++) {
      for (let b = 0; b < n; b++) {
        const rho = (sigma[a * n + b] - u[a] * u[b] - w[a] * w[b]) * s[a] * s[b];
        total += weights[a * n + b] * ((2 / Math.PI) * Math.asin(rho) + shift * shift);
      }
    }
    out[pair] = (2 / Math.PI / (first * second)) * total;
  });
}
