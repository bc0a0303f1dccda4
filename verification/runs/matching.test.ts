import t from "tap";
import { matrix } from "../../lib/arrays.js";
import { parseExperiment } from "../../theory/experiment/schema.js";
import { matchUnits, siteMeans } from "../../theory/model/matching.js";
import { buildModel } from "../../theory/model/model.js";

function match(R, options = {}, { v = R.map(() => 1), reference } = {}) {
  const model = buildModel(parseExperiment({ K: R.length, M: R[0].length, eta: 1, ...options }));
  const Q = matrix(R.length, R.length, (i, k) => (i === k ? 10 + i : 1));
  return matchUnits(model, [{ Q, R, v }], reference)[0];
}
const sites = (K, R, S) => matrix(K, K, (i, n) => (i === n ? R : S));
const rotated = ([first, ...rest]) => [...rest, first];

t.test("specialized and anti-specialized students go to the diagonal", async (t) => {
  const states = [sites(2, 0.6, 0.4), sites(3, 0.9, 0.1), sites(3, -0.33, 0.67), sites(5, -0.001, 0.1)];
  const mixed = sites(4, 1, 0).with(1, [0.5, -0.5, 0.5, 0.5]);
  for (const R of [...states, mixed]) t.same(match(rotated(R), { activation: "relu" }).R, R);
});

t.test("Q and v follow their students", async (t) => {
  const { Q, v } = match(rotated(sites(3, 1, 0)), {}, { v: [1, 2, 3] });
  t.same(
    [Q.map((row, i) => row[i]), v],
    [
      [12, 10, 11],
      [3, 1, 2],
    ],
  );
});

t.test("a student equal to a correlated teacher is matched to it", async (t) => {
  const T = [
    [1, -0.8, 0.5],
    [-0.8, 1, 0],
    [0.5, 0, 4],
  ];
  t.same(match(rotated(T), { T }).R, T);
  const close = [
    [1, -0.9, 0.3],
    [-0.9, 1, 0.1],
    [0.3, 0.1, 1],
  ];
  t.same(match(rotated(close), { T: close }).R, close);
});

t.test("spare students come last, in their teachers' order", async (t) => {
  const R = [
    [0.9, 0],
    [0, 0.8],
    [0.3, 0.1],
    [0, 0.4],
  ];
  t.same(match(R.toReversed()).R, R);
});

t.test("with few students, only teachers that are alike change places", async (t) => {
  const R = [
    [0, 0.1, 0.9],
    [0.1, 0.8, 0],
  ];
  t.same(match(R).R, [
    [0.8, 0, 0.1],
    [0.1, 0.9, 0],
  ]);
  t.same(match(R, { a: [1, 2, 3] }).R, R.toReversed());
});

t.test("a sign is flipped only where it is a symmetry", async (t) => {
  const [R, v] = [
    [
      [0.1, -0.9],
      [0.9, 0.1],
    ],
    [-1, 1],
  ];
  t.same(match(R, { etaOutput: 1 }, { v }), {
    Q: [
      [11, -1],
      [-1, 10],
    ],
    R: [
      [0.9, 0.1],
      [-0.1, 0.9],
    ],
    v: [1, 1],
  });
  t.same(match(R, {}, { v }).R, R.toReversed());
  t.same(match(R, { activation: "relu", etaOutput: 1 }, { v }).R.flat().toSorted(), R.flat().toSorted());
});

t.test("a reference decides the labels", async (t) => {
  const reference = rotated(sites(3, 0.8, 0.1));
  t.same(match(sites(3, 1, 0), {}, { reference }).R, rotated(sites(3, 1, 0)));
});

t.test("site means split the diagonal from the rest", async (t) => {
  t.same(siteMeans({ Q: [[2]], R: [[1, 2, 4]] }), { R: 1, S: 3, Q: 2, C: null });
});
