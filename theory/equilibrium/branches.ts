import type { Stretch } from "./path.js";
import { checkAbove, type Transition, transitionsOf } from "./transitions.js";

export type BranchName = "unspecialized" | "specialized" | "partly-specialized" | "anti-specialized" | "barrier";
export type Stability = "global" | "metastable" | "unstable";

export interface Thermodynamics {
  epsilon: number;
  freeEnergy: number;
}

export interface Label {
  alpha: number;
  branch: BranchName;
  /** Against every change of the overlaps, site-symmetric or not. */
  stability: Stability;
  /** The number of directions in which the free energy falls. At K = ∞ it can be infinite. */
  unstableModes: number;
}

/** The stationary states of a free energy. A linear activation has only the unspecialized one. */
export interface Solutions<State> {
  /** The state with R = S, which is `stable` as far as the junction with the paths. */
  unspecialized(alpha: number, stable: boolean): State & Pick<Label, "unstableModes">;
  /** The path with R > S, from the junction outward. */
  positive: Stretch<State>[];
  /** The path with R < S, which the transitions do not need, and notes on states that may exist and are not listed. */
  negative?(): { stretches: Stretch<State>[]; notes: string[] };
  /** Set where the states with R < S are those with R > S, rotated, and so have the same free energy. */
  mirrored?: boolean;
}

/** A range of α on which a branch has one stability. */
export type Branch<State> = Pick<Label, "branch" | "stability"> & Omit<Stretch<State>, "kind" | "area">;

export interface Diagram<State> {
  /** In order of α. The first leaves the unspecialized state; any others lie between specialized states. */
  transitions: Transition[];
  branches: Branch<State>[];
  /** Where the unspecialized state loses its stability and the paths meet it. */
  junction: number;
  notes: string[];
}

/** The minima in order of R − S, those of them that are ever global, and the transitions between these. */
export function phasesOf<State extends Thermodynamics>({ unspecialized, positive }: Solutions<State>) {
  const [first] = positive;
  const junction = first?.start === 0 ? first[first.kind === "barrier" ? "to" : "from"] : Number.POSITIVE_INFINITY;
  const at: Stretch<State>["at"] = (alpha) => unspecialized(alpha, true);
  const plateau: Stretch<State> = { kind: "minimum", from: 0, to: junction, start: 0, at };
  const phases = [plateau, ...positive.filter(({ kind }) => kind === "minimum")];
  const { transitions, winners } = transitionsOf(phases);
  for (const saddle of positive.filter(({ kind }) => kind === "saddle")) checkAbove(saddle, transitions, winners);
  return { phases, transitions, winners };
}

/** Finds the transitions, and gives each branch its stability. */
export function diagramOf<State extends Thermodynamics>(solutions: Solutions<State>): Diagram<State> {
  const { unspecialized, positive, mirrored } = solutions;
  const { phases, transitions, winners } = phasesOf(solutions);
  const { stretches: negative = [], notes = [] } = solutions.negative?.() ?? {};
  const [plateau] = phases;

  const branches: Branch<State>[] = [];
  const add = (branch: BranchName, stability: Stability, { from, to, start, at }: Stretch<State>): void => {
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
    if (phase === plateau) {
      const at: Stretch<State>["at"] = (alpha) => unspecialized(alpha, false);
      add(name, "unstable", { ...plateau, from: plateau.to, to: Number.POSITIVE_INFINITY, at });
    }
  }
  const addAll = (
    path: Stretch<State>[],
    kind: Stretch<State>["kind"],
    name: BranchName,
    stability: Stability,
  ): void => {
    for (const stretch of path) if (stretch.kind === kind) add(name, stability, stretch);
  };
  addAll(positive, "saddle", "specialized", "unstable");
  addAll(negative, "minimum", "anti-specialized", mirrored ? "global" : "metastable");
  addAll(negative, "saddle", "anti-specialized", "unstable");
  addAll([...positive, ...negative], "barrier", "barrier", "unstable");
  return { transitions, branches, junction: plateau.to, notes };
}

/** Every state at one α. Where two stretches of a branch meet, the more stable one is listed. */
export function statesAt<State>({ transitions, branches, junction }: Diagram<State>, alpha: number): (Label & State)[] {
  const continuous = transitions.some(({ order, alphaC }) => order === "continuous" && alphaC === alpha);
  const states: (Label & State)[] = [];
  const listed: Branch<State>[] = [];
  for (const each of branches) {
    const { branch, stability, from, to, at } = each;
    if (alpha < from || alpha > to) continue;
    if (alpha === from || alpha === to) {
      // At its ends a barrier has merged with a minimum. So has a branch that is born without a jump.
      const born = alpha === from && (continuous || (alpha === junction && each.start === 0));
      if (branch === "barrier" || (born && branch !== "unspecialized")) continue;
      const meets = (other: Branch<State>): boolean =>
        other.at === at ||
        (other.branch === branch && stability === "unstable" && [other.from, other.to].includes(alpha));
      if (listed.some(meets)) continue;
    }
    states.push({ alpha, branch, stability, ...at(alpha) });
    listed.push(each);
  }
  return states;
}
