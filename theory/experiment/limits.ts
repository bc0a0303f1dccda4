/** Input past one of these is refused before any work starts. */
export const LIMITS = {
  /** K and M where the state is site-symmetric. */
  units: 1_000_000,
  /** K + M where the state is a matrix. */
  fields: 128,
  /** Beyond that, K and M of a wide student. */
  wide: { K: 300, M: 20 },
  /** Distinct variances of the input. */
  eigenvalues: 10_000,
  stages: 1000,
  /** Variables of the ODEs whose best schedule is sought. Its cost grows as their cube. */
  controlled: 250,
  N: 1e9,
  runs: 1_000_000,
  /** Output times, and values in any list or range. */
  points: 100_000,
  /** Numbers in one result. */
  resultNumbers: 20_000_000,
  /** The absolute value of an overlap, an output weight, a rate or the noise. */
  magnitude: 1e8,
  time: 1e15,
  fileBytes: 4_000_000,
  /** A saved result that is read as an experiment. Node holds no longer text. */
  resultBytes: 536_000_000,
};

/** Why K students and M teachers are too many to hold as matrices, if they are. */
export function matrixExcess(K: number, M: number): string | undefined {
  const { fields, wide } = LIMITS;
  if (K + M <= fields || (K <= wide.K && M <= wide.M)) return undefined;
  return `K + M = ${K + M} is above the limit of ${fields} for matrices of overlaps, or of K = ${wide.K} while M is at most ${wide.M}.`;
}
