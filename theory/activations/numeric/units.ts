// What the η² term needs of each field whatever the plane, and how the kernel is told.
import { highest, tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import type { Fields } from "../activation.js";
import { withShifts } from "./expansions.js";
import type { Expansion } from "./hermite.js";
import { type Kernel, RAMP_ORDER } from "./kernel.js";
import type { Resolution } from "./resolution.js";
import type { Shape } from "./shape.js";
import type { Split } from "./split.js";

/** A field is expanded at no less than this share of the largest variance, so that an error in Σ stays small beside it. */
const LEAST_SHARE = 1e-4;

/** Students whose ⟨g'²⟩ is below this share of g's largest g'² learn mainly from far out. The span then grows, up to `farthest`. */
const SATURATED = { share: 0.1, farthest: 9 };

/** A field's activation. */
export interface Unit {
  split: Split;
  /** x ↦ g(x + bias). */
  shape: Shape;
  /** The first terms of all of g, and the series of its smooth rest, at a variance that may be larger. */
  whole: Expansion;
  rest: Expansion;
}

export function unitsOf({ size, students, sigma, means }: Fields, resolution: Resolution): Unit[] {
  const { student, teacher, level, deviation, widening } = resolution;
  return tabulate(size, (a) => {
    const split = a < students ? student : teacher;
    const variance = sigma[a * size + a];
    const { shape, levels } = withShifts(split.whole)(means[a]);
    const expandedAt = widening * Math.max(Math.abs(variance), LEAST_SHARE * deviation ** 2);
    return {
      split,
      shape,
      whole: levels[0](variance),
      rest: withShifts(split.rest)(means[a]).levels[level](expandedAt),
    };
  });
}

/** The radius of the quadrature. */
export function spanFor(students: readonly Unit[], { span, steepest, isBroken }: Resolution): number {
  const share = highest(students.map(({ whole }) => whole.meanSquareSlope)) / (SATURATED.share * steepest);
  if (!isBroken || !(share < 1)) return span;
  // Twice the squared radius that the weight needs to fall so far, since steep panels also need more nodes.
  return Math.min(Math.max(span, SATURATED.farthest), Math.sqrt(span * span - 4 * Math.log(share)));
}

const rampRows = cached(16, ({ ramps }: Split) =>
  Float64Array.from(ramps.flatMap(({ at, jumps }) => [at, ...tabulate(RAMP_ORDER, (j) => jumps[j] ?? 0)])),
);

/** The address of the kernel's own `Fields`. */
export function putFields(
  { functions, put }: Kernel,
  fields: Fields,
  units: readonly Unit[],
  resolution: Resolution,
): number {
  const { size, sigma, means, weights } = fields;
  const { terms, missed, partners, gatedPartners, accuracy, slope } = resolution;
  const putSeries = ({ mean, slope, deviation, variance, curved, kinked }: Expansion): number =>
    functions.seriesOf(mean, deviation * slope, variance, put(curved), kinked.length && put(kinked), curved.length);
  const addresses = units.map(({ split, whole, rest }, a) =>
    functions.unitOf(
      means[a],
      putSeries(whole),
      rest.variance,
      putSeries(rest),
      put(rampRows(split)),
      split.ramps.length,
    ),
  );
  const summed = functions.termsOf(
    put(terms),
    terms.length / 3,
    missed.length,
    put(missed),
    put(partners),
    put(gatedPartners),
    accuracy,
  );
  return functions.fieldsOf(put(addresses), size, put(sigma), put(weights), summed, slope);
}
