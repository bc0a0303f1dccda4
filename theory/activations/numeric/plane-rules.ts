import { tabulate } from "../../../lib/arrays.js";
import { gaussLegendre, normalLattice, normalPanels, type Rule } from "../../../lib/quadrature.js";
import type { Plane } from "./plane.js";
import type { Resolution } from "./resolution.js";
import type { Shape } from "./shape.js";

/** Below these spreads, a jump in g' or in g'' is integrated as a sharp one. */
const SHARP = { jump: 1e-6, bendJump: 3e-3 };
/** Residuals are nearly parallel beyond this correlation, if both have at least this spread. */
const MEETING = { correlation: 0.9, spread: 1e-3 };

/** α u + β v = at. */
interface Line {
  alpha: number;
  beta: number;
  at: number;
}

const BASES = tabulate(9, gaussLegendre);
const POINT: Rule = { nodes: [0], weights: [1] };

/** Where a field with little residual crosses a break. The residual rounds it off, which takes a panel on either side. */
function breakLines({ alpha, beta }: Plane, { breaks }: Shape, a: number, spread: number): Line[] {
  if (spread > 0.5 * Math.hypot(alpha[a], beta[a])) return [];
  return breaks.flatMap(({ at, jump, bendJump }) => {
    const rounded = jump ? spread > SHARP.jump : bendJump && spread > SHARP.bendJump;
    return (rounded ? [-3, 0, 3] : [0]).map((offset) => ({ alpha: alpha[a], beta: beta[a], at: at + offset * spread }));
  });
}

/** Where two fields with nearly parallel residuals reach their kinks together, the average of their product has a break. */
function meetingLines({ alpha, beta, residual }: Plane, shapes: readonly Shape[], spreads: readonly number[]): Line[] {
  return shapes.flatMap((first, a) =>
    shapes.slice(0, a).flatMap((second, b) => {
      const rho = residual(a, b) / (spreads[a] * spreads[b]);
      if (!(Math.abs(rho) > MEETING.correlation && Math.min(spreads[a], spreads[b]) > MEETING.spread)) return [];
      const gap = (x: number, y: number): number => x / spreads[a] - (Math.sign(rho) * y) / spreads[b];
      const line = { alpha: gap(alpha[a], alpha[b]), beta: gap(beta[a], beta[b]) };
      return first.kinks.flatMap((x) => second.kinks.map((y) => ({ ...line, at: gap(x.at, y.at) })));
    }),
  );
}

/** The rule over v, and over u at each v: a lattice for analytic activations, and otherwise panels that end at each break. */
export function planeRules(
  plane: Plane,
  shapes: readonly Shape[],
  { band, span, deviation }: Resolution,
): { outer: Rule; inner(v: number): Rule } {
  const { alpha, beta, residual, flat } = plane;
  if (shapes.every(({ breaks }) => breaks.every(({ at }) => Math.abs(at) > span * deviation))) {
    // The integrand is a product of four functions, and has a wider band than each. The factors are measured.
    const step = (2 * Math.PI) / Math.max(6 + 1.65 * band, 3 * band - 2) / (flat ? 1.3 : 1);
    const inner = (v: number): Rule => normalLattice(Math.sqrt(Math.max(0, span * span - v * v)), step);
    return { outer: flat ? POINT : normalLattice(span, step), inner };
  }
  const width = Math.min(1.3, 7 / band);
  // Nodes on a panel: few suffice where the activations bend slowly between their breaks.
  const order = band < 3.5 || shapes.every(({ finest }) => finest > 1.5 * deviation) ? 4 : 6;
  const spreads = shapes.map((_, a) => (plane.isGate(a) ? 0 : Math.sqrt(Math.max(0, residual(a, a)))));
  const own = shapes.map((shape, a) => breakLines(plane, shape, a, spreads[a]));
  const lines = [...own.flat(), ...meetingLines(plane, shapes, spreads)];
  // Beside a break, g' may vary faster than the smooth rest shows, as that of x/(1 + |x|) does.
  const steep = shapes.flatMap(({ breaks, edges }, a) =>
    (spreads[a] ? [] : edges)
      .filter((edge) => breaks.some(({ at }) => at !== edge && Math.abs(at - edge) < 0.5 * width * deviation))
      .map((at) => ({ alpha: alpha[a], beta: beta[a], at })),
  );
  // The integral over u has breaks where two sharp lines cross, and where a line runs along u.
  const sharp = shapes.flatMap(({ breaks }, a) =>
    spreads[a] > 0.25 * Math.hypot(alpha[a], beta[a])
      ? []
      : breaks.map(({ at }) => ({ alpha: alpha[a], beta: beta[a], at, a })),
  );
  const crossings = sharp.flatMap((p, n) =>
    sharp
      .slice(0, n)
      .filter((q) => !spreads[p.a] || !spreads[q.a] || Math.max(spreads[p.a], spreads[q.a]) < 0.1 * deviation)
      .map((q) => (p.alpha * q.at - q.alpha * p.at) / (p.alpha * q.beta - q.alpha * p.beta)),
  );
  const level = lines
    .filter((line) => Math.abs(line.alpha) < 0.45 * Math.abs(line.beta))
    .map((line) => line.at / line.beta);
  const panels = Math.ceil(span / width);
  const mesh = tabulate(2 * panels + 1, (j) => (j - panels) * width);
  const rule = (count: number, cuts: number[]): Rule => normalPanels(BASES[count], span, span, [...mesh, ...cuts]);
  return {
    outer: flat ? POINT : rule(Math.max(order, 5), [...crossings, ...level, -width / 4, width / 4]),
    inner: (v) =>
      rule(
        flat ? order + 2 : order,
        [...lines, ...steep].map((line) => (line.at - line.beta * v) / line.alpha),
      ),
  };
}
