/** J = ⟨f'(x) g'(y)⟩ and H = ⟨f''(x) g(y)⟩. */
export interface Slopes {
  J: number;
  H: number;
  /** ⟨f'(x) g(y)⟩, which only the averages of a model with biases need give. */
  L?: number;
}

/**
 * Gaussian averages of f(x) and g(y), where x and y have the variances `p` and `q`, the covariance `c`, and the means
 * `m` and `n`. Only the averages of a model with biases read the means.
 */
export interface PairAverages {
  /** I − ⟨f⟩⟨g⟩, with I = ⟨f(x) g(y)⟩. It is accurate relative to `c` when that is small, as sums over large K need. */
  covariance(p: number, q: number, c: number, m?: number, n?: number): number;
  /** Writes J = ∂I/∂c and H = 2 ∂I/∂p. */
  slopes(p: number, q: number, c: number, out: Slopes, m?: number, n?: number): void;
  /** ∂J/∂c = ⟨f''(x) g''(y)⟩. A kink makes it infinite at correlation ±1. */
  curvature(p: number, q: number, c: number, m?: number, n?: number): number;
}

/** Jointly Gaussian fields, and the sum over them that the η² term needs. Matrices are `size` × `size`, by rows. */
export interface Fields {
  size: number;
  /** The first `students` fields pass through the student's activation, and the rest through the teacher's. */
  students: number;
  /** The covariance. It may be singular, or miss being positive semidefinite by an integration error. */
  sigma: Float64Array;
  /** The biases β_a. */
  means: Float64Array;
  /** Symmetric W_ab: c_a c_b, times the multiplicity of the term under site symmetry. */
  weights: Float64Array;
  /** The pairs of students (i ≤ k) that are wanted. */
  pairs: readonly (readonly [number, number])[];
  /** The relative error that `fourPoint` may have beyond rounding, where that saves time. It need not be symmetric or smooth. */
  tolerance?: number;
}

/** Sums of the averages of two fields over all pairs, which a kernel does faster than a call for each pair. */
export interface FieldSums {
  /** Writes the students' rows of A_ia = −η c_i (c_a J_ia + δ_ia Σ_b c_b H_ib). */
  meanStep(fields: Fields, c: Float64Array, eta: number, A: Float64Array): void;
  /** Σ_ab W_ab cov(g(z_a), g(z_b)) over the entries with a student in them. */
  studentVariance(fields: Fields): number;
  /** Writes J_ik (that sum + `rest`) for each pair. */
  factorized(fields: Fields, rest: number, out: Float64Array): void;
}

/** Every Gaussian average that the theory needs of a student's and a teacher's activation. */
export interface Averages {
  /** ⟨g(x)⟩ at a variance and a mean of x. */
  studentMean(variance: number, mean?: number): number;
  teacherMean(variance: number, mean?: number): number;
  /** Two students; a student x and a teacher y; two teachers. */
  students: PairAverages;
  mixed: PairAverages;
  teachers: PairAverages;
  sums?: FieldSums;
  /** The same averages, with I, J, H and `fourPoint` only to this relative error, if that saves time. */
  within?(tolerance: number): Averages;
  /** How many terms of a series those take at a variance, or Infinity if no series serves. */
  termsAt?(variance: number): number;
  /** Writes Σ_ab W_ab ⟨g'(x_i) g'(x_k) g(z_a) g(z_b)⟩ for each pair. */
  fourPoint(fields: Fields, out: Float64Array): void;
  /** The largest K + M at which `fourPoint` is fast enough to integrate the general ODEs. */
  maxFields: number;
  /** Whether `fourPoint` is a quadrature, which takes milliseconds where a closed form takes microseconds. */
  isCostly?: boolean;
  /** Whether `fourPoint` is only the estimate J_ik ⟨e²⟩, which site symmetry gives without any fields. */
  isFactorized?: boolean;
  /** The absolute size of the rounding error or roughness in one average of order 1. */
  rounding: number;
  /** The size of the steps in `fourPoint`, relative to its value, where it is not smooth. */
  roughness?: number;
}

/** What holds of a function g for every x. */
export interface Traits {
  /** Where the slope jumps. */
  kinks: readonly number[];
  /** A point within each stretch on which g is one polynomial, so that a table of g can be checked at its narrow features. */
  features: readonly number[];
  /** g(cx) = c g(x) for c > 0, as for ReLU. */
  homogeneous: boolean;
  /** g(x) = a + bx. */
  linear: boolean;
  parity: "odd" | "even" | "neither";
}

/** The traits of a smooth function with no symmetry, from which a declaration lists its differences. */
export const GENERIC: Traits = { kinks: [], features: [], homogeneous: false, linear: false, parity: "neither" };

/** A hidden unit's function g. To add one, write its file and list it in `index.ts`. */
export interface Activation extends Traits {
  name: string;
  value(x: number): number;
  slope(x: number): number;
  /** The averages when student and teacher both use this activation. */
  averages: Averages;
  /** The same for fields with means, if there is a closed form. */
  biasedAverages?: Averages;
}

/** The averages of one activation with itself, known in closed form. */
export function closedForm(
  mean: Averages["studentMean"],
  pair: PairAverages,
  fourPoint: Averages["fourPoint"],
  maxFields = Number.POSITIVE_INFINITY,
): Averages {
  const pairs = { students: pair, mixed: pair, teachers: pair };
  return { studentMean: mean, teacherMean: mean, ...pairs, fourPoint, maxFields, rounding: Number.EPSILON };
}
