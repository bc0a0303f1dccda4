// The search for points at which a claim may fail, although it holds at the samples. It runs in double precision and
// only proposes: each point is then judged with long numbers.
import { distinct } from "../../lib/arrays.js";
import { kinkOf, kinksOf, primitiveParts } from "./derived.js";
import type { Point } from "./evaluate.js";
import { certainSign, type Estimate, landmarks, profilesOf } from "./landmarks.js";
import { allowance } from "./limits.js";
import { type Domain, fullSamples, plainestFirst } from "./samples.js";
import { descend } from "./simplex.js";
import { createSpace, type Space } from "./space.js";
import type { Term } from "./term.js";

export interface Findings {
  /** With values for the variables of the ranges too. */
  points: Point[];
  /** A minimum at which the margin cannot be told from zero, and one into which it falls without settling. */
  touch?: Point;
  plunge?: Point;
  /** Whether every variable was scanned before the work allowed ran out. */
  complete: boolean;
  /** Whether a watched part has a zero or a turning point, at which there may be a pole. */
  hasLandmarks: boolean;
}

/** What to look for: where `margin` is least, or else where `difference` is not zero. */
export interface Quarry {
  terms: readonly Term[];
  watched: readonly Term[];
  margin?: Term;
  difference?: Term;
}

const WORK = 250_000;
/** The samples through which lines are scanned, and from which a descent starts. */
const STARTS = 6;
const LANDMARKS_PER_TERM = 12;
const MINIMA_PER_LINE = 60;
const MAX_PATTERNS = 120;
const MAX_SUSPECTS = 12;
/** Steps to each side of a landmark, in coordinates. */
const SIDESTEPS = [0.2, 0.03, 1e-3, 1e-6, 1e-10];
/** The corners of the ranges are visited at the coordinates that lie 10⁻⁶ and 10⁻¹³ from the ends. */
const CORNER_DEPTHS = [14, 30];
const MAX_CORNERS = 64;
const DESCENT_STEPS = 120;

const isFree = (part: Term): boolean =>
  part.variables.size > 0 && part.sums + part.integrals === 0 && [...part.variables].every((name) => name[0] !== "#");

/** The parts of `terms` whose sign does not follow from the signs of their own parts. */
export function signedParts(terms: readonly Term[]): Term[] {
  const parts = primitiveParts([...terms, ...kinksOf(terms)]);
  return parts.filter((part) => isFree(part) && ["variable", "+", "-", "ln", "sin", "max"].includes(part.operation));
}

/** The parts on which it depends which branch of a function is taken. An identity can only change its truth there. */
export function branchingParts(terms: readonly Term[]): Term[] {
  const branches = ({ operation, args }: Term): boolean =>
    operation === "^" ? !/^\d+$/.test(args[1].text) : ["sqrt", "ln", "atan"].includes(operation);
  const parts = primitiveParts(terms);
  const ends = parts.flatMap(({ operation, args }) => (operation === "integral" ? args.slice(1) : []));
  const inside = parts.flatMap((part) => (branches(part) && !kinkOf(part) ? [part.args[0]] : []));
  const roots = [...kinksOf(terms), ...ends, ...inside];
  return distinct([...roots.filter(isFree), ...signedParts(roots)]);
}

const rounded = (x: number, digits: number): number =>
  Math.abs(x) < 10 ** -digits ? 0 : Number(x.toPrecision(digits));

/** Keeps the plainest point for each pattern of signs, and the shortest at which the claim looks false. */
function createCollector(space: Space, { watched, margin, difference }: Quarry) {
  const target = margin ?? difference;
  const evaluate = space.compile(target ? [...watched, target] : watched);
  const patterns = new Map<number, number[]>();
  const suspects: { values: number[]; score: number }[] = [];
  const note = (values: number[]): Estimate[] => {
    const results = evaluate();
    // A hash of the signs.
    let pattern = 0;
    for (let i = 0; i < watched.length; i++)
      pattern = (Math.imul(pattern, 1_000_003) + certainSign(results[i]) + 1) | 0;
    if (!patterns.has(pattern) && patterns.size < MAX_PATTERNS && space.pointOf(values)) patterns.set(pattern, values);
    const sign = target ? certainSign(results[watched.length]) : 0;
    if (margin ? sign < 0 : sign !== 0) suspects.push({ values, score: values.join().length });
    return results;
  };
  /** Notes the place, and the round numbers next to it, since a special value is most often one of those. */
  const visit = (coordinates: readonly number[], isSpecial = false): number[][] => {
    const exact = space.moveTo(coordinates);
    const versions = (isSpecial ? [3, 6, 12, 17] : [17]).map((digits) =>
      exact.map((x, i) => (space.integers[i] || digits === 17 ? x : rounded(x, digits))),
    );
    for (const values of versions) {
      space.set(values);
      note(values);
    }
    return versions;
  };
  const found = (): number[][] => [
    ...suspects
      .sort((a, b) => a.score - b.score)
      .filter((_, i) => i < MAX_SUSPECTS || i % 50 === 0)
      .slice(0, 3 * MAX_SUSPECTS)
      .map(({ values }) => values),
    ...patterns.values(),
  ];
  return { visit, note, found, hasSuspect: () => suspects.length > 0 };
}

/** How a margin behaves at a minimum, from its values at ever smaller distances. */
function shapeOf(at: (step: number) => Estimate): "touch" | "plunge" | undefined {
  const beside = (step: number): Estimate => [at(-step), at(step)].reduce((a, b) => (a.value < b.value ? a : b));
  const [bottom, wide, far, near, nearest] = [0, 0.05, 1e-5, 1e-9, 1e-13].map(beside);
  const [early, late] = [far.value - near.value, near.value - nearest.value];
  if (early > 0 && late > 0.1 * early && late > 4 * (near.error + nearest.error)) return "plunge";
  // A square root falls the least on the way to its zero: to 10⁻⁸ at a distance of one rounding.
  const isLevel =
    (certainSign(bottom) === 0 && bottom.error < wide.value) ||
    bottom.value < 1e-6 * Math.min(wide.value, 1e2 * far.value);
  return isLevel && certainSign(wide) > 0 ? "touch" : undefined;
}

/**
 * Scans each variable over its whole range, on lines through some samples. On a line it visits the zeros and turning
 * points of every watched part, and both sides of each. With several variables it also descends from the samples.
 */
export function search(quarry: Quarry, domain: Domain, lines = STARTS): Findings {
  const { terms, watched, margin } = quarry;
  const space = createSpace(terms, domain);
  const { visit, note, found, hasSuspect } = createCollector(space, quarry);
  const isSpent = allowance(WORK);
  const alone = [...watched, ...(margin ? [margin] : [])].map((part) => {
    const run = space.compile([part]);
    return (coordinates: readonly number[]): Estimate => {
      space.moveTo(coordinates);
      const [{ value, error }] = run();
      return { value, error };
    };
  });
  const findings: Findings = { points: [], complete: true, hasLandmarks: false };
  const minima: number[][] = [];

  const examine = (coordinates: number[], axes: number[]): void => {
    const versions = visit(coordinates, true);
    const shapes = axes
      .filter((axis) => !space.integers[axis])
      .map((axis) => shapeOf((step) => alone[watched.length](coordinates.with(axis, coordinates[axis] + step))));
    for (const shape of shapes) {
      if (!shape) continue;
      findings[shape] ??= versions
        .slice(1)
        .map(space.pointOf)
        .find((point) => point);
      if (minima.length < MAX_PATTERNS) minima.push(...versions);
    }
  };
  const scan = (start: number[], axis: number): number[][] => {
    const at = (u: number): number[] => start.with(axis, u);
    const profiles = profilesOf((u) => note(space.moveTo(at(u))), alone.length);
    return alone.flatMap((f, k) => {
      const isMargin = k === watched.length;
      const marks = landmarks((u) => f(at(u)).value, profiles[k], isMargin ? MINIMA_PER_LINE : LANDMARKS_PER_TERM);
      return marks.map(({ u, kind }) => {
        visit(at(u), true);
        for (const step of SIDESTEPS) for (const side of [-step, step]) visit(at(u + side));
        if (margin && (kind === "minimum" || !isMargin)) examine(at(u), [axis]);
        // The integers next to a landmark may be closer than any of the steps.
        const values = space.moveTo(at(u));
        for (const step of space.integers[axis] ? [-2, -1, 1, 2] : []) {
          const next = values.with(axis, values[axis] + step);
          space.set(next);
          note(next);
        }
        return at(u);
      });
    });
  };

  const axes = [...space.names.keys()];
  const starts = fullSamples(terms, domain, STARTS)
    .slice(0, axes.length > 1 ? lines : 1)
    .map(space.coordinatesOf);
  const crossings: number[][] = [];
  for (const [i, start] of starts.entries()) {
    for (const axis of axes) {
      if (!isSpent() && !hasSuspect()) crossings.push(...scan(start, axis));
      else if (i === 0 && !hasSuspect()) findings.complete = false;
    }
  }
  findings.hasLandmarks = crossings.length > 0;
  for (let corner = 0; corner < Math.min(2 ** axes.length, MAX_CORNERS); corner++)
    for (const depth of CORNER_DEPTHS) visit(axes.map((axis) => ((corner >> axis) & 1 ? depth : -depth)));
  if (axes.length > 1 && lines > 1) {
    const kinks = kinksOf(terms).map((kink) => watched.indexOf(kink));
    const goals = [
      ...(margin ? [{ k: watched.length, sign: 1 }] : []),
      ...(margin ? [...watched.keys()] : kinks)
        .filter((k) => watched[k]?.variables.size > 1)
        .flatMap((k) => [1, -1].map((sign) => ({ k, sign }))),
    ];
    const isDone = allowance(WORK);
    const spread = crossings.filter((_, i) => i % Math.ceil(crossings.length / STARTS) === 0);
    for (const [i, start] of [...starts, ...spread].entries()) {
      for (const { k, sign } of i < 2 ? goals : goals.slice(0, 2)) {
        if (isDone() || hasSuspect()) break;
        const lowest = descend((x) => sign * alone[k](x).value, start, DESCENT_STEPS * axes.length);
        if (margin) examine(lowest, axes);
        else visit(lowest, true);
      }
    }
    // Where one variable is at a landmark, another may have landmarks of its own.
    for (const start of spread) for (const axis of axes) if (!isDone() && !hasSuspect()) scan(start, axis);
  }
  findings.points = plainestFirst([...found(), ...minima].flatMap((values) => space.pointOf(values) ?? []));
  return findings;
}
