import type { Branch } from "../equilibrium/branches.js";
import type { Transition } from "../equilibrium/transitions.js";

/** `unresolved` is within the numerical error of the boundary. */
export type ReplicaSymmetry = "stable" | "broken" | "unresolved";

export interface Replicon {
  /** The largest eigenvalue of κ⟨X ⊗ X⟩. Above 1, a small breaking of replica symmetry grows. */
  replicon: number;
  replicaSymmetry: ReplicaSymmetry;
}

export function repliconOf(replicon: number, error: number): Replicon {
  const replicaSymmetry = Math.abs(replicon - 1) <= error ? "unresolved" : replicon < 1 ? "stable" : "broken";
  return { replicon, replicaSymmetry };
}

/** A transition, with the worse verdict of the global states on its two sides. */
export type Marked<Each = Transition> = Each & Pick<Replicon, "replicaSymmetry">;

/** At the Bayes point the replicon touches 1 at a continuous transition, so the states are read this share of α beside it. */
const BESIDE = 0.01;

export function markTransitions<Each extends Transition>({
  transitions,
  branches,
}: {
  transitions: Each[];
  branches: Pick<Branch<Replicon>, "stability" | "from" | "to" | "at">[];
}): Marked<Each>[] {
  return transitions.map((transition) => {
    const verdicts = [1 - BESIDE, 1 + BESIDE].map((factor) => {
      const alpha = factor * transition.alphaC;
      const global = branches.find(({ stability, from, to }) => stability === "global" && from <= alpha && alpha <= to);
      return global?.at(alpha).replicaSymmetry;
    });
    const replicaSymmetry =
      (["broken", "unresolved"] as const).find((verdict) => verdicts.includes(verdict)) ?? "stable";
    return { ...transition, replicaSymmetry };
  });
}

/** The note on states that fail the test, if there are any. */
export function brokenNotes(states: readonly Pick<Replicon, "replicaSymmetry">[]): string[] {
  if (!states.some(({ replicaSymmetry }) => replicaSymmetry === "broken")) return [];
  return ['Where replica symmetry is "broken", the numbers solve the replica-symmetric equations but are not exact.'];
}
