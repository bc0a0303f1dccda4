// Up to four standard normal fields z_m = n_m·ξ are all positive on a cone with the unit normals n_m: the rows of a
// 4 × 4 array. Every angle of a cone comes from one triangular set of coordinates. Near a degenerate cone single
// angles are then ill-conditioned, but they all belong to one nearby cone, so averages keep an accuracy near rounding.

/** The edges of a cone as pairs of faces. Edge j is opposite edge j + 3. */
export const FIRST = [0, 0, 1, 2, 1, 0];
export const SECOND = [1, 2, 2, 3, 3, 3];
/** The least distance of a normal from the span of the others, so that an exactly degenerate cone has its limit. */
const THINNEST = 1e-30;

let residuals = new Float64Array(0);

export function dotRows(A: Float64Array, i: number, j: number, width = 4): number {
  let total = 0;
  for (let k = 0; k < width; k++) total += A[i * width + k] * A[j * width + k];
  return total;
}

/** The sine of the angle between the unit rows i and j, accurate also where it is tiny. */
export function sineBetween(A: Float64Array, i: number, j: number, cosine: number): number {
  let square = 0;
  for (let k = 0; k < 4; k++) square += (A[4 * j + k] - cosine * A[4 * i + k]) ** 2;
  return Math.max(Math.sqrt(square), THINNEST);
}

/** Writes lower triangular `normals` by pivoted Gram–Schmidt; row j is member order[j]. Missing fields are independent ones. */
export function triangularize(
  vectors: Float64Array,
  width: number,
  members: readonly number[],
  normals: Float64Array,
  order: Int32Array,
): void {
  const count = members.length;
  if (residuals.length < 4 * width) residuals = new Float64Array(4 * width);
  normals.fill(0);
  for (let m = 0; m < 4; m++) {
    order[m] = m;
    if (m >= count) normals[5 * m] = 1;
    else for (let k = 0; k < width; k++) residuals[m * width + k] = vectors[members[m] * width + k];
  }
  for (let j = 0; j < count; j++) {
    let [best, longest] = [j, -1];
    for (let i = j; i < count; i++) {
      const square = dotRows(residuals, order[i], order[i], width);
      if (square > longest) [best, longest] = [i, square];
    }
    const pivot = order[best];
    order[best] = order[j];
    order[j] = pivot;
    for (let k = 0; k < j; k++) {
      const held = normals[4 * j + k];
      normals[4 * j + k] = normals[4 * best + k];
      normals[4 * best + k] = held;
    }
    const length = Math.max(Math.sqrt(longest), THINNEST);
    normals[5 * j] = length;
    for (let i = j + 1; i < count; i++) {
      normals[4 * i + j] = dotRows(residuals, order[i], pivot, width) / length;
      const share = normals[4 * i + j] / length;
      for (let k = 0; k < width; k++) residuals[order[i] * width + k] -= share * residuals[pivot * width + k];
    }
  }
}

/** Row j of `corners` becomes the unit vector that lies in all faces but j: a column of the inverse of `normals`. */
export function findCorners(normals: Float64Array, corners: Float64Array): void {
  corners.fill(0);
  for (let j = 0; j < 4; j++) {
    corners[5 * j] = 1;
    for (let i = j + 1; i < 4; i++) {
      let total = 0;
      for (let k = j; k < i; k++) total -= normals[4 * i + k] * corners[4 * j + k];
      corners[4 * j + i] = total / normals[5 * i];
    }
    const length = Math.sqrt(dotRows(corners, j, j));
    for (let k = j; k < 4; k++) corners[4 * j + k] /= length;
  }
}
