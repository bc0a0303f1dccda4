import { dot, matrix, tabulate } from "../../lib/arrays.js";
import { eachAlone, joinParts, mixParts } from "../../lib/coupled/parts.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { type Overlaps, overlapsOf, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { meanEigenvalue } from "../model/parts.js";
import type { UniformModel } from "../model/start.js";
import { moves } from "../rule/rule.js";
import { foldModel, foldState } from "./folding.js";
import { generalChart } from "./general-chart.js";
import { holdsEachNorm } from "./spread.js";
import { symmetricChart } from "./symmetric-chart.js";

/** A state whose students are alike: each has the norm Q, the weight v, the same bias, and the overlap C with every other. */
export interface Alike {
  Q: number;
  C: number;
  v: number;
  bias?: number;
  /** Each part of the input, unless the state is spread evenly. */
  parts?: unknown[];
}

/** For a teacher whose units differ, each student has the overlap R[n] with teacher n. */
export interface GradedOverlaps extends Alike {
  R: number[];
  parts?: Pick<GradedOverlaps, "R" | "Q" | "C">[];
}

/** The flow among states whose students are alike. */
export interface AlikeSpace<State extends Alike> {
  system: OdeSystem;
  /** The flow with dE/dt over E = Q − C, which lacks the zeros with E = 0 that symmetry always provides. */
  deflated: OdeSystem;
  /** Whether the norm and E are positive, as far as they are variables. */
  isAllowed(y: Float64Array): boolean;
  /** Where E is among the variables of a part. */
  places: { E: number };
  encode(state: State): Float64Array;
  decode(y: Float64Array): State;
}

/** `anchor` gives what the rule holds fixed. Unless the students are `apart`, they are identical, with E = 0. */
export type SpaceOf<Kind extends Model, State extends Alike> = (
  model: Kind,
  anchor: State,
  apart: boolean,
) => AlikeSpace<State>;

/** E keeps its relative accuracy down to this share of Q. */
const LEAST_E = 1e-30;

export const uniformSpace: SpaceOf<UniformModel, SymmetricOverlaps> = (model, anchor, apart) =>
  symmetricChart(model, anchor, { Delta: 0, E: apart ? LEAST_E * anchor.Q : 0 });

export function expandGraded(model: Model, { parts, ...state }: GradedOverlaps): Overlaps {
  const { K } = model;
  const { R, Q, C, v, bias } = state;
  return {
    Q: matrix(K, K, (i, k) => (i === k ? Q : C)),
    R: tabulate(K, () => [...R]),
    v: tabulate(K, () => v),
    ...(bias !== undefined && { bias: tabulate(K, () => bias) }),
    ...(parts && { parts: parts.map((part) => overlapsOf(expandGraded(model, { ...state, ...part }))) }),
  };
}

/** The variables are R, and those of Q, E, v and the bias that can change. Their flow is that of the first folded student. */
export const gradedSpace: SpaceOf<Model, GradedOverlaps> = (model, anchor, apart) => {
  const { M } = model;
  const folded = foldModel(model);
  const fold = (state: GradedOverlaps): Overlaps => foldState(model, folded, expandGraded(folded, state));
  const general = generalChart(folded, fold(anchor)).system;
  const { encode, decode } = generalChart({ ...folded, spectrum: undefined }, fold(anchor));
  const names = (["Q", "E", "v", "bias"] as const).filter(
    (name) => ({ Q: !holdsEachNorm(model), E: apart, v: moves(model, "v"), bias: moves(model, "bias") })[name],
  );
  const overlaps = M + names.filter((name) => name === "Q" || name === "E").length;
  const parts = general.parts && { ...general.parts, size: overlaps };
  // As in the general chart, a part's variables are λ̄/p times its overlaps.
  const mean = meanEigenvalue(model);
  const fractions = model.spectrum?.fractions ?? [1];

  const pack = (R: number[], values: Record<(typeof names)[number], number>): Float64Array =>
    Float64Array.from([...R, ...names.map((name) => values[name])]);
  const unpack = (y: Float64Array): GradedOverlaps => {
    const values = Object.fromEntries(names.map((name, j) => [name, y[M + j]]));
    const { Q = mean * anchor.Q, E = 0, v = anchor.v, bias = anchor.bias } = values;
    return { R: Array.from(y.subarray(0, M)), Q, C: Q - E, v, ...withBias(bias) };
  };
  const scaled = ({ R, Q, C }: Pick<GradedOverlaps, "R" | "Q" | "C">, factor: number) => ({
    R: R.map((overlap) => factor * overlap),
    Q: factor * Q,
    C: factor * C,
  });
  const mixed = (y: Float64Array, weights: readonly number[] = [1]): GradedOverlaps =>
    unpack(mixParts(y, overlaps, weights, new Float64Array(M + names.length)));
  const toGeneral = (y: Float64Array): Float64Array =>
    joinParts(
      general.parts,
      eachAlone(parts, y).map((alone) => encode(fold(unpack(alone)))),
    );
  /** The entries of the general ODEs' vector that belong to our variables. `sign` is that of Q_01 in E. */
  const pick = (values: Float64Array, sign: number): Float64Array =>
    joinParts(
      parts,
      eachAlone(general.parts, values).map((alone) => {
        const { Q, R, v, bias = [0] } = decode(alone);
        return pack(R[0], { Q: Q[0][0], E: Q[0][0] + sign * Q[0][1], v: v[0], bias: bias[0] });
      }),
    );
  const [first, second] = tabulate(2, () => new Float64Array(general.size));
  const system: OdeSystem = {
    size: M + names.length + (fractions.length - 1) * overlaps,
    parts,
    flow(y, out) {
      general.flow(toGeneral(y), first);
      out.set(pick(first, -1));
    },
    measure(y, scale, rounding) {
      general.measure(toGeneral(y), first, second);
      scale.set(pick(first, 0));
      rounding.set(pick(second, 1));
    },
  };
  const atE = M + names.indexOf("E");
  const weights = parts?.weights[0] ?? [1];
  const fieldE = (y: Float64Array): number =>
    dot(
      weights,
      weights.map((_, j) => y[j * overlaps + atE]),
    );
  const deflatedFlow: OdeSystem["flow"] = (y, out) => {
    system.flow(y, out);
    const E = fieldE(y);
    if (apart) for (const j of weights.keys()) out[j * overlaps + atE] /= E;
  };
  return {
    system,
    deflated: { ...system, flow: deflatedFlow },
    isAllowed: (y) => mixed(y, weights).Q > 0 && (!apart || fieldE(y) > 0),
    places: { E: atE },
    encode: ({ v, bias = 0, ...state }) =>
      joinParts(
        parts,
        fractions.map((p, j) => {
          const { R, Q, C } = state.parts ? scaled(state.parts[j], mean / p) : scaled(state, mean);
          return pack(R, { Q, E: Q - C, v, bias });
        }),
      ),
    decode(y) {
      const whole = mixed(y, fractions);
      const each = parts && eachAlone(parts, y).map((alone, j) => scaled(unpack(alone), fractions[j] / mean));
      return { ...whole, ...scaled(whole, 1 / mean), ...(each && { parts: each }) };
    },
  };
};
