import type { Averages, Fields } from "../activations/activation.js";
import type { Model } from "../model/model.js";

/** The terms of ⟨e²⟩ between two teachers, which never change. */
function teachersOnly({ teachers, teacherMean }: Averages, { size: n, students, sigma, weights }: Fields): number {
  let total = 0;
  for (let a = students; a < n; a++) {
    for (let b = students; b < n; b++) {
      const [p, q] = [sigma[a * n + a], sigma[b * n + b]];
      total += weights[a * n + b] * (teachers.covariance(p, q, sigma[a * n + b]) + teacherMean(p) * teacherMean(q));
    }
  }
  return total;
}

function ungated(averages: Averages): Averages["fourPoint"] {
  const { students, mixed, studentMean, teacherMean } = averages;
  let teacherPart: number | undefined;
  const slopes = { J: 0.5, H: 0.5 };
  let means = new Float64Array(0);
  return (fields, out) => {
    const { size: n, students: K, sigma, weights, pairs } = fields;
    if (means.length < n) means = new Float64Array(n);
    let squaredError = 0;
    for (let b = 0; b < n; b++) {
      const variance = sigma[b * n + b];
      means[b] = b < K ? studentMean(variance) : teacherMean(variance);
      for (let a = 0; a <= b && a < K; a++) {
        const pair = b < K ? students : mixed;
        const I = pair.covariance(sigma[a * n + a], variance, sigma[b * n + a]) + means[a] * means[b];
        squaredError += (a < b ? 2 : 1) * weights[b * n + a] * I;
      }
    }
    teacherPart ??= teachersOnly(averages, fields);
    squaredError += teacherPart;
    for (let at = 0; at < pairs.length; at++) {
      const i = pairs[at][0];
      const k = pairs[at][1];
      students.slopes(sigma[i * n + i], sigma[k * n + k], sigma[i * n + k], slopes);
      out[at] = slopes.J * squaredError;
    }
  };
}

/**
 * The model with ⟨g'_i g'_k e²⟩ replaced by J_ik ⟨e²⟩, which costs far less. It guides the solvers, as a Jacobian or a
 * first guess, and never enters a result. It serves one flow.
 */
export function roughModel<Kind extends Model>(model: Kind): Kind {
  return { ...model, averages: { ...model.averages, fourPoint: ungated(model.averages), roughness: 0 } };
}
