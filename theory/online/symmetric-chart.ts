import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { symmetricError } from "../model/error.js";
import type { SymmetricOverlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { addCentre, addRoughness, type Chart, normScale } from "./chart.js";
import { type SiteState, SymmetricFlow } from "./symmetric-flow.js";

/** The least scales of Δ = R − S and E = Q − C. A floor of 0 holds that difference at zero. */
export interface Floors {
  Delta: number;
  E: number;
}

export interface SymmetricChart extends Chart<SymmetricOverlaps> {
  /** The flow with dΔ/dt over Δ, or else dE/dt over E: it lacks the zeros that the symmetry alone provides. */
  deflated: OdeSystem;
  /** Whether the norm and Q − C are positive, as far as they are variables. */
  isAllowed(y: Float64Array): boolean;
  /** The growth rate of R − S, or 0 if that is within rounding. */
  growth(y: Float64Array): number;
}

/** Floors for following a start: each difference keeps its relative accuracy until it has shrunk by 1e-12. */
export function floorsOf({ R, S, Q, C }: SymmetricOverlaps): Floors {
  const floor = (size: number): number => size && Math.max(1e-12 * size, 1e-290);
  return { Delta: floor(Math.abs(R - S)), E: floor(Math.max(Math.abs(Q - C), R === S ? 0 : (R - S) ** 2 + 1e-290)) };
}

/** The site-symmetric ODEs. `anchor` gives the norm on the sphere, and v where that is not trained. */
export function symmetricChart(model: UniformModel, anchor: SymmetricOverlaps, floors: Floors): SymmetricChart {
  const { K, M, T, spherical, etaOutput, averages } = model;
  const flow = new SymmetricFlow(model, floors.E === 0);
  const isFull = model.order === "full";
  // Each variable's place in y. One that is constant has none.
  let size = 1;
  const place = (varies: unknown): number => (varies ? size++ : 0);
  const [atC, atDelta] = [place(!spherical || floors.E), place(floors.Delta)];
  const [atE, atV] = [place(!spherical && floors.E), place(etaOutput)];
  const state: SiteState = { S: 0.5, C: anchor.Q, Delta: 0, E: 0, v: anchor.v };

  const read = (y: Float64Array): SiteState => {
    state.S = y[0];
    if (atC) state.C = y[atC];
    if (atDelta) state.Delta = y[atDelta];
    if (floors.E) state.E = atE ? y[atE] : anchor.Q - state.C;
    if (atV) state.v = y[atV];
    return state;
  };
  const write = (values: SiteState, out: Float64Array, factor = 1): Float64Array => {
    out[0] = factor * values.S;
    if (atC) out[atC] = factor * values.C;
    if (atDelta) out[atDelta] = factor * values.Delta;
    if (atE) out[atE] = factor * values.E;
    if (atV) out[atV] = factor * values.v;
    return out;
  };
  const flowOf =
    (withGradientNoise: boolean): Flow =>
    (y, out) => {
      flow.evaluate(read(y), withGradientNoise);
      write(flow.rate, out);
    };
  const fullFlow = flowOf(isFull);

  const measureAbove =
    (leastE: number): OdeSystem["measure"] =>
    (y, scale, noise) => {
      flow.evaluate(read(y), false);
      write(flow.size, noise, averages.rounding);
      const norm = normScale(model, state.C + state.E);
      // K of the off-diagonal overlaps add up, so each counts K times as much.
      scale[0] = Math.abs(state.S) + Math.sqrt(norm * Math.max(T.diagonal, 1)) / M;
      if (atC) scale[atC] = Math.abs(state.C) + norm / K;
      if (atDelta) scale[atDelta] = Math.abs(state.Delta) + floors.Delta;
      if (atE) scale[atE] = Math.abs(state.E) + state.Delta ** 2 + leastE;
      if (atV) scale[atV] = Math.max(Math.abs(state.v), Math.abs(model.v));
    };
  const deflatedFlow: Flow = (y, out) => {
    fullFlow(y, out);
    if (atDelta) out[atDelta] = flow.growth;
    else if (floors.E) out[atE || atC] /= state.E;
  };

  const chart: SymmetricChart = {
    system: { size, flow: fullFlow, measure: measureAbove(floors.E) },
    // dE/dt over E hardly changes with a tiny E, so its differences need a step that does not shrink with E.
    deflated: {
      size,
      flow: deflatedFlow,
      measure: measureAbove(1e-3 * T.diagonal),
      nudge: floors.Delta || !floors.E ? 1e-7 : 1e-5,
    },
    isAllowed: (y) => read(y).C + state.E > 0 && (!floors.E || state.E > 0),
    growth(y) {
      flow.evaluate(read(y), isFull && spherical);
      return Math.abs(flow.growth) > 4 * averages.rounding * flow.growthSize ? flow.growth : 0;
    },
    encode: ({ R, S, Q, C, v }) => write({ S, C, Delta: R - S, E: Q - C, v }, new Float64Array(size)),
    decode(y) {
      const { S, C, Delta, E, v } = read(y);
      return { R: S + Delta, S, Q: spherical ? anchor.Q : C + E, C, v };
    },
    error: (overlaps) => symmetricError(model, overlaps),
    norms: ({ Q }) => [Q],
    centre: ({ Q, v }) => ({ R: 0, S: 0, Q, C: 0, v }),
  };
  addCentre(model, chart, chart.deflated);
  addRoughness(model, chart, [atC, atE].filter(Boolean));
  return chart;
}
