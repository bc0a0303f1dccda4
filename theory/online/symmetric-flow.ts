import { ComputationError } from "../../lib/errors.js";
import type { Slopes } from "../activations/activation.js";
import { symmetricError } from "../model/error.js";
import type { UniformModel } from "../model/start.js";
import { termsOf } from "../rule/rule.js";
import {
  type Site,
  type SitePart,
  type SiteRates,
  type SiteState,
  type SiteWhole,
  type SymmetricForm,
  sumOf,
} from "../rule/term.js";
import { addedVariance } from "./chart.js";
import { representativeFields } from "./symmetric-fields.js";

// Fields start as fractions, so that the engine stores them as doubles from the first.
const emptyRates = (): SiteRates => ({
  S: 0.5,
  C: 0.5,
  Delta: 0.5,
  E: 0.5,
  v: 0.5,
  bias: 0.5,
  growth: 0.5,
  drive: 0.5,
});
const emptySlopes = (): Slopes => ({ J: 0.5, H: 0.5 });

function clear(rates: SiteRates): SiteRates {
  rates.S = rates.C = rates.Delta = rates.E = rates.v = rates.bias = rates.growth = rates.drive = 0;
  return rates;
}

/**
 * The site-symmetric ODEs: the sum of the symmetric forms of the rule's terms. With Δ = R − S and E = Q − C, and with
 * T and U for the teacher's overlaps on and off the diagonal, plain SGD has
 *
 *   dS/dt = A S + A_C (K S + Δ) + B Δ U + A_S (T + (M − 1) U)
 *   dC/dt = 2 (A C + A_C (K C + E) + B Δ S + A_S (M S + Δ)) + η² v² ⟨g'(x_1) g'(x_2) e²⟩
 *   dΔ/dt = (A + B (T − U)) Δ
 *   dE/dt = 2 (A E + B Δ²) + η² v² ⟨(g'(x_1)² − g'(x_1) g'(x_2)) e²⟩
 *
 * rule/gradient.ts has the coefficients. Each call overwrites the result of the last.
 */
export class SymmetricFlow {
  private readonly form: SymmetricForm;
  private readonly site: Site & SitePart;
  private readonly addedVariance: number;
  private readonly part: SitePart = { S: 0.5, C: 0.5, Delta: 0.5, E: 0.5, v: 0.5, bias: 0.5, lambda: 0.5 };
  private readonly whole: SiteWhole = { Q: 0.5, rate: 0.5 };
  private readonly sum = emptyRates();

  /** `areIdentical` promises E = 0. */
  constructor(
    private readonly model: UniformModel,
    private readonly areIdentical: boolean,
  ) {
    const forms = termsOf(model).map((term) => {
      if (!term.symmetric) throw new ComputationError("A term of the learning rule has no site-symmetric form.");
      return term.symmetric(model);
    });
    this.form = sumOf(forms);
    this.addedVariance = addedVariance(model);
    let fieldsAt: ReturnType<typeof representativeFields> | undefined;
    const site: Site & SitePart = {
      S: 0.5,
      C: 0.5,
      Delta: 0.5,
      E: 0.5,
      v: 0.5,
      bias: 0.5,
      lambda: 1,
      R: 0.5,
      Q: 0.5,
      time: 0.5,
      T: model.T.diagonal,
      U: model.T.offDiagonal,
      a: model.a,
      teacherBias: model.teacherBias,
      atQ: emptySlopes(),
      atC: emptySlopes(),
      atR: emptySlopes(),
      atS: emptySlopes(),
      fields() {
        fieldsAt ??= representativeFields(model, areIdentical ? 1 : 2);
        return fieldsAt(site.R, site.S, site.Q, areIdentical ? site.Q : site.C, site.v, site.bias);
      },
      epsilon: () => symmetricError(model, site),
    };
    this.site = site;
  }

  /** The rates for isotropic input, which is one part and also the whole. Its `growth` is then all of (dΔ/dt)/Δ. */
  rate(state: SiteState, time = 0): SiteRates {
    const { form, site, whole } = this;
    const rate = this.atFields(state, time);
    form.addToPart?.(site, rate);
    whole.Q = site.Q;
    whole.rate = rate.C + rate.E;
    form.addHold?.(site, rate, whole);
    rate.growth += rate.drive;
    rate.Delta = site.Delta && rate.growth * site.Delta;
    return rate;
  }

  /** The rates that follow from the fields alone. */
  atFields(state: SiteState, time = 0): SiteRates {
    const site = this.moveTo(state, time);
    const rate = clear(this.sum);
    this.form.addRate?.(site, rate);
    return rate;
  }

  /** The rates that are linear in a part, at the latest fields. */
  ofPart(state: SiteState, lambda: number): SiteRates {
    const part = this.partAt(state, lambda);
    const rate = clear(this.sum);
    this.form.addToPart?.(part, rate);
    rate.Delta = rate.growth * part.Delta + rate.drive * this.site.Delta;
    return rate;
  }

  /** A part's share in holding the norm of the whole. */
  holding(state: SiteState, whole: SiteWhole): SiteRates {
    const part = this.partAt(state, 0);
    const rate = clear(this.sum);
    this.form.addHold?.(part, rate, whole);
    rate.Delta = rate.growth * part.Delta;
    return rate;
  }

  /** The rounding errors of the rates. */
  rounding(state: SiteState, time = 0): SiteRates {
    const site = this.moveTo(state, time);
    const rounding = clear(this.sum);
    this.form.addRounding?.(site, rounding);
    return rounding;
  }

  private partAt({ S, C, Delta, E, v }: SiteState, lambda: number): SitePart {
    const { part } = this;
    part.S = S;
    part.C = C;
    part.Delta = Delta;
    part.E = E;
    part.v = v;
    part.lambda = lambda;
    return part;
  }

  private moveTo({ S, C, Delta, E, v, bias }: SiteState, time: number): Site {
    const { site } = this;
    const { students, mixed } = this.model.averages;
    const Q = C + E + this.addedVariance;
    site.S = S;
    site.C = C;
    site.Delta = Delta;
    site.E = E;
    site.v = v;
    site.bias = bias;
    site.R = S + Delta;
    site.Q = Q;
    site.time = time;
    students.slopes(Q, Q, Q, site.atQ, bias, bias);
    students.slopes(Q, Q, this.areIdentical ? Q : C, site.atC, bias, bias);
    mixed.slopes(Q, site.T, site.R, site.atR, bias, site.teacherBias);
    mixed.slopes(Q, site.T, S, site.atS, bias, site.teacherBias);
    return site;
  }
}
