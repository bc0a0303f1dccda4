// The states with R ≠ S, from where they leave the unspecialized one.

import { clamp, highest, lastOf, linspace, lowest, maxAbs, sum, tabulate } from "../../../lib/arrays.js";
import { interpolateRows } from "../../../lib/interpolation.js";
import { optionsFor, type Stationary, type Stretch, stretchesOf } from "../../equilibrium/path.js";
import { Curve, type Job, type Reading, type Sample, STEP } from "./curve.js";
import { coordinateOf, firstGuess } from "./equations.js";
import { TOLERANCE, UNKNOWNS } from "./node.js";
import { isRotating } from "./rotation.js";
import { entropyOf, type Track } from "./saddle.js";
import { conditionalFields, type Setting } from "./setting.js";
import { lost } from "./unspecialized.js";

/** A curve in the coordinate x ≥ 0, which is −ln(1 − |R − S|) while α stays near its value at x = 0. */
export interface Path extends Track {
  /** The x of each node. */
  nodes: number[];
}

/** Nodes go down to this |R − S|. The rest of the way is extrapolated, since the equations for it become 0 = 0. */
const LEAST_DELTA = 0.006;
/** The path with R < S starts from the mirror image of one of these nodes, where the equations are no longer nearly singular. */
const MIRRORED = [2, 7] as const;
/** Past this R − S no new transition is expected, and the curve is straight enough for longer steps. */
const [SETTLED, LONG_STEP] = [0.85, 1.1];
/** The path covers the range that shows the transitions: multiples of its least α, and of an α_d that is not far off. */
const PAST = { least: 3.2, junction: 1.35, most: 6.5 };
/** A 1/α at R = S below this share of the first node's is 0: the unspecialized state never turns unstable. */
const NEVER = 0.1;
/** Below this variance of a field given ω, the lattice does not resolve a kink. */
const SHARP = 0.01;
/** The equal-area rule serves where α_d is within this factor of α_s. Its sums have this many steps. */
const AREA = { reach: 10, steps: 24 };

const flatten = ({ alpha, along, across, logZ, trainingError, replicon, rotation }: Sample): number[] => [
  ...[1 / alpha, logZ, trainingError, replicon, rotation],
  ...[along, across].flatMap(({ R, excess, V }) => [R, excess, V]),
];

function unflatten([lambda, logZ, trainingError, replicon, rotation, ...modes]: number[]): Sample {
  const [along, across] = [0, 3].map((i) => ({ R: modes[i], excess: Math.max(0, modes[i + 1]), V: modes[i + 2] }));
  return { alpha: 1 / lambda, logZ, trainingError, replicon, rotation, along, across };
}

function pathOf({ shape }: Setting, curve: Curve): Path {
  const origin = coordinateOf(0, curve.at(curve.nodes[0].c).alpha);
  const [xOf, cOf] = [(c: number) => Math.log1p(Math.exp(c - origin)), (x: number) => origin + Math.log(Math.expm1(x))];
  const nodes = curve.nodes.map(({ c }) => xOf(c));
  function at(x: number, reading?: Reading): Sample {
    if (x >= nodes[2]) return curve.at(cOf(x), reading);
    // Near R = S everything is a power series in x, which a polynomial in c would follow badly.
    const rows = curve.nodes.slice(0, 4).map(({ c }) => flatten(curve.at(c, reading)));
    const count = (x < nodes[0] ? 3 : 4) - (reading === "rough" && x >= nodes[0] ? 1 : 0);
    const row = interpolateRows(nodes.slice(0, 4), rows, x, count);
    return unflatten(x === 0 && row[0] < NEVER * rows[0][0] ? row.with(0, 0) : row);
  }
  const isSharp = ({ across }: Sample): boolean =>
    shape.cuts.length > 0 && Object.values(conditionalFields(across)).some(({ variance }) => variance < SHARP);
  return {
    nodes,
    at,
    isSharp,
    around: (x) => [
      x,
      ...curve
        .around(cOf(Math.max(x, nodes[0])))
        .slice(1)
        .map(xOf),
    ],
  };
}

const stepInward = ({ across }: Sample): number => (Math.abs(across.R) > LEAST_DELTA ? STEP : 0);
const stepAt = ({ across }: Sample): number => (Math.abs(across.R) > SETTLED ? LONG_STEP : STEP);

/** The path with R > S as far as α = `upTo` at least, and a function for the one with R < S, which may end `early`. */
export function pathsOf(job: Job, upTo: number) {
  const curve = new Curve(job, "specialized");
  const guess = firstGuess(job.setting, "specialized");
  if (!curve.add(coordinateOf(0, Math.exp(guess[0])), guess)) lost("specialized", Math.exp(guess[0]));
  const alphas = (): number[] => curve.nodes.map(({ c }) => curve.at(c).alpha);
  if (!curve.extend(-1, stepInward)) lost("specialized", alphas()[0]);
  const end = (): number => {
    const least = lowest(alphas());
    return Math.max(upTo, clamp(PAST.junction * alphas()[0], PAST.least * least, PAST.most * least));
  };
  const isReached = curve.extend(1, (last) => (last.across.R < SETTLED || last.alpha < end() ? stepAt(last) : 0));
  if (!isReached) lost("specialized", lastOf(alphas()));

  function negative(): { path?: Path; early?: number } {
    const mirror = new Curve(job, "anti-specialized");
    if (alphas()[0] > end()) return {};
    const isStarted = curve.nodes.slice(...MIRRORED).some(({ c, coarse }) => mirror.add(c, coarse.slice(0, UNKNOWNS)));
    if (!isStarted || !mirror.extend(-1, stepInward)) return { early: alphas()[0] };
    const isWhole = mirror.extend(1, (last) => (last.alpha < end() ? stepAt(last) : 0));
    const early = isWhole ? undefined : mirror.at(lastOf(mirror.nodes).c).alpha;
    return mirror.nodes.length < 4 ? { early } : { path: pathOf(job.setting, mirror), early };
  }
  return { positive: pathOf(job.setting, curve), negative };
}

/** A turn of α by less than this share of itself could come from the rules, which change from node to node. */
export function resolutionOf(path: Path): number {
  const shifts = path.nodes.slice(0, 5).map((x) => Math.log(path.at(x, "coarse").alpha / path.at(x).alpha));
  return TOLERANCE + highest(shifts) - lowest(shifts) + maxAbs(shifts) / 2;
}

/**
 * ∫ (α/α' − 1) ds along a curve from the junction. As f = −2α'⟨ln Z⟩ − s is stationary there, this is f at its end, but
 * for a term that all curves share. It needs only the overlaps, which keep more digits than a difference of two ⟨ln Z⟩.
 */
function areaAlong(K: number, alpha: number, at: (share: number) => Sample): number {
  const samples = linspace(0, 1, AREA.steps + 1).map((share) => at(share));
  const [heights, entropies] = [
    samples.map((each) => alpha / each.alpha - 1),
    samples.map((each) => entropyOf(K, each)),
  ];
  const trapezoids = (stride: number): number =>
    sum(
      tabulate(AREA.steps / stride, (j) => {
        const [a, b] = [j * stride, (j + 1) * stride];
        return ((heights[a] + heights[b]) * (entropies[b] - entropies[a])) / 2;
      }),
    );
  return (4 * trapezoids(1) - trapezoids(2)) / 3;
}

/** The path cut at its folds, and where the students start or cease to rotate among the teachers. */
export function stretchesAlong<State extends object>(
  setting: Setting,
  path: Path,
  reading: Reading,
  state: (x: number) => State,
  unspecialized: (alpha: number) => Sample,
): Stretch<State>[] {
  const { K } = setting;
  const solve = (x: number) => ({ x, lambda: 1 / path.at(x, reading).alpha });
  const stationary: Stationary<ReturnType<typeof solve>, State> = {
    solve,
    state: ({ x }) => state(x),
    asymmetricModes({ x }) {
      if (K < 3) return 0;
      const rotates = x < path.nodes[0] ? undefined : isRotating(setting, path, x);
      return rotates === undefined ? undefined : rotates ? ((K - 1) * (K - 2)) / 2 : 0;
    },
  };
  const xs = [0, ...path.nodes].flatMap((x, i) =>
    i < path.nodes.length ? linspace(x, path.nodes[i], 4).slice(0, 3) : x,
  );
  const [points, options] = [xs.map(solve), optionsFor({ rounding: resolutionOf(path) })];
  const stretches = stretchesOf(stationary, points, options);
  const [barrier, well] = stretches;
  if (barrier.kind !== "barrier" || !well || barrier.to > AREA.reach * barrier.from) return stretches;
  const [, places] = stretchesOf({ ...stationary, state: ({ x }) => ({ x }) }, points, options);
  const area = (alpha: number): number => {
    const end = places.at(alpha).x;
    const onPath = areaAlong(K, alpha, (share) => path.at(share * end, reading));
    return onPath - areaAlong(K, alpha, (share) => unspecialized(barrier.to * (alpha / barrier.to) ** share));
  };
  return stretches.with(1, { ...well, area });
}
