import { matrix, tabulate } from "../../lib/arrays.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";
import { foldModel, foldState } from "./folding.js";
import { generalChart } from "./general-chart.js";
import { symmetricChart } from "./symmetric-chart.js";

/** A state whose students are alike: each has the norm Q, the weight v, the same bias, and the overlap C with every other. */
export interface Alike {
  Q: number;
  C: number;
  v: number;
  bias?: number;
}

/** For a teacher whose units differ, each student has the overlap R[n] with teacher n. */
export interface GradedOverlaps extends Alike {
  R: number[];
}

/** The flow among states whose students are alike. */
export interface AlikeSpace<State extends Alike> {
  system: OdeSystem;
  /** The flow with dE/dt over E = Q − C, which lacks the zeros with E = 0 that symmetry always provides. */
  deflated: OdeSystem;
  /** Whether the norm and E are positive, as far as they are variables. */
  isAllowed(y: Float64Array): boolean;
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

export function expandGraded({ K }: Model, { R, Q, C, v, bias }: GradedOverlaps): Overlaps {
  return {
    Q: matrix(K, K, (i, k) => (i === k ? Q : C)),
    R: tabulate(K, () => [...R]),
    v: tabulate(K, () => v),
    ...(bias !== undefined && { bias: tabulate(K, () => bias) }),
  };
}

/** The variables are R, and those of Q, E, v and the bias that can change. Their flow is that of the first folded student. */
export const gradedSpace: SpaceOf<Model, GradedOverlaps> = (model, anchor, apart) => {
  const { M } = model;
  const folded = foldModel(model);
  const fold = (state: GradedOverlaps): Overlaps => foldState(model, folded, expandGraded(folded, state));
  const chart = generalChart(folded, fold(anchor));
  const names = (["Q", "E", "v", "bias"] as const).filter(
    (name) => ({ Q: !holdsNorms(model), E: apart, v: moves(model, "v"), bias: moves(model, "bias") })[name],
  );
  const pack = (R: number[], values: Record<(typeof names)[number], number>): Float64Array =>
    Float64Array.from([...R, ...names.map((name) => values[name])]);
  const decode = (y: Float64Array): GradedOverlaps => {
    const {
      Q = anchor.Q,
      E = 0,
      v = anchor.v,
      bias = anchor.bias,
    } = Object.fromEntries(names.map((name, j) => [name, y[M + j]]));
    return { R: Array.from(y.subarray(0, M)), Q, C: Q - E, v, ...withBias(bias) };
  };
  /** The entries of the general ODEs' vector that belong to our variables. `sign` is that of Q_01 in E. */
  const pick = (values: Float64Array, sign: number): Float64Array => {
    const { Q, R, v, bias = [0] } = chart.decode(values);
    return pack(R[0], { Q: Q[0][0], E: Q[0][0] + sign * Q[0][1], v: v[0], bias: bias[0] });
  };
  const [first, second] = tabulate(2, () => new Float64Array(chart.system.size));
  const system: OdeSystem = {
    size: M + names.length,
    flow(y, out) {
      chart.system.flow(chart.encode(fold(decode(y))), first);
      out.set(pick(first, -1));
    },
    measure(y, scale, rounding) {
      chart.system.measure(chart.encode(fold(decode(y))), first, second);
      scale.set(pick(first, 0));
      rounding.set(pick(second, 1));
    },
  };
  const atE = M + names.indexOf("E");
  const deflatedFlow: OdeSystem["flow"] = (y, out) => {
    system.flow(y, out);
    if (apart) out[atE] /= y[atE];
  };
  return {
    system,
    deflated: { ...system, flow: deflatedFlow },
    isAllowed: (y) => decode(y).Q > 0 && (!apart || y[atE] > 0),
    encode: ({ R, Q, C, v, bias = 0 }) => pack(R, { Q, E: Q - C, v, bias }),
    decode,
  };
};
