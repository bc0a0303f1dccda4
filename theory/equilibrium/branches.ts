import { type Path, type Segment, segmentsOf } from "./path.js";
import { type Transition, transitionsOf } from "./transitions.js";

export type BranchName = "unspecialized" | "specialized" | "anti-specialized" | "barrier";
export type Stability = "global" | "metastable" | "unstable";

export interface Thermodynamics {
  epsilon: number;
  freeEnergy: number;
}

export interface Label {
  alpha: number;
  branch: BranchName;
  stability: Stability;
}

/** The stationary states of a free energy. A linear activation has only the unspecialized one. */
export interface Solutions<State> {
  unspecialized(alpha: number): State;
  /** The paths with R > S and with R < S. */
  positive?: Path<State>;
  negative?: Path<State>;
  /** A last specialized phase that the path does not reach. */
  final?: Segment<State>;
  /** States that may exist and are not on the paths. */
  notes?: string[];
}

/** A range of α on which a branch has one stability. */
export interface Branch<State> extends Omit<Label, "alpha">, Omit<Segment<State>, "stable" | "area"> {}

export interface Diagram<State> {
  /** In order of α. The first leaves the unspecialized state; any others lie between specialized states. */
  transitions: Transition[];
  branches: Branch<State>[];
  /** Where the unspecialized state loses its stability and the paths meet it. */
  junction: number;
  notes: string[];
}

/** Finds the folds and transitions, and gives each branch its stability. */
export function diagramOf<State extends Thermodynamics>(solutions: Solutions<State>, noise: number): Diagram<State> {
  const { unspecialized, positive, negative, final, notes = [] } = solutions;
  const tau = positive?.knots[0].tau ?? 0;
  const junction = tau > 0 ? 1 / tau : Number.POSITIVE_INFINITY;
  const plateau: Segment<State> = { stable: true, from: 0, to: junction, start: 0, at: unspecialized };
  const [above, below] = [positive, negative].map((path) => (path ? segmentsOf(path, noise) : []));
  const phases = [plateau, ...above.filter(({ stable }) => stable), ...(final ? [final] : [])];
  const { transitions, winners } = transitionsOf(phases);

  const branches: Branch<State>[] = [];
  const add = (branch: BranchName, stability: Stability, { from, to, start, at }: Segment<State>): void => {
    if (from < to || stability === "global") branches.push({ branch, stability, from, to, start, at });
  };
  for (const phase of phases) {
    const name = phase === plateau ? "unspecialized" : "specialized";
    const rank = winners.indexOf(phase);
    if (rank < 0) add(name, "metastable", phase);
    else {
      const [from, to] = [transitions[rank - 1]?.alphaC ?? 0, transitions[rank]?.alphaC ?? phase.to];
      add(name, "global", { ...phase, from, to });
      add(name, "metastable", { ...phase, to: from });
      add(name, "metastable", { ...phase, from: to });
    }
    if (phase === plateau) add(name, "unstable", { ...plateau, from: junction, to: Number.POSITIVE_INFINITY });
  }
  for (const segment of below) if (segment.stable) add("anti-specialized", "metastable", segment);
  for (const segment of [...above, ...below]) if (!segment.stable) add("barrier", "unstable", segment);
  return { transitions, branches, junction, notes };
}

/** Every state at one α. Where two stretches of a branch meet, the more stable one is listed. */
export function statesAt<State>({ transitions, branches, junction }: Diagram<State>, alpha: number): (Label & State)[] {
  const continuous = transitions.some(({ order, alphaC }) => order === "continuous" && alphaC === alpha);
  const states: (Label & State)[] = [];
  let previous: Branch<State> | undefined;
  for (const each of branches) {
    const { branch, stability, from, to, at } = each;
    if (alpha < from || alpha > to || at === previous?.at) continue;
    // At its ends a barrier has merged with a minimum. So has a branch that is born without a jump.
    if (branch === "barrier" && (alpha === from || alpha === to)) continue;
    if (branch !== "unspecialized" && alpha === from && (continuous || (alpha === junction && each.start === 0)))
      continue;
    states.push({ alpha, branch, stability, ...at(alpha) });
    previous = each;
  }
  return states;
}
