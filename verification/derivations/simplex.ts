import { sum } from "../../lib/arrays.js";

/** A local minimum of `f` near `start`, by the method of Nelder and Mead. It needs no derivative, and NaN counts as ∞. */
export function descend(f: (x: number[]) => number, start: readonly number[], steps: number): number[] {
  const vertex = (x: number[]) => {
    const value = f(x);
    return { x, value: Number.isNaN(value) ? Number.POSITIVE_INFINITY : value };
  };
  let simplex = [-1, ...start.keys()].map((i) => vertex(start.map((x, j) => (i === j ? x + 0.5 : x))));
  for (let step = 0; ; step++) {
    simplex.sort((a, b) => a.value - b.value || 0);
    const [best, worst, rest] = [simplex[0], simplex[start.length], simplex.slice(0, -1)];
    if (step === steps || best.value === worst.value) return best.x;
    const centre = start.map((_, i) => sum(rest.map(({ x }) => x[i])) / rest.length);
    const beyond = (factor: number) => vertex(centre.map((x, i) => x + factor * (x - worst.x[i])));
    const mirrored = beyond(1);
    const isGood = mirrored.value < rest[rest.length - 1].value;
    const other =
      mirrored.value < best.value ? beyond(2) : isGood ? mirrored : beyond(mirrored.value < worst.value ? 0.5 : -0.5);
    const next = other.value < mirrored.value ? other : mirrored;
    if (next.value < worst.value) simplex[start.length] = next;
    else simplex = simplex.map(({ x }) => vertex(x.map((each, i) => (each + best.x[i]) / 2)));
  }
}
