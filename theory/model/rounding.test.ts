import t from "tap";
import { dot, matrix, tabulate } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { createRandom } from "../../lib/random.js";
import { parseExperiment } from "../experiment/schema.js";
import { dynamics } from "../online/dynamics.js";
import { buildModel } from "./model.js";
import { expandOverlaps, teacherFirstCovariance } from "./overlaps.js";
import { initialOverlaps, isRealizable, symmetricStart } from "./start.js";

const six = (x) => Number(x.toPrecision(6));
const ROUNDINGS = [six, Math.fround, (x) => Number(x.toFixed(6))];
const setting = (input) => [parseExperiment(input), buildModel(parseExperiment(input), 1)];
const numbers = (input) => symmetricStart(...setting(input));
const matrices = (input) => initialOverlaps(...setting(input));
const gap = (A, B) => Math.max(...A.flatMap((row, i) => row.map((value, k) => Math.abs(value - B[i][k]))));
/** The erf plateau of Saad and Solla (1995), whose students lie in the teachers' span. */
const plateau = (K, round) => {
  const [R, Q] = [round(1 / Math.sqrt(K * (2 * K - 1))), round(1 / (2 * K - 1))];
  return { R, S: R, Q, C: Q };
};

t.test("a rounded plateau is a valid start, with its symmetry exact", async (t) => {
  const moved = [];
  for (const K of [1, 2, 3, 4, 5, 6, 7, 10, 30, 1000, 1e6]) {
    for (const round of ROUNDINGS.slice(0, K > 30 ? 2 : 3)) {
      const init = plateau(K, round);
      const { R, S, Q, C } = numbers({ K, init });
      t.ok(S === R && Q === init.Q && C === Q && R <= Math.sqrt(Q / K) * (1 + 1e-10), `K = ${K}`);
      if (R !== init.R) moved.push(R / Math.sqrt(Q / K) - 1);
      if (K > 30) continue;
      const full = matrices({ K, init });
      t.same([new Set(full.R.flat()).size, new Set(full.Q.flat()).size], [1, 1]);
      t.ok(Math.abs(full.R[0][0] - R) < 1e-12, "as numbers and as matrices");
    }
  }
  t.ok(moved.length > 8 && moved.every((error) => Math.abs(error) < 1e-12), "a start moves to the edge, no further");
});

t.test("an asymmetry of 1e-12 survives, and decides whether the plateau is left", async (t) => {
  const flat = plateau(3, six);
  const tilted = { ...flat, R: flat.R + 1e-12 };
  const { R, S } = numbers({ K: 3, init: tilted });
  t.ok(S < flat.S && Math.abs(R - S - 1e-12) < 1e-15);
  const full = matrices({ K: 3, init: tilted });
  t.ok(Math.abs(full.R[0][0] - full.R[0][1] - 1e-12) < 1e-15);
  t.equal(new Set(full.R.flat()).size, 2);
  const narrow = numbers({ K: 3, init: { ...flat, C: flat.Q - 1e-12 } });
  t.ok(Math.abs(narrow.Q - narrow.C - 1e-12) < 1e-15);
  const end = (init) => dynamics({ K: 3, eta: 0.5, times: [4000], init }).points[0].epsilon;
  t.ok(end(flat) > 0.02 && end(tilted) < 1e-6);
});

t.test("the rounded overlaps of dependent vectors come back valid and close, and then stay", async (t) => {
  const random = createRandom(1);
  const upTo = (most) => 1 + Math.floor(most * random.uniform());
  const faults = [];
  let [repaired, refused] = [0, 0];
  for (let trial = 0; trial < 600; trial++) {
    const [K, M, dimension, round] = [upTo(6), upTo(5), upTo(6), ROUNDINGS[trial % 2]];
    const vectors = (count) => tabulate(count, () => tabulate(dimension, () => random.normal() / 2));
    const [students, teachers] = [vectors(K), vectors(M)];
    const overlaps = (A, B) => matrix(A.length, B.length, (i, k) => round(dot(A[i], B[k])));
    const [T, Q, R] = [overlaps(teachers, teachers), overlaps(students, students), overlaps(students, teachers)];
    try {
      const [experiment, model] = setting({ K, M, T, init: { Q, R } });
      const start = initialOverlaps(experiment, model);
      const again = matrices({ K, M, T: model.T, init: start });
      const isClose = gap(start.Q, Q) + gap(start.R, R) < 1e-4 && start.Q.every((row, i) => row[i] === Q[i][i]);
      if (!cholesky(teacherFirstCovariance(model, start))) faults.push(`${trial}: invalid`);
      if (!isClose || gap(again.Q, start.Q) + gap(again.R, start.R) > 0) faults.push(`${trial}: moved`);
      if (gap(start.R, R) > 0) repaired++;
    } catch (error) {
      if (error.name !== "InputError") throw error;
      refused++;
    }
  }
  t.strictSame(faults, []);
  t.ok(repaired > 300);
  t.ok(refused <= 2, "nearly dependent teachers can magnify the rounding of T past that of R");
});

t.test("numbers are repaired as their matrices are, also beside a correlated teacher", async (t) => {
  const input = { K: 3, T: { offDiagonal: 0.99 }, init: { R: 1, S: 0.989998, Q: 1, C: 0.990001 } };
  const [experiment, model] = setting(input);
  t.notOk(isRealizable(model, experiment.init));
  const [expanded, full] = [expandOverlaps(model, numbers(input)), matrices(input)];
  t.ok(gap(expanded.Q, full.Q) + gap(expanded.R, full.R) < 1e-12);
});

t.test("a rounded teacher, and triangles that were rounded apart, are taken", async (t) => {
  t.strictSame(setting({ K: 7, T: { offDiagonal: -0.166667 } })[1].T, { diagonal: 1, offDiagonal: -1 / 6 });
  const { diagonal, offDiagonal } = setting({ K: 7, T: matrix(7, 7, (n, m) => (n === m ? 1 : -0.166667)) })[1].T;
  t.ok(diagonal === 1 && Math.abs(offDiagonal + 1 / 6) < 1e-14);
  const { Q } = matrices({
    K: 2,
    M: 1,
    init: {
      Q: [
        [1, 0.300001],
        [0.299999, 1],
      ],
      R: [[0], [0]],
    },
  });
  t.ok(Q[0][1] === Q[1][0] && Math.abs(Q[0][1] - 0.3) < 1e-15);
});

t.test("a violation beyond rounding is refused with its size", async (t) => {
  const cases = [
    [
      numbers,
      { K: 3, init: { R: 0.2583, S: 0.2583, Q: 0.2, C: 0.2 } },
      /^init: .*[RS] is 0.258199, not 0.2583: a change of 0.0001,/,
    ],
    [numbers, { K: 1e6, init: { R: 7.1e-7, S: 7.1e-7, Q: 5e-7, C: 5e-7 } }, /^init: .*a change of 2.9e-9,/],
    [numbers, { K: 2, init: { R: 0.1, S: 0, Q: 0, C: 0 } }, /^init: .*R is 0, not 0.1/],
    [matrices, { K: 1, init: { R: [[2e-4]], Q: [[1e-8]] } }, /^init: .*R_1,1 is 0.0001, not 0.0002/],
    [matrices, { K: 1, init: { R: [[0]], Q: [[-1]] } }, /^init: .*Q_1,1 is 0, not -1/],
    [matrices, { K: 3, T: { offDiagonal: -0.501 } }, /^T: .*offDiagonal is -0.5, not -0.501: a change of 0.001,/],
    [
      matrices,
      {
        K: 2,
        T: [
          [1, 1.002],
          [1.002, 1],
        ],
      },
      /^T: .*T_2,1 is 1, not 1.002: a change of 0.002,/,
    ],
    [
      matrices,
      {
        K: 2,
        T: [
          [1, 0.3],
          [0.301, 1],
        ],
      },
      /^T: is not symmetric.*differ by 0.001,/,
    ],
  ];
  for (const [start, input, message] of cases) t.throws(() => start(input), { name: "InputError", message });
});
