import { clamp, dot, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { haltonNormals } from "../../lib/halton.js";
import { createRandom } from "../../lib/random.js";
import { addScaled, product, type Square } from "../../lib/square.js";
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

/** The function that gives D, the covariance of φ, by quasi-random points. `span` is in relaxation times, and `looseness` multiplies the errors. */
export function diffusionOf(
  noise: Noise,
  size: number,
  looseness = 1,
): (y: Float64Array, time: number, span: number, need?: Need) => Square {
  const { dimension } = noise;
  const [pointAt, random] = [pointsOf(dimension), createRandom(0, 1)];
  const normals = new Float64Array(dimension);
  let next = 0;

  return (y, time, span, need) => {
    const least = clamp(POINTS.perTime * span, POINTS.least, POINTS.enough) / looseness ** 2;
    // A reflection makes the points new ones when the pool comes round again.
    const signs = normals.map(() => Math.sign(random.uniform() - 0.5));
    const [D, rows, columns] = tabulate(3, () => new Float64Array(size * size));
    const mean = new Float64Array(size);
    let [count, total, fourths] = [0, 0, 0];
    const isLacking = (): boolean =>
      count < least || (count < POINTS.most && Math.sqrt(fourths) > count * looseness * (need?.allowed ?? 0));
    noise.moveTo(y, time);
    for (; isLacking(); count += size) {
      for (let row = 0; row < size; row++, next = (next + 1) % POINTS.most) {
        const { normals: point, weight } = pointAt(next);
        for (let k = 0; k < dimension; k++) normals[k] = signs[k] * point[k];
        const phi = noise.example(normals);
        const root = Math.sqrt(weight);
        for (let i = 0; i < size; i++) {
          rows[row * size + i] = columns[i * size + row] = root * phi[i];
          mean[i] += weight * phi[i];
        }
        total += weight;
        if (need) fourths += (weight * dot(need.gradient, phi) ** 2) ** 2;
      }
      addScaled(D, 1, product(columns, rows));
    }
    return D.map((sum, at) => (sum - (mean[Math.floor(at / size)] * mean[at % size]) / total) / count);
  };
}
