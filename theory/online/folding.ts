// Where all units but two are alike, four units stand for any number: units 0 and 1 are themselves, and units 2 and 3
// share the rest. The rates of unit 0, alone and with unit 1, are then exact, at a cost that does not depend on K or M.

import { matrix, tabulate, vector } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { changed } from "../../lib/changed.js";
import type { Averages, Fields } from "../activations/activation.js";
import type { Model } from "../model/model.js";
import { expandOverlaps, mapParts, type Overlaps, type SymmetricOverlaps, withBias } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import { holdsNorms } from "../rule/rule.js";

export const FOLDED_UNITS = 4;

/** How many of `count` units the folded unit `i` stands for, in a sum over one unit. */
export const shareOf = (i: number, count: number): number => (i === FOLDED_UNITS - 1 ? count - i : 1);

/**
 * How many pairs the folded pair (p, q) stands for, in a sum over two units from networks of `first` and `second`.
 * Unit 2 stands for each of the rest, and unit 3 only for another of the rest beside it.
 */
export function pairCount(p: number, q: number, first: number, second: number): number {
  const [restP, restQ] = [first - 2, second - 2];
  if (p < 2 || q < 2) return [1, 1, restP, 0][p] * [1, 1, restQ, 0][q];
  const sameSite = Math.min(restP, restQ);
  if (p === q) return p === 2 ? sameSite : 0;
  return (restP * restQ - sameSite) / (restP > 1 && restQ > 1 ? 2 : 1);
}

/** `fourPoint` for folded fields. It is computed only for the students 0 and 1, and only held norms need it for Q_11. */
function foldedFourPoint(model: Model, students: number, teachers: number): Averages["fourPoint"] {
  const areTeachersFolded = hasUniformTeacher(model);
  const units = [
    ...tabulate(students, (site) => ({ site, count: model.K })),
    // A teacher that differs from the others is itself, as unit 0 is.
    ...tabulate(teachers, (site) => ({ site: areTeachersFolded ? site : 0, count: model.M })),
  ];
  const factors = vector(units.length ** 2, (at) => {
    const p = units[Math.floor(at / units.length)];
    const q = units[at % units.length];
    return pairCount(p.site, q.site, p.count, q.count) / (shareOf(p.site, p.count) * shareOf(q.site, q.count));
  });
  const rows = holdsNorms(model) ? 2 : 1;
  // The same list each time, since a kernel lays out its memory for each new one.
  const neededOf = cached(1, (all: Fields["pairs"]) => {
    const pairs = all.filter(([i, k]) => i < rows && k < 2);
    return { pairs, places: pairs.map((pair) => all.indexOf(pair)), sums: new Float64Array(pairs.length) };
  });
  const weights = new Float64Array(factors.length);
  return (fields, out) => {
    for (let at = 0; at < weights.length; at++) weights[at] = fields.weights[at] * factors[at];
    const { pairs, places, sums } = neededOf(fields.pairs);
    const { size, students, sigma, means, tolerance } = fields;
    model.averages.fourPoint({ size, students, sigma, means, weights, pairs, tolerance }, sums);
    out.fill(0);
    for (let at = 0; at < places.length; at++) out[places[at]] = sums[at];
  };
}

/** The model with its students folded, and its teachers too if they are alike. */
export function foldModel(model: Model): Model {
  const K = Math.min(model.K, FOLDED_UNITS);
  const M = hasUniformTeacher(model) ? Math.min(model.M, FOLDED_UNITS) : model.M;
  const a = hasUniformTeacher(model) ? tabulate(M, (n) => model.a * shareOf(n, model.M)) : model.a;
  const averages = changed(model.averages, { fourPoint: foldedFourPoint(model, K, M) });
  return changed(model, { K, M, a, averages });
}

/** A state in which the students are alike, as one of the `folded` model. */
export function foldState(model: Model, folded: Model, state: SymmetricOverlaps | Overlaps): Overlaps {
  return mapParts("S" in state ? expandOverlaps(folded, state) : state, ({ Q, R, v, bias }) => ({
    Q: matrix(folded.K, folded.K, (i, k) => Q[i][k]),
    R: R.slice(0, folded.K),
    v: vector(folded.K, (i) => v[i] * shareOf(i, model.K)),
    ...withBias(bias?.slice(0, folded.K)),
  }));
}
