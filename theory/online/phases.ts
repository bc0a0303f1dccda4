// A plateau is a rest by a fixed point, and only constant settings have those. So a run is cut into phases, in which the
// settings either hold still or do not.
import { lastOf } from "../../lib/arrays.js";
import { interior } from "../../lib/formula/turning-points.js";
import { RULE_KEYS } from "../experiment/rule-keys.js";
import type { Model } from "../model/model.js";
import { piecesOf } from "../model/schedule.js";
import { modelAt, type Stage } from "../model/stages.js";
import { type CurvePlateau, findPlateaus, LEAST_GROWTH, outlasts } from "./curve-plateaus.js";
import type { Samples } from "./samples.js";

/** A plateau that a change of the settings ended is `interrupted`, and its `exit` is the time of that change. */
export type RunPlateau = CurvePlateau & { interrupted?: true };

export interface Phase {
  from: number;
  to: number;
  /** The model with its constant rates. It is missing while a rate changes. */
  model?: Model;
}

function areAlike(one: Model | undefined, other: Model | undefined): boolean {
  if (!one || !other) return one === other;
  const keys = ["eta", "a", "teacherBias", ...RULE_KEYS] as const;
  return one.teacher === other.teacher && keys.every((key) => String(one[key]) === String(other[key]));
}

function phasesOfStage({ from, to, model }: Stage): Phase[] {
  if (!model.schedules) return [{ from, to, model }];
  return piecesOf(Object.values(model.schedules), from, to).map((piece) => {
    // The schedules are monotone in a piece.
    const [first, last] = interior(piece.from, piece.to).map((time) => modelAt(model, time));
    return { ...piece, model: areAlike(first, last) ? first : undefined };
  });
}

/** The phases of a run, in order. A stage that changes nothing begins none. */
export function phasesOf(stages: readonly Stage[]): Phase[] {
  const phases: Phase[] = [];
  for (const stage of stages.filter(({ from, to }) => to > from)) {
    for (const phase of phasesOfStage(stage)) {
      const hasNewHead = phase.from === stage.from && stage.head !== undefined;
      if (phases.length && !hasNewHead && areAlike(lastOf(phases).model, phase.model)) lastOf(phases).to = phase.to;
      else phases.push(phase);
    }
  }
  return phases;
}

/** The plateaus of the `curve` in one phase of a run that goes on until `end`. */
export function plateausIn({ from, to, model }: Phase, curve: Samples, end: number): RunPlateau[] {
  // Without a learning rate nothing is held up.
  if (!model?.eta) return [];
  // A stay is judged against the time that the curve took to get there.
  const shift = <Point extends { time: number }>(point: Point): Point => ({ ...point, time: point.time - from });
  const shifted = from ? Object.assign(curve.map(shift), { atSteps: curve.atSteps?.map(shift) }) : curve;
  return findPlateaus(model, shifted).flatMap((plateau): RunPlateau | [] => {
    const entry = from + plateau.entry;
    if (plateau.exit !== null) return { ...plateau, entry, exit: from + plateau.exit };
    if (to === end) return { ...plateau, entry };
    // This stay is over too, and so must have been long.
    const length = to - entry;
    const isLong =
      length * Math.abs(plateau.escapeRate) >= LEAST_GROWTH || outlasts(model, plateau, plateau.entry, length);
    return isLong ? { ...plateau, entry, exit: to, length, interrupted: true } : [];
  });
}
