import { changed } from "../../lib/changed.js";
import type { Averages } from "../activations/activation.js";
import { errorVariance, unitMean } from "../model/error.js";
import type { Model } from "../model/model.js";

/** J_ik ⟨e²⟩ for each pair. */
function factorized(averages: Averages): Averages["fourPoint"] {
  const slopes = { J: 0.5, H: 0.5 };
  let teacherVariance: number | undefined;
  let means: Float64Array | undefined;
  return (fields, out) => {
    const { size: n, students: K, sigma, means: biases, weights, pairs } = fields;
    teacherVariance ??= errorVariance(averages, fields, K);
    means ??= new Float64Array(n);
    let squaredError = teacherVariance;
    for (let a = 0; a < n; a++) {
      means[a] = unitMean(averages, fields, a);
      if (means[a] === 0) continue;
      for (let b = 0; b <= a; b++) squaredError += (b < a ? 2 : 1) * weights[a * n + b] * means[a] * means[b];
    }
    if (averages.sums) return averages.sums.factorized(fields, squaredError, out);
    squaredError += errorVariance(averages, fields, 0, K);
    for (let at = 0; at < pairs.length; at++) {
      const i = pairs[at][0];
      const k = pairs[at][1];
      averages.students.slopes(sigma[i * n + i], sigma[k * n + k], sigma[i * n + k], slopes, biases[i], biases[k]);
      out[at] = slopes.J * squaredError;
    }
  };
}

/**
 * The model with ⟨g'_i g'_k e²⟩ replaced by J_ik ⟨e²⟩, which costs far less. It guides the solvers, as a Jacobian or a
 * first guess, and never enters a result. It serves one flow.
 */
export function roughModel<Kind extends Model>(model: Kind): Kind {
  const fourPoint = factorized(model.averages);
  const averages = changed(model.averages, { fourPoint, isFactorized: true, roughness: 0, isCostly: false });
  return changed<Model>(model, { averages }) as Kind;
}
