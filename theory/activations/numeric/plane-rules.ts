import { highest, maxAbs } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import { smoothStep } from "./fade.js";
import { ROOM } from "./kernel.js";
import { AXIS, addPanels, edgesOf, type Fineness, latticeStep, stretchAt } from "./line-rules.js";
import { Nodes } from "./nodes.js";
import type { Plane } from "./plane.js";
import type { Shape } from "./shape.js";

/**
 * A residual rounds off a kink, or a jump in g''. Below the spread `sharp` that is ignored. Above it, the break has a panel of so
 * many `spreads` on either side, until the spread is `smooth` times the field's extent in the plane.
 */
const ROUNDED = { kink: { sharp: 1e-6, spreads: 3.5, smooth: 0.5 }, bend: { sharp: 3e-3, spreads: 2, smooth: 0.25 } };
/** A line counts where it crosses another if its spread is below these shares of its extent and, unless one is sharp, of the deviation. */
const CROSSING = { ofExtent: 0.25, ofDeviation: 0.1 };
/** A line runs along u if α is below this share of β. */
const LEVEL = 0.45;
/** Rounded kinks through the origin cross within this of it. */
const CENTRE = 0.3;
/** A single line of nodes is cheap, and has no neighbours whose errors cancel its own. */
const FINER_IF_FLAT = 1.3;
/** The lattice fades out over so much of the squared radius, since its step varies. */
const RIM = 4;
/** Residuals are nearly parallel beyond this correlation, if both have at least this spread. */
const MEETING = { correlation: 0.9, spread: 1e-3 };

/** A node takes this much of the kernel's room. */
const NODE_BYTES = 64;

/** Each crossing of two breaks adds rows, and each break adds nodes to every row. */
export function tooManyBreaks(shapes: readonly Shape[]): InputError {
  const count = highest(shapes.map(({ breaks }) => breaks.length));
  return new InputError(
    `activation: ${count} kinks or other breaks are too many for the η² term. Its quadrature grows as the cube of their number, and needs more than the limit of ${ROOM / 2 ** 20} MB, which holds about 35 between −3 and 3. Use fewer, order: small-eta, or a simulation.`,
  );
}

/** α u + β v = at. */
interface Line {
  alpha: number;
  beta: number;
  at: number;
}

/** These keep their memory from one plane to the next. */
const [nodes, rows] = [new Nodes(), new Nodes()];

/** Where a field with little residual crosses a break. The residual rounds it off, which takes a panel on either side. */
function addBreakLines(lines: Line[], { breaks }: Shape, alpha: number, beta: number, spread: number): void {
  for (const { at, jump, bendJump } of breaks) {
    const { sharp, spreads, smooth } = jump ? ROUNDED.kink : ROUNDED.bend;
    if (spread > smooth * Math.hypot(alpha, beta)) continue;
    const isRounded = (jump || bendJump) && spread > sharp;
    if (jump || !isRounded) lines.push({ alpha, beta, at });
    if (isRounded) lines.push({ alpha, beta, at: at - spreads * spread }, { alpha, beta, at: at + spreads * spread });
  }
}

/** Where two fields with nearly parallel residuals reach their kinks together, the average of their product has a break. */
function addMeetingLines(lines: Line[], plane: Plane, shapes: readonly Shape[], spreads: readonly number[]): void {
  const { alpha, beta, residuals } = plane;
  for (let a = 0; a < shapes.length; a++) {
    for (let b = 0; b < a; b++) {
      const rho = residuals[a * shapes.length + b] / (spreads[a] * spreads[b]);
      if (!(Math.abs(rho) > MEETING.correlation && Math.min(spreads[a], spreads[b]) > MEETING.spread)) continue;
      const gap = (x: number, y: number): number => x / spreads[a] - (Math.sign(rho) * y) / spreads[b];
      for (const x of shapes[a].kinks) {
        for (const y of shapes[b].kinks)
          lines.push({ alpha: gap(alpha[a], alpha[b]), beta: gap(beta[a], beta[b]), at: gap(x.at, y.at) });
      }
    }
  }
}

/** The heights v at which two sharp lines cross. */
function crossingsOf(
  { alpha, beta }: Plane,
  shapes: readonly Shape[],
  spreads: readonly number[],
  deviation: number,
): number[] {
  const sharp = [...spreads.keys()].filter((a) => !(spreads[a] > CROSSING.ofExtent * Math.hypot(alpha[a], beta[a])));
  const heights: number[] = [];
  for (const a of sharp) {
    for (const b of sharp) {
      const counts = !spreads[a] || !spreads[b] || Math.max(spreads[a], spreads[b]) < CROSSING.ofDeviation * deviation;
      if (b >= a || !counts) continue;
      for (const x of shapes[a].breaks) {
        for (const y of shapes[b].breaks)
          heights.push((alpha[a] * y.at - alpha[b] * x.at) / (alpha[a] * beta[b] - alpha[b] * beta[a]));
      }
    }
  }
  return heights;
}

/** The frequency that a rule along one axis must resolve. It falls with the fields' extents along that axis. */
const frequencyAlong = (extents: number[], { frequency, deviation }: Fineness): number =>
  (frequency * maxAbs(extents)) / deviation;

/** A lattice in (s, t), stretched along the radius: (u, v) = (1 + κ (s² + t²)) (s, t). With `isMirrored`, half of it. */
function addLattice({ alpha, beta, flat }: Plane, fineness: Fineness, isMirrored: boolean): void {
  const { span } = fineness;
  const frequencies = [alpha, beta].map((extents) => frequencyAlong(extents, fineness));
  const [along, across] = frequencies.map(latticeStep);
  const kappa = stretchAt(Math.min(...frequencies), fineness.stretch);
  const area = flat ? along : along * across;
  const last = flat ? 0 : Math.floor(span / across);
  for (let row = isMirrored ? 0 : -last; row <= last; row++) {
    const t = row * across;
    for (let j = 0; ; j++) {
      const s = j * along;
      const growth = kappa * (s * s + t * t);
      const square = (s * s + t * t) * (1 + growth) * (1 + growth);
      if (!(square < span * span)) break;
      const jacobian = (1 + growth) * (1 + 3 * growth);
      const weight = area * jacobian * smoothStep((span * span - square) / RIM);
      const copies = isMirrored && (row || j) ? 2 : 1;
      nodes.add(s * (1 + growth), t * (1 + growth), copies * weight);
      if (j && (row || !isMirrored)) nodes.add(-s * (1 + growth), t * (1 + growth), copies * weight);
    }
  }
}

function addBetweenBreaks(plane: Plane, shapes: readonly Shape[], fineness: Fineness, isMirrored: boolean): void {
  const { alpha, beta, residuals, flat } = plane;
  const { span, deviation } = fineness;
  const spreads = shapes.map((_, a) =>
    plane.isGate(a) ? 0 : Math.sqrt(Math.max(0, residuals[a * shapes.length + a])),
  );
  const lines: Line[] = [];
  for (let a = 0; a < shapes.length; a++) addBreakLines(lines, shapes[a], alpha[a], beta[a], spreads[a]);
  addMeetingLines(lines, plane, shapes, spreads);
  const frequency = frequencyAlong(alpha, fineness) * (flat ? FINER_IF_FLAT : 1);
  const addRow = (v: number, weight: number): void => {
    const cuts = lines.map((line) => (line.at - line.beta * v) / line.alpha);
    const edges = edgesOf(cuts, Math.sqrt(span * span - v * v));
    addPanels(nodes, edges, { v, weight }, frequency, fineness);
    if (nodes.count * NODE_BYTES > ROOM) throw tooManyBreaks(shapes);
  };
  if (flat) {
    addRow(0, 1);
    return;
  }
  // The integral over u has breaks where two sharp lines cross, and where a line runs along u.
  const crossings = crossingsOf(plane, shapes, spreads, deviation);
  const level = lines
    .filter((line) => Math.abs(line.alpha) < LEVEL * Math.abs(line.beta))
    .map((line) => line.at / line.beta);
  const centre = shapes.some(({ kinks }) => kinks.length) ? [-CENTRE, CENTRE] : [];
  const edges = edgesOf([...crossings, ...level, ...centre], span);
  const half = [0, ...edges.filter((edge) => edge > 0)];
  addPanels(rows.clear(), isMirrored ? half : edges, AXIS, frequencyAlong(beta, fineness), fineness);
  for (let row = 0; row < rows.count; row++) addRow(rows.u[row], (isMirrored ? 2 : 1) * rows.weights[row]);
}

/**
 * The nodes of the plane, with their areas as weights: a lattice for analytic activations, and otherwise panels that end at
 * each break. If the integrand `isMirrored` in the origin, one half of the plane stands for both. The next call overwrites them.
 */
export function nodesOf(plane: Plane, shapes: readonly Shape[], fineness: Fineness, isMirrored: boolean): Nodes {
  nodes.clear();
  if (fineness.isBroken) addBetweenBreaks(plane, shapes, fineness, isMirrored);
  else addLattice(plane, fineness, isMirrored);
  return nodes;
}
