// The variables in which a start is followed, and what is known of them beforehand.

import { eachAlone } from "../../lib/coupled/parts.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { meanEigenvalue } from "../model/parts.js";
import type { UniformModel } from "../model/start.js";
import type { Chart } from "./chart.js";
import { idleTeachers } from "./faint-overlaps.js";
import { generalChart } from "./general-chart.js";
import { Packing } from "./packing.js";
import { floorsOf, symmetricChart } from "./symmetric-chart.js";
import type { Kind } from "./symmetries.js";

export type State = Overlaps | SymmetricOverlaps;

export interface Route {
  chart: Chart<State>;
  /** The chart's system, with scales that do not shrink with an asymmetry. */
  plain: OdeSystem;
  /** Of the variables of one part, and the lists. */
  kinds: Kind[];
  /** The variables of a state that has at least the start's symmetry. */
  encode(state: State): Float64Array;
}

/** The site-symmetric chart keeps R − S to its relative accuracy by itself. */
export const DIFFERENCE: Kind = "R − S";
/** It does so down to this size where R − S may grow again. Each decade costs about 50 steps. */
const DEEPEST = 1e-100;

function symmetricRoute(model: UniformModel, start: SymmetricOverlaps, mayRegrow: boolean): Route {
  const floors = floorsOf(start);
  if (mayRegrow) floors.Delta = Math.min(floors.Delta, DEEPEST);
  const chart = symmetricChart(model, start, floors);
  const size = Math.max(start.Q, model.T.diagonal, 1 / meanEigenvalue(model));
  const plain = symmetricChart(model, start, { Delta: floors.Delta && size, E: floors.E && size }).system;
  const none = { R: 0, S: 0, Q: 0, C: 0, v: 0 };
  const parts: [Kind, Partial<SymmetricOverlaps>][] = [
    ["norm", floors.E ? { Q: 1 } : { Q: 1, C: 1 }],
    ["C", { Q: 1, C: 1 }],
    ["S", { R: 1, S: 1 }],
    [DIFFERENCE, { R: 1 }],
    ["v", { v: 1 }],
    ["bias", { bias: 1 }],
  ];
  const kinds: Kind[] = [];
  for (const [kind, part] of parts) {
    const [y] = eachAlone(chart.system.parts, chart.encode({ ...none, ...part }));
    kinds[y.findIndex(Boolean)] ??= kind;
  }
  return { chart, plain, kinds: [...kinds], encode: chart.encode };
}

function generalRoute(model: Model, start: Overlaps, isLast: boolean): Route {
  const chart = generalChart(model, start, isLast ? [] : idleTeachers(model));
  const kinds = new Packing(model)
    .entries()
    .map(({ block, row, column }) => (block === "Q" && row === column ? "norm" : block));
  const encode = (state: State): Float64Array => chart.encode("S" in state ? expandOverlaps(model, state) : state);
  return { chart, plain: chart.system, kinds, encode };
}

/**
 * `mayRegrow` says that the settings will change, so that an asymmetry which has died away can matter again. Unless the
 * stage `isLast`, so may the teacher.
 */
export function routeOf(model: Model, start: State, mayRegrow = false, isLast = true): Route {
  return "S" in start ? symmetricRoute(model as UniformModel, start, mayRegrow) : generalRoute(model, start, isLast);
}
