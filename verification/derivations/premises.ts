// Implications. The conclusion is tested at the points that satisfy the premises, on every branch that a search finds.
import { Matrix, pseudoInverse } from "ml-matrix";
import { maxAbs } from "../../lib/arrays.js";
import { arithmetic, maybeZero, parseBall, toDecimal, toNumber } from "./ball.js";
import { at, compareAt } from "./compare.js";
import { differentiate } from "./derivative.js";
import { primitiveParts } from "./derived.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { certainSign } from "./landmarks.js";
import { allowance } from "./limits.js";
import { hasFineNumber } from "./probes.js";
import { ALLOWED, judge, type Relation } from "./relation.js";
import type { Outcome } from "./result.js";
import { type Domain, fullSamples, plainestFirst, restricted, variablesOf } from "./samples.js";
import { branchingParts, search, signedParts } from "./search.js";
import { createSpace, type Space } from "./space.js";
import { apply, constant, type Term } from "./term.js";

const STARTS = 48;
const MAX_JUMPS = 4;
const WORK = 600_000;
/** Newton's method halves the distance to a double root with each step, so it gets many. */
const NEWTON_STEPS = 80;
/** With long numbers, each step with the same slopes gains a dozen digits. */
const POLISHING_STEPS = 8;
const DIGITS = PRECISIONS[1];
/** A solution whose coordinate has drifted this far is running off to an end of its range. */
const RUNAWAY = 25;

/** An inequality is also tried where it would just hold, and just fail. */
const SHORTFALLS = [0, 1e-10];

const excessOf = ({ left, right }: Relation): Term => apply("-", left, right);

/** The shortest step that would remove `residuals`, if the equations were linear with these `slopes`. */
function newtonStep(slopes: number[][], residuals: number[]): number[] | undefined {
  if (![...slopes.flat(), ...residuals].every(Number.isFinite)) return undefined;
  const scales = slopes.map((row) => maxAbs(row) || 1);
  const inverse = pseudoInverse(new Matrix(slopes.map((row, i) => row.map((x) => x / scales[i]))), 1e-11);
  return inverse.mmul(Matrix.columnVector(residuals.map((x, i) => -x / scales[i]))).to1DArray();
}

/** A function that moves a point onto the zeros of `equations`, or gives nothing. Integers stay as they are. */
function createSolver(equations: Term[], space: Space): (start: Point) => Point | undefined {
  const { names, integers } = space;
  const residuals = space.compile(equations);
  const gradients = equations.map((equation) => space.compile(names.map((name) => differentiate(equation, name))));
  const slopes = (): number[][] => gradients.map((row) => row().map(({ value }, j) => (integers[j] ? 0 : value)));
  const { add } = arithmetic(DIGITS);

  /** In coordinates, so that the point stays in its ranges. */
  const approach = (start: Point): number[] | undefined => {
    let u = space.coordinatesOf(start);
    const at = (coordinates: number[]): number[] => {
      space.moveTo(coordinates);
      return residuals().map(({ value }) => value);
    };
    for (let i = 0; i < NEWTON_STEPS && maxAbs(u) < RUNAWAY; i++) {
      const columns = u.map((x, j) => [at(u.with(j, x + 1e-6)), at(u.with(j, x - 1e-6))]);
      const jacobian = equations.map((_, k) =>
        columns.map(([ahead, behind], j) => (integers[j] ? 0 : (ahead[k] - behind[k]) / 2e-6)),
      );
      const step = newtonStep(jacobian, at(u));
      if (!step) return undefined;
      if (residuals().every((each) => certainSign(each) === 0) || maxAbs(step) < 1e-13) return space.moveTo(u);
      u = u.map((x, j) => x + step[j] / Math.max(1, maxAbs(step)));
    }
  };
  const holds = (point: Point): boolean =>
    equations.map(evaluator(point, DIGITS)).every((excess) => typeof excess !== "string" && maybeZero(excess));

  /** The point to many digits, with what is left of Newton's step as its error. */
  const polish = (values: number[]): Point | undefined => {
    space.set(values);
    const jacobian = slopes();
    let x = values.map((value) => parseBall(String(value)));
    const texts = (): string[] => x.map((ball) => toDecimal(ball, DIGITS - 10));
    let step: number[] | undefined;
    for (let i = 0; i < POLISHING_STEPS; i++) {
      const excesses = equations.map(evaluator(new Map(texts().map((text, j) => [names[j], text])), DIGITS));
      step = newtonStep(
        jacobian,
        excesses.map((excess) => (typeof excess === "string" ? Number.NaN : toNumber(excess))),
      );
      if (!step) return undefined;
      x = x.map((ball, j) => add(ball, parseBall(String(step?.[j]))));
    }
    const left = maxAbs(step ?? []);
    if (left > 1e-6 * Math.max(1, maxAbs(values))) return undefined;
    const errors = values.map((value) => (1e3 * left + 1e-90 * Math.max(1, Math.abs(value))).toExponential(0));
    const point = space.pointOf(texts().map((text, j) => (integers[j] ? text : `${text}±${errors[j]}`)));
    return point && holds(point) ? point : undefined;
  };
  return (start) => {
    if (holds(start)) return start;
    const values = integers.every(Boolean) ? undefined : approach(start);
    if (!values) return undefined;
    // Round values, if they solve the equations, are exact even at a multiple root or at the end of a range.
    const round = space.pointOf(values.map((value, j) => (integers[j] ? value : Number(value.toFixed(4)))));
    return round && holds(round) ? round : polish(values);
  };
}

/** Whether the inequalities among `premises` hold. */
const meets = (premises: readonly Relation[], point: Point): boolean =>
  premises.every(
    ({ left, relation, right }) => relation === "=" || ALLOWED[relation].includes(compareAt(left, right, point).status),
  );

/** Points that satisfy `premises`, with values for the variables of `others` too. */
export function solutions(premises: readonly Relation[], others: readonly Term[], domain: Domain): Point[] {
  const excesses = premises.map(excessOf);
  const terms = [...excesses, ...others];
  const watched = [...new Set([...signedParts(terms), ...branchingParts(terms)])];
  const starts = [...fullSamples(terms, domain, STARTS), ...search({ terms, watched }, domain).points];
  const equations = excesses.filter((_, i) => premises[i].relation === "=");
  const solve = createSolver(equations, createSpace(terms, domain));
  const isSpent = allowance(WORK);
  return plainestFirst(starts)
    .flatMap((start) => (isSpent() ? [] : (solve(start) ?? [])))
    .filter((point) => meets(premises, point));
}

export const NO_SOLUTION = "No point in the ranges was found that satisfies the premises, so nothing was tested.";

const marginOf = ({ left, relation, right }: Relation): Term =>
  "<≤".includes(relation) ? apply("-", right, left) : apply("-", left, right);

/** Points that satisfy the premises and at which an inequality is likeliest to fail. */
function criticalPoints(premises: readonly Relation[], claim: Relation, domain: Domain): Point[] {
  const margin = marginOf(claim);
  const beyond = SHORTFALLS.flatMap((shortfall) =>
    solutions([...premises, { left: margin, relation: "=", right: constant(-shortfall) }], [], domain),
  );
  if (premises.some(({ relation }) => relation === "=")) return beyond;
  // The greatest of these is negative where the premises hold and the claim does not.
  const worst = premises.reduce((rest, premise) => apply("max", rest, apply("negate", marginOf(premise))), margin);
  const { points } = search({ terms: [worst], watched: signedParts([worst]), margin: worst }, domain);
  return [...beyond, ...points.filter((point) => meets(premises, point))];
}

/** The failure of `claim` exactly on one of its jumps, such as x = 1/3, where no decimal lies. */
export function failureOnJump(claim: Relation, domain: Domain): Outcome | undefined {
  if ([claim.left, claim.right].some(({ sums, integrals }) => sums + integrals > 0)) return undefined;
  return primitiveParts([claim.left, claim.right])
    .filter(({ operation, variables }) => ["sign", "step"].includes(operation) && variables.size > 0)
    .slice(0, MAX_JUMPS)
    .map(({ args }) => decideImplication([{ left: args[0], relation: "=", right: constant(0) }], claim, domain))
    .find(({ verdict }) => verdict === "failed");
}

/** Whether `claim` holds wherever `premises` do. */
export function decideImplication(premises: readonly Relation[], claim: Relation, domain: Domain): Outcome {
  const { left, relation, right } = claim;
  const terms = [...premises.map(excessOf), left, right];
  const names = variablesOf(terms, domain.scope);
  const critical = relation === "=" ? [] : criticalPoints(premises, claim, domain);
  const found = [...solutions(premises, [excessOf(claim)], domain), ...critical].map((point) =>
    restricted(point, names),
  );
  const different = new Map(found.map((point) => [at(point), point]));
  const comparisons = [...different.values()].map((point) => compareAt(left, right, point, true));
  const doubt = hasFineNumber(terms) ? "A number is too large, small or long for the search for solutions." : undefined;
  const outcome = judge(claim, comparisons, doubt);
  const method = `${outcome.method}, where the premises hold`;
  return found.length > 0 ? { ...outcome, method } : { ...outcome, method, hints: [NO_SOLUTION] };
}
