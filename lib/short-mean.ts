// Four-point Gauss–Legendre on [0, 1].
const NODES = [0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262];
const WEIGHTS = [0.17392742256872692, 0.32607257743127305, 0.32607257743127305, 0.17392742256872692];

/** The mean of `f` between `a` and `b`, exact to degree 7: for an interval that is short on the scale of `f`. */
export function shortMean(f: (x: number) => number, a: number, b: number): number {
  let mean = 0;
  for (let i = 0; i < NODES.length; i++) mean += WEIGHTS[i] * f(a + (b - a) * NODES[i]);
  return mean;
}
