/** A seeded stream of random numbers. */
export interface Random {
  /** Uniform on (0, 1). */
  uniform(): number;
  normal(): number;
  chiSquared(degrees: number): number;
}

export function createRandom(seed: number): Random {
  let counter = seed | 0;
  const uniform = (): number => {
    counter = (counter + 0x9e3779b9) | 0;
    let z = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return (((z ^ (z >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const chiSquared = (degrees: number): number => {
    if (degrees < 2) return degrees ? normal() ** 2 : 0;
    const d = degrees / 2 - 1 / 3;
    for (;;) {
      const x = normal();
      const v = (1 + x / Math.sqrt(9 * d)) ** 3;
      if (v > 0 && Math.log(uniform()) < (x * x) / 2 + d - d * v + d * Math.log(v)) return 2 * d * v;
    }
  };
  return { uniform, normal, chiSquared };
}
