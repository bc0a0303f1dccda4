import { highest } from "../../lib/arrays.js";
import { changed } from "../../lib/changed.js";
import { mixParts } from "../../lib/coupled/parts.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { symmetricError } from "../model/error.js";
import type { SymmetricOverlaps } from "../model/overlaps.js";
import { fieldModel, meanEigenvalue } from "../model/parts.js";
import type { UniformModel } from "../model/start.js";
import { holdsNorms, moves } from "../rule/rule.js";
import type { SiteState } from "../rule/term.js";
import { addCentre, type Chart, isRough, normScaleOf } from "./chart.js";
import { holdsEachNorm, type PartFlow, partsOfChart, spreadCoding, spreadFlow, spreadMeasure } from "./spread.js";
import { SymmetricFlow } from "./symmetric-flow.js";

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
  /** Where Δ and E are among the variables of a part, if they are any. */
  places: { Delta: number; E: number };
  /** The growth rate of R − S if all parts were one, and the rounding below which such a rate is 0. */
  growth(y: Float64Array): { rate: number; rounding: number };
}

/** A difference keeps its relative accuracy until it has shrunk by this factor, below which no result shows it. */
const SHRINKAGE = 1e-12;
/** The least scale at all, which keeps a tolerance times it among the normal doubles. */
const LEAST_SCALE = 1e-290;
/** dE/dt over E hardly changes with a tiny E, so its differences take E to be at least this share of T_nn. */
const DEFLATED_E = 1e-3;
/** Dividing by E magnifies the rounding of dE/dt, so those differences also take a longer step than the usual 1e-7. */
const DEFLATED_NUDGE = 1e-5;
/** A growth rate counts as zero within this many of its estimated rounding errors. */
const ROUNDING_MARGIN = 4;

/** Floors for following a start. Δ drives E at the order Δ². */
export function floorsOf(start: SymmetricOverlaps): Floors {
  const floor = (size: number): number => size && Math.max(SHRINKAGE * size, LEAST_SCALE);
  const all = [start, ...(start.parts ?? [])];
  const Delta = highest(all.map(({ R, S }) => Math.abs(R - S)));
  const driven = Delta && Delta ** 2 + LEAST_SCALE;
  return { Delta: floor(Delta), E: floor(highest([driven, ...all.map(({ Q, C }) => Math.abs(Q - C))])) };
}

/** The site-symmetric ODEs. `anchor` gives what the rule holds fixed: the norm on the sphere, and v and the bias unless those move. */
export function symmetricChart(model: UniformModel, anchor: SymmetricOverlaps, floors: Floors): SymmetricChart {
  const { K, M, T } = fieldModel(model);
  const flow = new SymmetricFlow(fieldModel(model), floors.E === 0);
  const mean = meanEigenvalue(model);
  const norm = mean * anchor.Q;
  const isNormHeld = holdsEachNorm(model);
  const normScale = normScaleOf(model);
  // Each variable's place in y, after S. One that is constant has none.
  let size = 1;
  const place = (varies: unknown): number => (varies ? size++ : 0);
  const [atC, atDelta] = [place(!isNormHeld || floors.E), place(floors.Delta)];
  const atE = place(!isNormHeld && floors.E);
  const overlaps = size;
  const parts = partsOfChart(model, overlaps);
  const [atV, atBias] = [place(moves(model, "v")), place(moves(model, "bias"))];
  const state: SiteState = { S: 0.5, C: norm, Delta: 0, E: 0, v: anchor.v, bias: anchor.bias ?? 0 };

  const read = (y: Float64Array): SiteState => {
    state.S = y[0];
    if (atC) state.C = y[atC];
    if (atDelta) state.Delta = y[atDelta];
    if (floors.E) state.E = atE ? y[atE] : norm - state.C;
    if (atV) state.v = y[atV];
    if (atBias) state.bias = y[atBias];
    return state;
  };
  const write = (values: SiteState, out: Float64Array): Float64Array => {
    out[0] = values.S;
    if (atC) out[atC] = values.C;
    if (atDelta) out[atDelta] = values.Delta;
    if (atE) out[atE] = values.E;
    if (atV) out[atV] = values.v;
    if (atBias) out[atBias] = values.bias;
    return out;
  };
  const measureAbove = (leastE: number): OdeSystem["measure"] => {
    const scaleOf = (y: Float64Array, scale: Float64Array): void => {
      const Q = normScale(read(y).C + state.E, state.bias);
      // K of the off-diagonal overlaps add up, so each counts K times as much.
      scale[0] = Math.abs(state.S) + Math.sqrt(Q * Math.max(T.diagonal, 1)) / M;
      if (atC) scale[atC] = Math.abs(state.C) + Q / K;
      if (atDelta) scale[atDelta] = Math.abs(state.Delta) + mean * floors.Delta;
      if (atE) scale[atE] = Math.abs(state.E) + state.Delta ** 2 + leastE;
      if (atV) scale[atV] = Math.max(Math.abs(state.v), Math.abs(model.v));
      if (atBias) scale[atBias] = Math.max(Math.abs(state.bias), 1);
    };
    const measure: OdeSystem["measure"] = (y, scale, rounding, time) => {
      write(flow.rounding(read(y), time), rounding);
      scaleOf(y, scale);
    };
    return parts ? spreadMeasure(model, parts, size, measure, scaleOf) : measure;
  };
  const byParts: PartFlow = {
    atFields: (y, out, time) => void write(flow.atFields(read(y), time), out),
    ofPart: (y, lambda, out) => void write(flow.ofPart(read(y), lambda), out),
    holding(total, rate) {
      const whole = { Q: read(total).C + state.E, rate: read(rate).C + state.E, norm };
      return (y, out) => void write(flow.holding(read(y), whole), out);
    },
  };
  const plainFlow: Flow = parts
    ? spreadFlow(model, parts, size, byParts)
    : (y, out, time) => void write(flow.rate(read(y), time), out);
  const mixed = new Float64Array(size);
  const readFields = (y: Float64Array): SiteState => read(parts ? mixParts(y, overlaps, parts.weights[0], mixed) : y);
  const deflatedFlow: Flow = (y, out, time) => {
    if (atDelta && !parts) {
      const rate = flow.rate(read(y), time);
      write(rate, out)[atDelta] = rate.growth;
      return;
    }
    plainFlow(y, out, time);
    if (!atDelta && !floors.E) return;
    const divisor = readFields(y)[atDelta ? "Delta" : "E"];
    for (let j = 0; j < (parts?.count ?? 1); j++) out[j * overlaps + (atDelta || atE || atC)] /= divisor;
  };

  const { encode, decode, centre } = spreadCoding<SymmetricOverlaps>(model, overlaps, {
    encode: ({ R, S, Q, C, v, bias = 0 }) => write({ S, C, Delta: R - S, E: Q - C, v, bias }, new Float64Array(size)),
    decode(y) {
      const { S, C, Delta, E, v, bias } = read(y);
      const decoded: SymmetricOverlaps = { R: S + Delta, S, Q: isNormHeld ? norm : C + E, C, v };
      if (anchor.bias !== undefined) decoded.bias = bias;
      return decoded;
    },
    centre: (point) => ({ ...point, R: 0, S: 0, C: 0 }),
  });

  const total = size + (parts ? (parts.count - 1) * overlaps : 0);
  const chart: SymmetricChart = {
    system: { size: total, parts, flow: plainFlow, isRough: isRough(model), measure: measureAbove(mean * floors.E) },
    deflated: {
      size: total,
      parts,
      flow: deflatedFlow,
      measure: measureAbove(DEFLATED_E * T.diagonal),
      nudge: !floors.Delta && floors.E ? DEFLATED_NUDGE : undefined,
    },
    isAllowed: (y) => readFields(y).C + state.E > 0 && (!floors.E || state.E > 0),
    places: { Delta: atDelta, E: atE },
    growth(y) {
      // The costly η² term moves only Q, and so reaches R − S only through a norm that is held.
      const source = holdsNorms(model)
        ? flow
        : new SymmetricFlow(changed(fieldModel(model), { order: "small-eta" }), floors.E === 0);
      const rounding = ROUNDING_MARGIN * source.rounding(readFields(y)).growth;
      return { rate: source.rate(state).growth, rounding };
    },
    encode,
    decode,
    centre,
    error: (point) => symmetricError(model, point),
    norms: ({ Q }) => [Q],
  };
  addCentre(model, chart, chart.deflated);
  return chart;
}
