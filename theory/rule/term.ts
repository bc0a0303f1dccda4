import type { Fields, Slopes } from "../activations/activation.js";
import type { RuleKey } from "../experiment/rule-keys.js";
import type { BlockName } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";

/** What decides a rule's terms: a model, or the experiment that a result echoes. */
export type Rule = { [Key in RuleKey | "eta"]?: unknown } & { ownTerms?: readonly Term[] };

/** One term of the learning rule. The on-line ODEs are the sum of the terms that a model has. */
export interface Term {
  isIn(rule: Rule): boolean;
  /** The blocks that it makes variables of the ODEs. */
  moves: readonly BlockName[];
  /** The option that is its learning rate, which a run that diverges should lower. */
  learningRate?: RuleKey;
  /** Whether it vanishes for a student that equals the teacher. */
  restsAtTeacher(rule: Rule): boolean;
  /** Whether it keeps each Q_ii at its start. */
  holdsNorms?: boolean;
  /** Whether it acts alike in all directions, whatever the input's variance there. */
  isIsotropic?: boolean;
  dependsOnTime?(rule: Rule): boolean;
  general(model: Model): GeneralForm;
  /**
   * The same under site symmetry, at a cost that does not depend on K. Without it, a start is expanded to matrices.
   * Only a term that keeps identical students identical may have one.
   */
  symmetric?(model: Model): SymmetricForm;
}

/**
 * A term's formula. Each eigenvalue λ of the input has its own part of the overlaps, and isotropic input is one part
 * with λ = 1. The methods are called in this order, each for all terms.
 */
interface Form<State, Part, Rates, Whole> {
  /** Once, at the fields' covariance. It adds to the rates of the lists, and to those of each part's overlaps times its λ. */
  addRate?(state: State, rate: Rates): void;
  /** For each part: what is linear in its own overlaps. */
  addToPart?(part: Part, rate: Rates): void;
  /** For each part: what holds the norms of the whole. */
  addHold?(part: Part, rate: Rates, whole: Whole): void;
}

/** In Q, it may touch only the rates for i ≤ k. */
export interface GeneralForm extends Form<GeneralState, GeneralPart, Blocks, GeneralWhole> {
  /** Adds an estimate of the rounding error in the rates, below which the solvers resolve nothing. */
  addRounding?(sizes: Sizes, rounding: Blocks): void;
}

export interface SymmetricForm extends Form<Site, SitePart, SiteRates, SiteWhole> {
  addRounding?(site: Site, rounding: SiteRates): void;
}

type Method<Input extends unknown[]> = (...input: Input) => void;

/** Calls both in turn. One alone is returned as it is, so that a flow pays nothing for what its terms lack. */
function both<A, B, C>(first?: Method<[A, B, C]>, second?: Method<[A, B, C]>): Method<[A, B, C]> | undefined {
  if (!first || !second) return first ?? second;
  return (a, b, c) => {
    first(a, b, c);
    second(a, b, c);
  };
}

/** The form of a sum of terms. */
export function sumOf<Made extends GeneralForm | SymmetricForm>(forms: Made[]): Made {
  return (forms as GeneralForm[]).reduce(
    (sum, form) =>
      ({
        addRate: both(sum.addRate, form.addRate),
        addToPart: both(sum.addToPart, form.addToPart),
        addHold: both(sum.addHold, form.addHold),
        addRounding: both(sum.addRounding, form.addRounding),
      }) as GeneralForm,
  ) as Made;
}

/** One part's overlaps, scaled so that its teacher has those of the whole. */
export interface GeneralPart extends Blocks {
  lambda: number;
  /** Its Σ, by rows. */
  sigma: Float64Array;
}

/** The sum of all parts, and its rates. With several parts, also the norms that it should have. */
export interface GeneralWhole {
  state: Blocks;
  rate: Blocks;
  norms?: readonly number[];
}

export interface SitePart extends SiteState {
  lambda: number;
}

/** The norm of the sum of all parts, and its rate. With several parts, also the norm that it should have. */
export interface SiteWhole {
  Q: number;
  rate: number;
  norm?: number;
}

/** A number for each entry of the state. */
export type Blocks = { [Name in BlockName]: Required<Overlaps>[Name] extends number[] ? Float64Array : Float64Array[] };

export interface GeneralState extends Blocks {
  time: number;
  /** All K + M fields, with the covariance Σ = [[Q, R], [Rᵀ, T]] at which averages are taken. */
  fields: Fields;
  /** The weights c = (−v, a) of the fields in the error. */
  c: Float64Array;
}

/** Bounds on the quantities in a step, from which rounding errors are estimated. */
export interface Sizes {
  /** Of the K + M vectors. */
  lengths: Float64Array;
  /** Of the summands of the error e together. */
  error: number;
  /** Of each student's e v_i g'(x_i). */
  gradients: Float64Array;
  /** The largest |v_i|. */
  outputWeight: number;
  epsilon(): number;
}

/**
 * Site-symmetric variables. The differences Δ = R − S and E = Q − C are variables of their own, so that they keep
 * their digits however small they are, and stay zero if they start so. K = M, or else Δ = 0.
 */
export interface SiteState {
  S: number;
  C: number;
  Delta: number;
  E: number;
  v: number;
  bias: number;
}

/** Their rates of change. A term gives that of a part's Δ as `growth` times it plus `drive` times the fields' Δ, which have limits at Δ = 0. */
export interface SiteRates extends SiteState {
  growth: number;
  drive: number;
}

/** A site-symmetric state, with what its terms share. */
export interface Site extends SiteState {
  time: number;
  R: number;
  Q: number;
  /** The teacher's overlaps T_nn and T_nm, its output weight and its bias. */
  T: number;
  U: number;
  a: number;
  teacherBias: number;
  /** J and H of a student with itself, another student, its own teacher and another teacher. */
  atQ: Slopes;
  atC: Slopes;
  atR: Slopes;
  atS: Slopes;
  /** A few weighted fields that stand for all, with the pairs (0, 0) and, unless the students are identical, (0, 1). */
  fields(): Fields;
  epsilon(): number;
}
