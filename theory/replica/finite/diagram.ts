// The branches and the transitions at one K and β.

import { highest } from "../../../lib/arrays.js";
import { formatNumber } from "../../../lib/format.js";
import { type Diagram, diagramOf, phasesOf, type Solutions } from "../../equilibrium/branches.js";
import type { Transition } from "../../equilibrium/transitions.js";
import type { Job, Reading, Sample } from "./curve.js";
import { isIsotropic } from "./equations.js";
import type { Level } from "./node.js";
import { type Path, pathsOf, resolutionOf, stretchesAlong } from "./path.js";
import { alphaErrorAt, type FiniteSaddle, type FiniteValues, type Place, saddleAt, valuesOf } from "./saddle.js";
import type { Setting } from "./setting.js";
import { plateauOf, unspecializedOf } from "./unspecialized.js";

export interface FiniteTransition extends Transition {
  /** The numerical errors. That of `window` is the one of α_d − α_s, in which most of theirs cancels. */
  errors: Pick<Transition, "alphaS" | "alphaC" | "alphaD"> & { window: number };
}

export interface FiniteDiagram extends Diagram<FiniteSaddle> {
  transitions: FiniteTransition[];
}

export interface DiagramOptions {
  /** The largest α at which states will be asked for, if it may lie far beyond the transitions. */
  upTo?: number;
  /** Leaves out the states with R < S, which the transitions do not need. */
  skipsNegative?: boolean;
  onProgress?(fraction: number): void;
  /** Other rules than the usual ones, to test their errors. */
  resolutions?: Record<Level, number>;
}

const RESOLUTIONS = { coarse: 4.5, fine: 5.5 };
/** The usual number of nodes on a path, which only the progress bar reads. */
const NODES = 16;

const windowOf = ({ alphaS, alphaD }: Transition): number => (alphaD ?? alphaS) - alphaS;

/** A transition with its errors, from the same one in the `others`, which come from the coarser readings. */
function withErrors(
  { K, shape }: Setting,
  path: Path,
  transition: Transition,
  others: (Transition | undefined)[],
): FiniteTransition {
  const { alphaS, alphaC, alphaD } = transition;
  const spread = (read: (each: Transition) => number): number =>
    highest(others.map((other) => (other ? Math.abs(read(other) - read(transition)) : 0)));
  const last = path.nodes.findLastIndex((x, i) => i === 0 || path.at(x).alpha <= alphaC);
  const share = highest(path.nodes.slice(0, last + 1).map((x) => alphaErrorAt(path, x)));
  const [window, least] = [windowOf(transition), resolutionOf(path) * alphaS];
  const errors = {
    alphaS: Math.max(
      share * alphaS,
      spread((each) => each.alphaS),
    ),
    alphaC: Math.max(
      share * alphaC,
      spread((each) => each.alphaC),
    ),
    alphaD:
      alphaD &&
      Math.max(
        share * alphaD,
        spread((each) => each.alphaD ?? alphaD),
      ),
    window: Math.max(least, spread(windowOf)),
  };
  // Where R − S can change its sign at no cost, α is even in it. Otherwise its slope decides, and must be seen.
  const isEven = K < 3 || shape.parity === "even";
  const isRising = path.at(path.nodes[0]).alpha - path.at(0).alpha > least;
  const isClear = transition.order === "first" ? alphaD === null || window > errors.window : isEven || isRising;
  const isAgreed = others.every((other) => other?.order === transition.order);
  return { ...transition, order: isClear && isAgreed ? transition.order : "unresolved", errors };
}

export function finiteDiagram(setting: Setting, options: DiagramOptions = {}): FiniteDiagram {
  const { upTo = 0, skipsNegative, onProgress, resolutions = RESOLUTIONS } = options;
  const { K, shape } = setting;
  // Renaming two units, or reversing those of an even activation, turns R < S into R > S.
  const hasNegative = !skipsNegative && K > 2 && !isIsotropic(setting) && shape.hasLinearPart;
  let count = 0;
  const onNode = (): void => onProgress?.(Math.tanh(++count / (NODES * (hasNegative ? 1.5 : 0.75))));
  const job: Job = { setting, resolutions, onNode };
  const paths = shape.isLinear || (K === 1 && shape.hasLinearPart) ? undefined : pathsOf(job, upTo);
  const placeAt = unspecializedOf(job, plateauOf(job), paths?.positive.at(0).alpha ?? Number.POSITIVE_INFINITY);

  function solutions<State extends FiniteValues>(reading: Reading, read: (place: Place) => State): Solutions<State> {
    const unspecialized = (alpha: number): Sample => {
      const { track, x } = placeAt(alpha);
      return track.at(x, reading);
    };
    const along = (track: Path) =>
      stretchesAlong(setting, track, reading, (x) => read({ track, x, holdsAlpha: false }), unspecialized);
    function negative() {
      const { path, early } = paths?.negative() ?? {};
      const note =
        early && `The branch with R < S is listed only as far as α = ${formatNumber(early, 3)}, where it is lost.`;
      return { stretches: path ? along(path) : [], notes: note ? [note] : [] };
    }
    return {
      unspecialized: (alpha, stable) => ({ ...read(placeAt(alpha)), unstableModes: stable ? 0 : 1 }),
      positive: paths ? along(paths.positive) : [],
      ...(hasNegative && { negative }),
    };
  }

  const diagram = diagramOf(solutions("fine", (place) => saddleAt(setting, place)));
  const others = (["coarse", "rough"] as const).map(
    (reading) => phasesOf(solutions(reading, ({ track, x }) => valuesOf(setting, track.at(x, reading)))).transitions,
  );
  const transitions = diagram.transitions.flatMap((transition, i) =>
    paths
      ? withErrors(
          setting,
          paths.positive,
          transition,
          others.map((list) => list[i]),
        )
      : [],
  );
  return { ...diagram, transitions };
}
