const TERMS = 28;

// Li₂(e^μ) = π²/6 + μ(1 − ln(−μ)) − μ²/4 + Σ_k c_k μ^(2k+1), with c_k = (−1)^k ζ(2k)/(k (2k+1) (2π)^(2k)).
const zeta = [0, Math.PI ** 2 / 6];
for (let k = 2; k <= TERMS; k++) {
  zeta.push(zeta.reduce((total, value, j) => (j ? total + value * zeta[k - j] : 0), 0) / (k + 0.5));
}
const SERIES = Float64Array.from(zeta, (value, k) => (k ? value / (k * (2 * k + 1) * (-4 * Math.PI ** 2) ** k) : 0));

/** The real part of the dilogarithm Li₂(e^(x + i·phase)), for −1.5 ≤ x ≤ 0. */
export function realDilogarithm(x: number, phase: number): number {
  const y = phase - 2 * Math.PI * Math.round(phase / (2 * Math.PI));
  const modulus = x * x + y * y;
  if (modulus === 0) return zeta[1];
  // Goertzel's recurrence sums the real series at the complex point μ².
  const squareReal = x * x - y * y;
  let [upper, lower] = [0, 0];
  for (let k = modulus < 3 ? 14 : TERMS; k >= 1; k--) {
    const next = SERIES[k] - modulus * modulus * lower + 2 * squareReal * upper;
    lower = upper;
    upper = next;
  }
  const series = x * (upper * (squareReal - 2 * y * y) - modulus * modulus * lower);
  return zeta[1] + x * (1 - Math.log(modulus) / 2) + y * Math.atan2(-y, -x) - squareReal / 4 + series;
}
