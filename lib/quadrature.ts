/** Cuts this close differ only by rounding, and need no panel between them. */
const SAME_CUT = 1e-15;
/** ∫ f ≈ Σ weights[j] f(nodes[j]). */
export interface Rule {
  nodes: number[];
  weights: number[];
}

/** The Gauss–Legendre rule on [−1, 1], by Newton's method on the Legendre polynomial. */
export function gaussLegendre(count: number): Rule {
  const rule: Rule = { nodes: [], weights: [] };
  for (let j = 0; j < count; j++) {
    let x = -Math.cos((Math.PI * (j + 0.75)) / (count + 0.5));
    let slope = 0;
    for (let step = 0; step < 6; step++) {
      let [before, value] = [1, x];
      for (let n = 2; n <= count; n++) [before, value] = [value, ((2 * n - 1) * x * value - (n - 1) * before) / n];
      slope = (count * (x * value - before)) / (x * x - 1);
      x -= value / slope;
    }
    rule.nodes.push(x);
    rule.weights.push(2 / ((1 - x * x) * slope * slope));
  }
  return rule;
}

/** The density of a standard normal variable. */
export function normalDensity(z: number): number {
  return 0.3989422804014327 * Math.exp(-0.5 * z * z);
}

/** Averages over a standard normal z in ±`span`: `base` on panels of at most `width` that also end at each of `cuts`. */
export function normalPanels(base: Rule, span: number, width: number, cuts: readonly number[]): Rule {
  const edges = Float64Array.from([-span, span, ...cuts.filter((cut) => Math.abs(cut) < span)]).sort();
  const rule: Rule = { nodes: [], weights: [] };
  for (let e = 1; e < edges.length; e++) {
    const panels = edges[e] - edges[e - 1] > SAME_CUT ? Math.ceil((edges[e] - edges[e - 1]) / width) : 0;
    const half = (edges[e] - edges[e - 1]) / (2 * panels);
    for (let panel = 0; panel < panels; panel++) {
      for (let j = 0; j < base.nodes.length; j++) {
        const z = edges[e - 1] + half * (2 * panel + 1 + base.nodes[j]);
        rule.nodes.push(z);
        rule.weights.push(half * base.weights[j] * normalDensity(z));
      }
    }
  }
  return rule;
}

/** Averages over a standard normal z in ±`span` by the trapezoid rule, which converges fastest on analytic functions. */
export function normalLattice(span: number, step: number): Rule {
  const rule: Rule = { nodes: [], weights: [] };
  for (let last = Math.ceil(span / step), j = -last; j <= last; j++) {
    rule.nodes.push(j * step);
    rule.weights.push(step * normalDensity(j * step));
  }
  return rule;
}
