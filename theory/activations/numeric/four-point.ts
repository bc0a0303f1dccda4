// Given x_i and x_k, ⟨g(z_a) g(z_b)⟩ = Σ_l ρ^l c_l(a) c_l(b), with ρ the correlation of the two residuals. Cut off at any
// length, this is still a product of one vector for each field, so the sum over a and b vanishes with the error.
// Whatever else is left out is small beside ⟨e²⟩, and fades out smoothly.
import { highest, tabulate } from "../../../lib/arrays.js";
import { RoomError } from "../../../lib/kernel.js";
import { differentiate, type Piece } from "../../../lib/piecewise.js";
import type { Averages } from "../activation.js";
import { inKernel, type Kernel } from "./kernel.js";
import type { Nodes } from "./nodes.js";
import { type Plane, planeOf } from "./plane.js";
import { nodesOf, tooManyBreaks } from "./plane-rules.js";
import { resolutions } from "./resolution.js";
import type { Break, Shape } from "./shape.js";
import { putFields, spanFor, unitsOf } from "./units.js";

/** The density at the origin of a plane. */
const PEAK = 1 / (2 * Math.PI);

/** With more breaks than this within the quadrature's radius, the plane of two students does not fit into the kernel. */
const MOST_BREAKS = 40;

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

/** What all planes share. `slope` and `fields` are addresses in the kernel. */
interface Common {
  slope: number;
  fields: number;
  means: Float64Array;
  isGrowing: boolean;
}

/** The sum over the `nodes` of the plane of x_i and x_k. */
function sumOverPlane(
  { functions, put }: Kernel,
  { slope, fields, means, isGrowing }: Common,
  plane: Plane,
  nodes: Nodes,
  i: number,
  k: number,
): number {
  const { alpha, beta, residuals, flat, exact } = plane;
  const { count } = nodes;
  const u = put(nodes.u.subarray(0, count));
  const v = put(nodes.v.subarray(0, count));
  const weights = put(nodes.weights.subarray(0, count));
  const gates = put([alpha[i], alpha[k], beta[i], beta[k], means[i], means[k]]);
  functions.gate(slope, gates, u, v, weights, count, flat ? Math.sqrt(PEAK) : PEAK);
  const blocks = functions.blocksOf(u, v, weights, count, Number(isGrowing));
  const sum = functions.sumOverNodes(
    blocks,
    fields,
    put(alpha),
    put(beta),
    put(residuals),
    exact ? i : -1,
    exact ? k : -1,
  );
  functions.release(u);
  return sum;
}

/** The η² term of any two activations: quadrature over (x_i, x_k), and Mehler's series for the other fields. */
export function numericFourPoint(student: Shape, teacher: Shape): Averages["fourPoint"] {
  const resolutionAt = resolutions(student, teacher);
  const rows = slopeRows(student);
  return (fields, out) => {
    const { students, pairs, means } = fields;
    const usual = resolutionAt(fields);
    const units = unitsOf(fields, usual);
    const shapes = units.map(({ shape }) => shape);
    const span = spanFor(units.slice(0, students), usual);
    const resolution = span === usual.span ? usual : { ...usual, span };
    const isReached = ({ at }: Break): boolean => Math.abs(at - means[0]) < span * usual.deviation;
    if (students > 1 && student.breaks.filter(isReached).length > MOST_BREAKS) throw tooManyBreaks(shapes);
    const isMirrored = resolution.odd && means.every((mean) => mean === 0);
    const sumOverPlanes = (kernel: Kernel): void => {
      const { length } = student.pieces;
      const slope = kernel.functions.slopeOf(kernel.put(rows), rows.length / length, length);
      const common = { slope, fields: putFields(kernel, fields, units, usual), means, isGrowing: usual.widening > 1 };
      for (let pair = 0; pair < pairs.length; pair++) {
        const [i, k] = pairs[pair];
        const plane = planeOf(fields, i, k);
        out[pair] = sumOverPlane(kernel, common, plane, nodesOf(plane, shapes, resolution, isMirrored), i, k);
      }
    };
    try {
      inKernel(sumOverPlanes);
    } catch (error) {
      throw error instanceof RoomError ? tooManyBreaks(shapes) : error;
    }
  };
}
