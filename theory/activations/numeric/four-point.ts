// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.
// Whatever else is left out is small beside ⟨e²⟩, and fades out smoothly.
import { highest, tabulate } from "../../../lib/arrays.js";
import { differentiate, type Piece } from "../../../lib/piecewise.js";
import type { Averages } from "../activation.js";
import { inKernel, type Kernel, RAMP_ORDER } from "./kernel.js";
import { planeOf } from "./plane.js";
import { nodesOf } from "./plane-rules.js";
import { type Resolution, resolutions } from "./resolution.js";
import type { Shape } from "./shape.js";
import { type Unit, unitsOf } from "./units.js";

/** The density at the origin of a plane. */
const PEAK = 1 / (2 * Math.PI);

/** The pieces of g' as the kernel's rows. */
function slopeRows({ pieces }: Shape): Float64Array {
  const slopes = pieces.map(differentiate);
  const length = 2 * Math.ceil(highest(slopes.map(({ powers }) => powers.length || 1)) / 2);
  const rowOf = ({ from, to, powers }: Piece): number[] => [
    to,
    (from + to) / 2,
    2 / (to - from),
    ...tabulate(length, (n) => powers[length - 1 - n] ?? 0),
  ];
  return Float64Array.from(slopes.flatMap(rowOf));
}

function putTerms({ functions, put }: Kernel, resolution: Resolution): number {
  const { terms, missed, partners, gatedPartners, accuracy } = resolution;
  const lists = [missed, partners, gatedPartners].map(put);
  return functions.termsOf(put(terms), terms.length / 3, missed.length, ...lists, accuracy);
}

function putUnit({ functions, put }: Kernel, terms: number, unit: Unit): number {
  const { variance, expandedAt, series, ramps, tolerance, slopeTolerance } = unit;
  const rows = put(ramps.flatMap(({ at, jumps }) => [at, ...tabulate(RAMP_ORDER, (j) => jumps[j] ?? 0)]));
  const tolerances = [tolerance, slopeTolerance];
  return functions.unitOf(terms, variance, expandedAt, put(series), series.length, rows, ramps.length, ...tolerances);
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  const rows = slopeRows(student);
  return (fields, out) => {
    const { size, pairs, means } = fields;
    const usual = resolutionAt(fields);
    const { span, units, shapes, tolerance } = unitsOf(fields, usual);
    const resolution = span === usual.span ? usual : { ...usual, span };
    const isMirrored = resolution.odd && means.every((mean) => mean === 0);
    inKernel((kernel) => {
      const { functions, put } = kernel;
      const terms = putTerms(kernel, resolution);
      const common = [
        terms,
        put(units.map((unit) => putUnit(kernel, terms, unit))),
        size,
        put(fields.weights),
        tolerance,
      ];
      const slope = functions.slopeOf(put(rows), rows.length / student.pieces.length, student.pieces.length);
      const free = functions.allocate(0);
      for (const [pair, [i, k]] of pairs.entries()) {
        functions.release(free);
        const plane = planeOf(fields, i, k);
        const nodes = nodesOf(plane, shapes, resolution, isMirrored);
        const [u, v, weights] = [nodes.u, nodes.v, nodes.weights].map((list) => put(list.subarray(0, nodes.count)));
        const gates = put([plane.alpha[i], plane.alpha[k], plane.beta[i], plane.beta[k], means[i], means[k]]);
        functions.gate(slope, gates, u, v, weights, nodes.count, plane.flat ? Math.sqrt(PEAK) : PEAK);
        const blocks = functions.blocksOf(u, v, weights, nodes.count, Number(resolution.widening > 1));
        const given = [plane.alpha, plane.beta, plane.residuals].map(put);
        out[pair] = functions.sumOverNodes(blocks, ...common, ...given, ...(plane.exact ? [i, k] : [-1, -1]));
      }
    });
  };
}
