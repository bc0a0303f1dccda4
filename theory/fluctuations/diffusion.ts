import { clamp, dot, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { haltonNormals } from "../../lib/halton.js";
import { matrixProduct } from "../../lib/matrix-product.js";
import { createRandom } from "../../lib/random.js";
import type { Square } from "../../lib/square.js";
import type { Noise } from "./noise.js";

/** The errors of successive nodes average out, so a node takes this many points for each relaxation time that it stands for. */
const POINTS = { perTime: 2048, least: 1536, enough: 4096, most: 16384 };
/** φ² grows about as the fourth power of the fields, so the points are drawn wider: their variance is 1 + this/dimension. */
const WIDENING = 2.5;

/** The weighted points of each dimension, which are found when first needed. */
const pointsOf = cached(2, (dimension: number) => {
  const width = Math.sqrt(1 + WIDENING / dimension);
  const halton = haltonNormals(dimension, createRandom(0));
  const newPoint = (index: number): { normals: Float64Array; weight: number } => {
    const point = halton(index);
    const weight = width ** dimension * Math.exp((-(width * width - 1) * dot(point, point)) / 2);
    return { normals: point.map((z) => width * z), weight };
  };
  const pool: ReturnType<typeof newPoint>[] = [];
  return (index: number) => (pool[index] ??= newPoint(index));
});

/** More points are taken while the standard error of gᵀ D g for this `gradient` g is above `allowed`. */
export interface Need {
  gradient: Float64Array;
  allowed: number;
}

/** Over the points so far, the weighted sums of φφᵀ, φ and 1. */
interface Sums {
  D: Square;
  mean: Float64Array;
  weight: number;
}

/** The function that gives D, the covariance of φ, by quasi-random points. `span` is in relaxation times, and `looseness` multiplies the errors. */
export function diffusionOf(
  noise: Noise,
  size: number,
  looseness = 1,
): (y: Float64Array, time: number, span: number, need?: Need) => Square {
  const { dimension } = noise;
  const [pointAt, random] = [pointsOf(dimension), createRandom(0, 1)];
  const normals = new Float64Array(dimension);
  const [rows, columns] = tabulate(2, () => new Float64Array(size * size));
  let next = 0;

  /** Adds `size` more points to the sums. Gives the sum of the squares of their terms in gᵀ D g. */
  const addPoints = (sums: Sums, signs: Float64Array, gradient?: Float64Array): number => {
    const { D, mean } = sums;
    let fourths = 0;
    for (let row = 0; row < size; row++, next = (next + 1) % POINTS.most) {
      const { normals: point, weight } = pointAt(next);
      for (let k = 0; k < dimension; k++) normals[k] = signs[k] * point[k];
      const phi = noise.example(normals);
      for (let i = 0; i < size; i++) {
        const weighted = weight * phi[i];
        rows[row * size + i] = phi[i];
        columns[i * size + row] = weighted;
        mean[i] += weighted;
      }
      sums.weight += weight;
      if (gradient) {
        const along = dot(gradient, phi);
        const term = weight * along * along;
        fourths += term * term;
      }
    }
    const { values, stride } = matrixProduct(columns, size, rows, size);
    for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) D[i * size + j] += values[i * stride + j];
    return fourths;
  };

  return (y, time, span, need) => {
    const least = clamp(POINTS.perTime * span, POINTS.least, POINTS.enough) / looseness ** 2;
    const allowed = looseness * (need?.allowed ?? 0);
    // A reflection makes the points new ones when the pool comes round again.
    const signs = normals.map(() => Math.sign(random.uniform() - 0.5));
    const sums = { D: new Float64Array(size * size), mean: new Float64Array(size), weight: 0 };
    let count = 0;
    noise.moveTo(y, time);
    for (let fourths = 0; count < least || (count < POINTS.most && Math.sqrt(fourths) > count * allowed); count += size)
      fourths += addPoints(sums, signs, need?.gradient);
    const { D, mean, weight } = sums;
    return D.map((sum, at) => (sum - (mean[Math.floor(at / size)] * mean[at % size]) / weight) / count);
  };
}
