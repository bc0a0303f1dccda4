import { maxAbs } from "../../lib/arrays.js";
import { cached, lazy } from "../../lib/cache.js";
import type { Fields, PairAverages } from "../activations/activation.js";
import { entriesOf } from "../model/blocks.js";
import { fieldsError } from "../model/error.js";
import { fieldsOf, setOutputWeights } from "../model/fields.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { termsOf } from "../rule/rule.js";
import {
  type GeneralForm,
  type GeneralPart,
  type GeneralState,
  type GeneralWhole,
  type Sizes,
  sumOf,
} from "../rule/term.js";
import { addedVariance, hasKinks, normScaleOf } from "./chart.js";
import { FAINTEST } from "./faint-overlaps.js";
import type { Packed, Packing } from "./packing.js";
import type { PartFlow } from "./spread.js";

/**
 * With a kink, J moves with the square root of a student's distance from its teacher. That cancels in the rates of all
 * overlaps but the idle ones, whose rounding is this much larger.
 */
const KINK_ROUNDING = 1e8;

/** The pairs i ≤ k. The flows of one size share the list, since a kernel copies each new one. */
const pairsOf = cached(2, (K: number): Fields["pairs"] =>
  entriesOf("Q", K, 0).map(({ row, column }) => [row, column as number]),
);

/** The on-line ODEs for any K and M: the sum of the general forms of the rule's terms. */
export class GeneralFlow {
  private readonly form: GeneralForm;
  /** The array behind the state's blocks, and the part of it that is Σ. */
  private readonly values: Float64Array;
  private readonly sigma: Float64Array;
  private readonly state: GeneralState;
  /** Where the terms add up. */
  private readonly sum: Packed;
  /** Isotropic input as one part, which is also the whole. */
  private readonly part: GeneralPart;
  private readonly whole: GeneralWhole;
  private readonly sizes: Sizes;
  private readonly teacherSize: number = 0;
  private readonly addedVariance: number;
  private readonly normScale: ReturnType<typeof normScaleOf>;
  private readonly movesLists: boolean;
  /** ε_g of the state. */
  private readonly epsilon: () => number;
  private readonly slopes = { J: 0.5, H: 0.5 };

  /** `held` gives the output weights and biases, unless those move. Overlaps with the `idle` teachers count against their own size. */
  constructor(
    private readonly model: Model,
    private readonly packing: Packing,
    held: Pick<Overlaps, "v" | "bias">,
    private readonly idle: readonly number[] = [],
  ) {
    const { K, M, averages } = model;
    const n = K + M;
    this.form = sumOf(termsOf(model).map((term) => term.general(model)));
    this.movesLists = packing.size > packing.overlaps;
    this.addedVariance = addedVariance(model);
    this.normScale = normScaleOf(model);
    const { values, blocks } = packing.newState();
    this.values = values;
    this.sigma = values.subarray(packing.sigmaStart);
    const { fields, c } = fieldsOf(model);
    fields.pairs = pairsOf(K);
    this.sigma.set(fields.sigma);
    if (!this.addedVariance) fields.sigma = this.sigma;
    this.state = { time: 0.5, fields, c, ...blocks };
    this.state.v.set(held.v);
    this.state.bias.set(held.bias ?? []);
    this.takeLists();
    this.sum = packing.newRates();
    // The added variance is no part of the vector that moves, or a unit that shrinks to w = 0 would use it up.
    this.part = { lambda: 1, sigma: this.sigma, ...blocks };
    this.whole = { state: blocks, rate: this.sum.blocks };
    const error = lazy(() => fieldsError(averages, this.addedVariance ? { ...fields, sigma: this.sigma } : fields, c));
    this.epsilon = () => error()();
    this.sizes = {
      lengths: new Float64Array(n),
      gradients: new Float64Array(K),
      error: 0.5,
      outputWeight: 0.5,
      epsilon: this.epsilon,
    };
    for (let a = K; a < n; a++) {
      const variance = Math.max(this.sigma[a * n + a], 1);
      this.sizes.lengths[a] = Math.sqrt(variance);
      this.teacherSize +=
        Math.abs(c[a]) * Math.sqrt(variance) * this.slope(averages.teachers, variance, fields.means[a]);
    }
  }

  /** Writes dy/dt. */
  evaluate(y: Float64Array, out: Float64Array, time = 0): void {
    const { part, whole, sum, form } = this;
    this.addRates(y, time);
    form.addToPart?.(part, sum.blocks);
    form.addHold?.(part, sum.blocks, whole);
    out.set(sum.values);
  }

  tolerate(share: number): void {
    this.state.fields.tolerance = share;
  }

  /** The same for several parts, whose sum the sphere holds at `norms`. */
  byParts(norms: readonly number[]): PartFlow {
    const { packing, sum, form } = this;
    const { values, blocks } = packing.newState();
    values.set(this.values);
    const part = { lambda: 0.5, sigma: values.subarray(packing.sigmaStart), ...blocks };
    const sums = lazy(() => [packing.newState(), packing.newState()]);
    const moveTo = (y: Float64Array): void => {
      packing.unpack(y, values);
      sum.values.fill(0);
    };
    return {
      atFields: (y, out, time = 0) => {
        this.addRates(y, time);
        out.set(sum.values);
      },
      ofPart(y, lambda, out) {
        moveTo(y);
        part.lambda = lambda;
        form.addToPart?.(part, sum.blocks);
        out.set(sum.values);
      },
      holding(total, totalRate) {
        const [state, rate] = sums();
        packing.unpack(total, state.values);
        packing.unpack(totalRate, rate.values);
        const whole = { state: state.blocks, rate: rate.blocks, norms };
        return (y, out) => {
          moveTo(y);
          form.addHold?.(part, sum.blocks, whole);
          out.set(sum.values);
        };
      },
    };
  }

  private moveTo(y: Float64Array): void {
    this.packing.unpack(y, this.values);
    if (this.movesLists) this.takeLists();
  }

  /** Brings the fields up to date with the output weights and the biases. */
  private takeLists(): void {
    const { fields, c, v, bias } = this.state;
    setOutputWeights(fields, c, v);
    fields.means.set(bias);
  }

  /** Starts the sum with the rates that follow from the fields alone. */
  private addRates(y: Float64Array, time: number): void {
    const { state, sum, form } = this;
    const { size: n, students: K, sigma } = state.fields;
    this.moveTo(y);
    state.time = time;
    if (this.addedVariance) {
      sigma.set(this.sigma);
      for (let i = 0; i < K; i++) sigma[i * n + i] += this.addedVariance;
    }
    sum.values.fill(0);
    form.addRate?.(state, sum.blocks);
  }

  /** Writes the variables' scales. */
  scale(y: Float64Array, out: Float64Array): void {
    const { lengths } = this.sizes;
    const { Q, R, bias } = this.state;
    this.moveTo(y);
    for (let i = 0; i < Q.length; i++) lengths[i] = Math.sqrt(this.normScale(Q[i][i], bias[i]));
    for (const n of this.idle) {
      const largest = maxAbs(R.map((row, i) => row[n] / lengths[i]));
      lengths[Q.length + n] = largest ? Math.max(largest, FAINTEST) : 1;
    }
    this.packing.scale(y, lengths, out);
  }

  /** Writes the variables' scales, and the rounding errors of dy/dt. The sizes of the averages follow from |J_ia| ≤ √(J_ii J_aa). */
  measure(y: Float64Array, scale: Float64Array, rounding: Float64Array): void {
    const { sizes, sum, form } = this;
    const { lengths, gradients } = sizes;
    const { Q, v, bias } = this.state;
    this.scale(y, scale);
    if (hasKinks(this.model)) for (const n of this.idle) lengths[v.length + n] *= KINK_ROUNDING;
    sizes.error = this.teacherSize;
    sizes.outputWeight = maxAbs(v);
    for (let i = 0; i < v.length; i++) {
      const variance = this.normScale(Q[i][i], bias[i]);
      gradients[i] = Math.abs(v[i]) * this.slope(this.model.averages.students, variance, bias[i]);
      sizes.error += gradients[i] * lengths[i];
    }
    for (let i = 0; i < v.length; i++) gradients[i] *= sizes.error;
    sum.values.fill(0);
    form.addRounding?.(sizes, sum.blocks);
    rounding.set(sum.values);
  }

  /** ε_g. */
  error(y: Float64Array): number {
    this.moveTo(y);
    return this.epsilon();
  }

  /** √⟨g'²⟩. */
  private slope(pair: PairAverages, variance: number, mean: number): number {
    pair.slopes(variance, variance, variance, this.slopes, mean, mean);
    return Math.sqrt(this.slopes.J);
  }
}
