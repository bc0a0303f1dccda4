// At a state that permutations of the units leave alone, the Jacobian splits into a few small blocks, one for each way
// in which a perturbation can single out units (an irreducible representation of the permutations). One pattern of each
// kind is enough, and none singles out more than the units 0 and 1, so all of them fit a folded model.

import { type Matrix, matrix, maxAbs, tabulate, vector } from "../../lib/arrays.js";
import { valueAt } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import { moves } from "../rule/rule.js";
import { shareOf } from "./folding.js";
import type { Mode } from "./jacobian.js";
import { holdsEachNorm } from "./spread.js";

/** Modes that the Jacobian maps among themselves. */
export type Family = Mode<Overlaps>[];

/** A pattern over pairs of units, and the part of a matrix that shows it apart from the rest of its family. */
interface Pattern {
  entry(i: number, k: number): number;
  part(X: Matrix): number;
}

type Entry = Pattern["entry"];
const offDiagonal =
  (entry: Entry): Entry =>
  (i, k) =>
    i === k ? 0 : entry(i, k);
const diagonal = (x: (i: number) => number): Pattern => ({
  entry: (i, k) => (i === k ? x(i) : 0),
  part: (X) => X[0][0],
});
const symmetric = (entry: Entry): Pattern => ({ entry: offDiagonal(entry), part: (X) => X[0][1] + X[1][0] });
const antisymmetric = (entry: Entry): Pattern => ({ entry: offDiagonal(entry), part: (X) => X[0][1] - X[1][0] });

/** Unit 0 against all the others. It sums to zero. */
const oneAgainstRest =
  (count: number) =>
  (i: number): number =>
    i === 0 ? 1 : -1 / (count - 1);

/** The pair (0, 1) against all other pairs. Each row sums to zero. */
const pairAgainstRest = (K: number): Pattern =>
  symmetric((i, k) => [2 / ((K - 2) * (K - 3)), -1 / (K - 2), 1][Number(i < 2) + Number(k < 2)]);

/** The cycle 0 → 1 → any other → 0. */
const cycle = (K: number): Pattern =>
  antisymmetric((i, k) => ([1, -1][(Math.min(k, 2) - Math.min(i, 2) + 2) % 3] ?? 0) / (i < 2 && k < 2 ? 1 : K - 2));

/** Turns patterns into modes of the `folded` model. Those that vanish at this K, or that the rule holds fixed, are left out. */
function modeMaker(model: Model, folded: Model) {
  const { K, M } = folded;
  const none: Overlaps = { Q: matrix(K, K, () => 0), R: matrix(K, M, () => 0), v: vector(K, () => 0) };
  const inMatrix = (name: "Q" | "R", { entry, part }: Pattern): Family => {
    const X = matrix(K, name === "Q" ? K : M, entry);
    const isHeld = name === "Q" && holdsEachNorm(model) && X[0][0] !== 0;
    if (isHeld || !X.some(maxAbs)) return [];
    const shift = name === "Q" ? { ...none, Q: X } : { ...none, R: X };
    return [{ shift, read: (rate) => part(rate[name]) / part(X) }];
  };
  const inList = (block: "v" | "bias", x: (i: number) => number): Family =>
    moves(model, block)
      ? [{ shift: { ...none, [block]: vector(K, x) }, read: (rate) => valueAt(rate, { block, row: 0 }) }]
      : [];
  return {
    R: (...patterns: Pattern[]): Family => patterns.flatMap((pattern) => inMatrix("R", pattern)),
    Q: (...patterns: Pattern[]): Family => patterns.flatMap((pattern) => inMatrix("Q", pattern)),
    /** The modes of the output weights and of the biases. A folded unit's weight is that of all which it stands for. */
    lists: (x: (i: number) => number): Family => [
      ...inList("v", (i) => x(i) * shareOf(i, model.K)),
      ...inList("bias", x),
    ],
  };
}

/** The families at a site-symmetric state with K = M. The first keeps the symmetry. */
export function siteFamilies(model: Model, folded: Model): Family[] {
  const { K } = model;
  const { R, Q, lists } = modeMaker(model, folded);
  const x = oneAgainstRest(K);
  const [all, one] = [
    [diagonal(() => 1), symmetric(() => 1)],
    [diagonal(x), symmetric((i, k) => x(i) + x(k))],
  ];
  return [
    [...R(...all), ...Q(...all), ...lists(() => 1)],
    K > 1 && [
      ...R(
        ...one,
        antisymmetric((i, k) => x(i) - x(k)),
      ),
      ...Q(...one),
      ...lists(x),
    ],
    K > 2 && R(cycle(K)),
    K > 3 && [...R(pairAgainstRest(K)), ...Q(pairAgainstRest(K))],
  ].filter((family) => family !== false);
}

/**
 * The families at a state whose students have equal rows of R. The first keeps the symmetry. Where the teachers are
 * alike too, the mode R − S is left out: it stands alone, and the site-symmetric flow has its rate in closed form.
 */
export function alikeFamilies(model: Model, folded: Model): Family[] {
  const { K, M } = model;
  const { R, Q, lists } = modeMaker(model, folded);
  const isUniform = hasUniformTeacher(model);
  const toward = (x: (i: number) => number, y: (n: number) => number, n: number): Pattern => ({
    entry: (i, m) => x(i) * y(m),
    part: (X) => X[0][n],
  });
  const family = (x: (i: number) => number): Family => [
    ...(isUniform ? R(toward(x, () => 1, 0)) : R(...tabulate(M, (n) => toward(x, (m) => Number(m === n), n)))),
    ...Q(
      diagonal(x),
      symmetric((i, k) => x(i) + x(k)),
    ),
    ...lists(x),
  ];
  return [
    family(() => 1),
    K > 1 && family(oneAgainstRest(K)),
    K > 3 && Q(pairAgainstRest(K)),
    isUniform && M > 1 && R(toward(() => 1, oneAgainstRest(M), 0)),
  ].filter((each) => each !== false);
}
