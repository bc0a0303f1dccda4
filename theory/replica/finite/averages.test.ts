import t from "tap";
import { sum } from "../../../lib/arrays.js";
import { normalLattice } from "../../../lib/quadrature.js";
import { near } from "../../../lib/testing.js";
import { parseExperiment } from "../../experiment/schema.js";
import { averagesNear } from "./averages.js";
import { finiteSetting } from "./model.js";

const pairsOf = ({ nodes, weights }) => nodes.flatMap((a, i) => nodes.map((b, j) => [a, b, weights[i] * weights[j]]));

/** The averages at K = 2 from their definition: plain sums over ω, the teacher's fields with the noise, and z. */
function direct({ beta, noise, shape: { g } }, { along, across }) {
  const output = (a, b) => (g((a + b) / Math.SQRT2) + g((a - b) / Math.SQRT2)) / Math.SQRT2;
  const [outer, inner] = [pairsOf(normalLattice(4.5, 0.75)), pairsOf(normalLattice(7, 0.7))];
  const labels = normalLattice(6, 0.25);
  const [qa, qb] = [along, across].map(({ R, excess }) => R * R + excess);
  const totals = [0, 0, 0, 0, 0];
  for (const [a, b, weight] of outer) {
    const around = (mean, spread) => inner.map(([x, y]) => output(mean[0] + spread[0] * x, mean[1] + spread[1] * y));
    const students = around([a * Math.sqrt(qa), b * Math.sqrt(qb)], [along.V, across.V].map(Math.sqrt));
    const teachers = around(
      [(a * along.R) / Math.sqrt(qa), (b * across.R) / Math.sqrt(qb)],
      [along.excess / qa, across.excess / qb].map(Math.sqrt),
    );
    for (const tau of labels.nodes.map((x) => 0.7 * x)) {
      let [P, Z, energy, m, square] = [0, 0, 0, 0, 0];
      for (let j = 0; j < inner.length; j++) {
        const w = inner[j][2] * Math.exp((-beta * (tau - students[j]) ** 2) / 2);
        P += inner[j][2] * Math.exp(-(((tau - teachers[j]) / noise) ** 2) / 2);
        Z += w;
        energy += (w * (tau - students[j]) ** 2) / 2;
        m += w * inner[j][1];
        square += w * inner[j][1] ** 2;
      }
      const X = square / Z - (m / Z) ** 2 - 1;
      const values = [Math.log(Z), energy / Z, (m / Z) ** 2 / across.V, -X / across.V, X * X];
      for (const i of totals.keys()) totals[i] += (weight * P * 0.175 * values[i]) / (noise * Math.sqrt(2 * Math.PI));
    }
  }
  return totals.map((total) => total / sum(outer.map(([, , weight]) => weight)));
}

t.test(
  "the factorized averages are the plain ones, in the tails and for either sign of the shared variance",
  async (t) => {
    const [narrow, wide] = [
      { R: 0.8, excess: 0.1, V: 0.1 },
      { R: 0.5, excess: 0.2, V: 0.4 },
    ];
    const setting = finiteSetting(parseExperiment({ K: 2, noise: 0.5 }), 10);
    for (const modes of [
      { along: narrow, across: wide },
      { along: wide, across: narrow },
    ]) {
      const { logZ, trainingError, across, curvatures } = averagesNear(setting, modes, 5.5)(modes, true);
      const want = direct(setting, modes);
      near(t, [logZ, trainingError, across.q, across.V], want.slice(0, 4), { relative: 2e-3 });
      near(t, curvatures.acrossSquared, want[4], { relative: 0.02 });
    }
  },
);
