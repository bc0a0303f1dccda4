import { maxAbs, vector } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { BLOCK_NAMES, type BlockName, entriesOf, entryName, valueAt } from "../model/blocks.js";
import { isCovariance } from "../model/given-state.js";
import { type Model, withBiases } from "../model/model.js";
import { type Overlaps, teacherFirstCovariance } from "../model/overlaps.js";
import { movingBlocks } from "./rule.js";
import type { Blocks, GeneralForm, Term } from "./term.js";

/**
 * A user's addition to the on-line ODEs.
 *
 * @example const drift = { name: "drift", rate: ({ R }) => ({ R: R.map((row) => row.map((r) => -0.01 * r)) }) };
 */
export interface OwnTerm {
  name: string;
  /** The blocks beside Q and R that it changes: "v" for the output weights, and "bias". */
  moves?: readonly BlockName[];
  /** What it adds to dQ/dt, dR/dt, dv/dt and dβ/dt. A block that it leaves out gets nothing. */
  rate(state: Overlaps, time: number): Partial<Overlaps>;
}

/** dQ_ik/dt and dQ_ki/dt may differ by this share of the largest entry, since their sums round differently. */
const ASYMMETRY = 1e-6;

function hasShapeOf(value: unknown, like: number | ArrayLike<number | Float64Array>): boolean {
  if (typeof like === "number") return typeof value === "number";
  return Array.isArray(value) && value.length === like.length && value.every((part, i) => hasShapeOf(part, like[i]));
}

function isSymmetric(Q: number[][]): boolean {
  const slack = ASYMMETRY * maxAbs(Q.flat()) + Number.EPSILON;
  return !Q.some((row, i) => row.some((value, k) => Math.abs(value - Q[k][i]) > slack));
}

/** A copy of the blocks as plain arrays. */
function toOverlaps({ Q, R, v, bias }: Blocks, hasBiases: boolean): Overlaps {
  const copy = (list: Float64Array): number[] => vector(list.length, (i) => list[i]);
  return { Q: Q.map(copy), R: R.map(copy), v: copy(v), ...(hasBiases && { bias: copy(bias) }) };
}

function generalForm(term: OwnTerm, model: Model): GeneralForm {
  const entries = new Map(movingBlocks(model).map((name) => [name, entriesOf(name, model.K, model.M)]));
  const refusal = (problem: string): InputError => new InputError(`terms: ${term.name} ${problem}.`);
  return {
    addRate(state, rate) {
      // A trial step that has already failed is rejected without this term.
      if (!state.fields.sigma.every(Number.isFinite)) return;
      const added = term.rate(toOverlaps(state, model.hasBiases), state.time) as Overlaps;
      if (added?.constructor !== Object) throw refusal("must return an object of rates, such as { R: [[…]] }");
      for (const name of Object.keys(added) as BlockName[]) {
        const moving = entries.get(name);
        if (!BLOCK_NAMES.includes(name)) throw refusal(`returns ${name}, but the blocks are ${BLOCK_NAMES.join(", ")}`);
        if (!moving) throw refusal(`returns ${name}, so it must declare moves: ["${name}"]`);
        if (!hasShapeOf(added[name], state[name])) throw refusal(`must return ${name} as numbers in the state's shape`);
        if (name === "Q" && !isSymmetric(added.Q)) throw refusal("must return a symmetric Q");
        for (const entry of moving) {
          const value = valueAt(added, entry);
          // The solvers try a shorter step first, since only a trial may have left the term's domain.
          if (!Number.isFinite(value))
            throw new ComputationError(`${term.name} gives ${value} for ${entryName(entry)}.`);
          if (entry.column === undefined) (rate[name] as Float64Array)[entry.row] += value;
          else (rate[name] as Float64Array[])[entry.row][entry.column] += value;
        }
      }
    },
  };
}

const isOwnTerm = (term: Partial<OwnTerm> | undefined): boolean =>
  typeof term?.name === "string" &&
  typeof term.rate === "function" &&
  [term.moves ?? []].flat().every((name) => BLOCK_NAMES.includes(name));

/** The model with a user's terms in its rule. Nothing is known of them, so they count as changing in time. */
export function withOwnTerms(model: Model, terms: readonly OwnTerm[] = []): Model & { ownTerms?: Term[] } {
  if (!Array.isArray(terms) || !terms.every(isOwnTerm)) {
    throw new InputError('terms: must be a list of { name, rate(state, time) }, with moves: ["v"] if one changes v.');
  }
  if (terms.length && model.spectrum) {
    throw new InputError("spectrum: cannot be combined with terms, which do not say how each part of the input moves.");
  }
  const toTerm = (term: OwnTerm): Term => ({
    isIn: () => true,
    moves: term.moves ?? [],
    restsAtTeacher: () => false,
    dependsOnTime: () => true,
    general: (whole) => generalForm(term, whole),
  });
  const full = terms.some((term) => term.moves?.includes("bias")) ? withBiases(model) : model;
  return terms.length ? { ...full, ownTerms: terms.map(toTerm) } : model;
}

/** Refuses options that are left over, since a misspelt `terms` would give the result of another rule. */
export function refuseOptions(unknown: object, known: string): void {
  const [key] = Object.keys(unknown);
  if (key) throw new InputError(`${key}: is not an option. The second argument takes ${known}.`);
}

/** Refuses a curve that the terms have led out of the overlaps that vectors can have, where ε_g has no meaning. */
export function checkOwnCurve(model: Model, points: (Overlaps & { time: number })[], looseness: number): void {
  const outside = points.find((point) => !isCovariance(teacherFirstCovariance(model, point), Math.max(1, looseness)));
  if (!outside) return;
  throw new InputError(
    `terms: by t = ${formatNumber(outside.time)} they lead to overlaps that no vectors have. Their dQ/dt and dR/dt must describe the same motion.`,
  );
}

/** What a result must say, since its experiment cannot repeat the terms. */
export function ownTermsNote(terms: readonly OwnTerm[] = []): string[] {
  if (!terms.length) return [];
  const names = terms.map(({ name }) => name).join(", ");
  return [`The rule has added terms (${names}), which the experiment does not list. No plateau was looked for.`];
}
