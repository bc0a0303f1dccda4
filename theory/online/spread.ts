// A chart under an input spectrum. Its variables are those of the isotropic chart for each part, as λ̄ Σ^j/p_j, followed by
// the lists. Their mean with the weights p_j λ_j/λ̄ is then the fields' covariance, and one eigenvalue needs no new flow.
import { mixParts, type Parts } from "../../lib/coupled/parts.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { mapParts, type Overlaps, overlapsOf, type SymmetricOverlaps, withOverlaps } from "../model/overlaps.js";
import { combineParts, hasParts, meanEigenvalue } from "../model/parts.js";
import { holdsNorms, restsEvenly } from "../rule/rule.js";
import type { Chart } from "./chart.js";

/** The steps in which a flow is taken part by part. Each vector has the layout of the isotropic chart. */
export interface PartFlow {
  /** Takes the averages at the fields' covariance `y`, and writes the rates that follow from them alone. */
  atFields: Flow;
  /** Writes the rates that are linear in a part's own overlaps `y`, at the eigenvalue λ/λ̄. */
  ofPart(y: Float64Array, lambda: number, out: Float64Array): void;
  /** Takes the plain sums of the parts and of their rates, and gives the function that writes what holds the norms. */
  holding(y: Float64Array, rate: Float64Array): (part: Float64Array, out: Float64Array) => void;
}

/** Whether the norms are no variables. With several parts, the sphere holds only their sum. */
export const holdsEachNorm = (model: Model): boolean => holdsNorms(model) && !hasParts(model);

/** The parts of a chart that has `size` overlaps, if the input has several eigenvalues. */
export function partsOfChart(model: Model, size: number): Parts | undefined {
  if (!hasParts(model)) return undefined;
  const { values, fractions } = model.spectrum;
  const inFields = fractions.map((p, j) => (p * values[j]) / meanEigenvalue(model));
  return { count: values.length, size, weights: holdsNorms(model) ? [inFields, fractions] : [inFields] };
}

const relativeEigenvalues = (model: Model): number[] =>
  (model.spectrum?.values ?? [1]).map((value) => value / meanEigenvalue(model));

/** The flow of all parts, where the isotropic chart has `length` variables. */
export function spreadFlow(model: Model, parts: Parts, length: number, flow: PartFlow): Flow {
  const { count, size, weights } = parts;
  const lambdas = relativeEigenvalues(model);
  const [mean, common, own, rate] = Array.from({ length: 4 }, () => new Float64Array(length));
  const read = (y: Float64Array, j: number): Float64Array => {
    for (let i = 0; i < size; i++) own[i] = y[j * size + i];
    return own;
  };
  return (y, out, time) => {
    flow.atFields(mixParts(y, size, weights[0], mean), common, time);
    own.set(mean);
    for (let j = 0; j < count; j++) {
      flow.ofPart(read(y, j), lambdas[j], rate);
      for (let i = 0; i < size; i++) out[j * size + i] = lambdas[j] * common[i] + rate[i];
    }
    for (let i = size; i < length; i++) out[(count - 1) * size + i] = common[i];
    if (weights.length === 1) return;
    const hold = flow.holding(mixParts(y, size, weights[1], mean), mixParts(out, size, weights[1], common));
    for (let j = 0; j < count; j++) {
      hold(read(y, j), rate);
      for (let i = 0; i < size; i++) out[j * size + i] += rate[i];
    }
  };
}

/** The yardsticks of all parts. Each counts against its own size or that of the fields, and rounds in proportion to its rates. */
export function spreadMeasure(
  model: Model,
  { count, size, weights }: Parts,
  length: number,
  measure: OdeSystem["measure"],
  scaleOf: (y: Float64Array, out: Float64Array) => void,
): OdeSystem["measure"] {
  const paces = relativeEigenvalues(model).map((lambda) => (restsEvenly(model) ? lambda : lambda + 1));
  const [alone, ownScale, meanScale, meanRounding] = Array.from({ length: 4 }, () => new Float64Array(length));
  return (y, scale, rounding, time) => {
    measure(mixParts(y, size, weights[0], alone), meanScale, meanRounding, time);
    for (let j = 0; j < count; j++) {
      for (let i = 0; i < size; i++) alone[i] = y[j * size + i];
      scaleOf(alone, ownScale);
      for (let i = 0, at = j * size; i < size; i++, at++) {
        scale[at] = Math.max(ownScale[i], meanScale[i]);
        rounding[at] = paces[j] * meanRounding[i] * (scale[at] / meanScale[i]);
      }
    }
    scale.set(meanScale.subarray(size), count * size);
    rounding.set(meanRounding.subarray(size), count * size);
  };
}

type Coding<State> = Pick<Chart<State>, "encode" | "decode" | "centre">;

/** The way between states and variables, from that of the isotropic chart, which has `size` overlaps. */
export function spreadCoding<State extends Overlaps | SymmetricOverlaps>(
  model: Model,
  size: number,
  alone: Coding<State>,
): Coding<State> {
  if (!model.spectrum) return alone;
  const { fractions } = model.spectrum;
  const mean = meanEigenvalue(model);
  const parts = partsOfChart(model, size);
  const scaled = (state: State, factor: number): State => ({ ...state, ...combineParts([state], [factor]) });
  return {
    encode(state) {
      const whole = alone.encode(state);
      const y = new Float64Array(whole.length + (fractions.length - 1) * size);
      y.set(whole, y.length - whole.length);
      for (const [j, p] of fractions.entries()) {
        const part = state.parts?.[j];
        const [own, factor] = part ? [alone.encode(withOverlaps(state, part)), mean / p] : [whole, mean];
        for (let i = 0; i < size; i++) y[j * size + i] = factor * own[i];
      }
      return y;
    },
    decode(y, isBrief) {
      if (!parts) return scaled(alone.decode(y), 1 / mean);
      const mixed = new Float64Array(y.length - (parts.count - 1) * size);
      const state = scaled(alone.decode(mixParts(y, size, fractions, mixed)), 1 / mean);
      const weighted = overlapsOf(alone.decode(mixParts(y, size, parts.weights[0], mixed)));
      const partAt = (p: number, j: number) => {
        for (let i = 0; i < size; i++) mixed[i] = (p / mean) * y[j * size + i];
        return overlapsOf(alone.decode(mixed));
      };
      return { ...state, weighted, ...(!isBrief && { parts: fractions.map(partAt) }) };
    },
    centre: (state) => mapParts(state, alone.centre),
  };
}
