import { tabulate } from "../../lib/arrays.js";
import { type Partition, refineByFlow, splitClasses } from "../../lib/ode/partition.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { hasKinks } from "./chart.js";
import { positionsOf } from "./general-chart.js";

/** Overlaps this close, in units of their scales, are nearly equal. */
const NEARLY = 1e-5;

/** Which order parameter a variable is: a norm Q_ii, another entry of Q, an entry of R, or an output weight. */
export type Kind = "norm" | "Q" | "R" | "v";

export function kindsOf(model: Model, size: number): Kind[] {
  const at = positionsOf(model);
  const kinds = tabulate<Kind>(size, (j) => (j < at.R(0, 0) ? "Q" : j < at.v(0) ? "R" : "v"));
  for (let i = 0; i < model.K; i++) kinds[at.Q(i, i)] = "norm";
  return kinds;
}

/**
 * The overlaps that are equal at `y`, exactly or nearly, and that the flow would keep equal. This finds exchangeable
 * students or teachers, identical students, and their mirror images for an odd activation.
 */
export function findSymmetry(
  model: Model,
  system: OdeSystem,
  kinds: Kind[],
  y: Float64Array,
  match: "exact" | "near",
): Partition {
  const [scale, noise] = [y.slice(), y.slice()];
  system.measure(y, scale, noise);
  // With a kink the flow is not smooth where two students meet, so nearly identical students cannot be linearized.
  const families = { norm: match === "near" && hasKinks(model) ? -1 : -2, Q: -2, R: -3, v: -4 };
  // Students that all start at w = 0 are identical, so Q_ik goes with Q_ii instead of staying zero.
  const areAllZero = kinds.every((kind, j) => kind !== "norm" || y[j] === 0);
  const partition = {
    leader: Int32Array.from(kinds, (kind) => families[kind]),
    sign: Int8Array.from(kinds, (kind) => (kind === "norm" || (kind === "Q" && areAllZero) ? 1 : 0)),
  };
  splitClasses(
    partition,
    y,
    scale.map((size) => (match === "near" ? NEARLY * size : 0)),
  );
  // Longer vectors make room for the random displacement within the valid covariances.
  const interior = y.map((value, j) => (kinds[j] === "norm" ? value + 0.3 * Math.max(scale[j], 1) : value));
  refineByFlow(partition, system, system.cheapFlow ?? system.flow, interior, (rounding) => 32 * rounding);
  // The η² term may come from a quadrature that treats equivalent fields a little differently.
  if (system.cheapFlow)
    refineByFlow(partition, system, system.flow, interior, (rounding, size) => 32 * rounding + 1e-4 * size);
  return partition;
}

/** Why a start cannot specialize fully, if its exact symmetry is in the way. */
export function symmetryNote(model: Model, { leader, sign }: Partition): string | undefined {
  const { K, M } = model;
  const at = positionsOf(model);
  const label = (i: number, n: number): number => (sign[at.R(i, n)] ? leader[at.R(i, n)] : -1);
  const repeats = (lines: number[][]): boolean => new Set(lines.map(String)).size < lines.length;
  if (repeats(tabulate(M, (n) => tabulate(K, (i) => label(i, n))))) return stuckNote("teacher");
  return repeats(tabulate(K, (i) => tabulate(M, (n) => label(i, n)))) ? stuckNote("student") : undefined;
}

export function stuckNote(network: "student" | "teacher"): string {
  return `The start is exactly symmetric between ${network} units. The ODEs keep that symmetry, so they stay on its plateau for ever. If the plateau is unstable, an asymmetry in init ends it, even one of 1e-12. So does the noise at finite N, unless the students are identical.`;
}
