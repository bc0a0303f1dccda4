// Up to four fields z_m = n_m·ξ + s h_m are all positive with a probability P(s), which is known at s = 0. As s grows,
// each face z_m = 0 moves, and sweeps up the probability P_m that the other fields are positive on it:
//
//   dP/ds = Σ_m h_m φ(s h_m) P_m(s)
//
// P_m is of the same kind, with one field less. This tree of equations is integrated from s = 0 to 1.
import { tabulate } from "../arrays.js";
import { upperTail } from "../normal-tails.js";
import { gaussLegendre, normalDensity, runningIntegrals } from "../quadrature.js";
import { dotRows, triangularize } from "./cone.js";
import { dihedralAngle, fourPositive, threePositive } from "./probability.js";

const RULE = gaussLegendre(16);
const RUNNING = runningIntegrals(RULE);
const NODES = RULE.nodes.length;
/** The rule reaches rounding on a panel over which no face moves by more than this many deviations. */
const PANEL = 3;
/** A face this many deviations away sweeps up nothing more. */
const GONE = 8.4;
/** The least distance of a normal from the span of the others. It stays above the rounding of a face's faces. */
const THINNEST = 1e-14;

/** Where the first `count` of `size` fields are all positive. The others may have any sign. */
class Region {
  /** The unit normals n_m, as rows of four, and the means h_m. */
  readonly normals = new Float64Array(16);
  readonly means = new Float64Array(4);
  /** On a face, each field's deviation over the one that it has in the region around. */
  private readonly deviations = new Float64Array(4);
  private readonly faces: Region[];
  /** P at the end of the last panel, and at the nodes within it. */
  private probability = 0.5;
  private readonly values = new Float64Array(NODES);
  private readonly slopes = new Float64Array(NODES);

  constructor(
    private readonly count: number,
    private readonly size: number,
  ) {
    this.faces = size > 1 ? tabulate(count, () => new Region(count - 1, size - 1)) : [];
  }

  /** Takes P to s = 1. */
  integrate(): void {
    this.start();
    for (let from = 0; from < 1 && this.count > 0; ) {
      const to = Math.min(1, from + PANEL / this.fastest(from));
      this.advance(from, to);
      from = to;
    }
  }

  /** ⟨z_a z_b⟩ over the region, by Stein's lemma. */
  secondMoment(a: number, b: number): number {
    const { normals, means, faces } = this;
    let total = means[a] * this.firstMoment(b) + dotRows(normals, a, b) * this.probability;
    for (let m = 0; m < faces.length; m++) {
      if (m === b || Math.abs(means[m]) > GONE) continue;
      const place = b > m ? b - 1 : b;
      const onFace = faces[m].deviations[place] * faces[m].firstMoment(place);
      total += dotRows(normals, a, m) * normalDensity(means[m]) * onFace;
    }
    return total;
  }

  /** ⟨z_b⟩ over the region. */
  private firstMoment(b: number): number {
    const { count, normals, means, faces } = this;
    let total = means[b] * this.probability;
    for (let m = 0; m < count; m++) {
      total += dotRows(normals, b, m) * normalDensity(means[m]) * (count > 1 ? faces[m].probability : 1);
    }
    return total;
  }

  /** Sets up the faces, and P at s = 0. */
  private start(): void {
    const { count, size, normals, faces } = this;
    if (count === 4) this.probability = fourPositive(normals, normals[5] * normals[10] * normals[15]);
    else if (count === 3) this.probability = threePositive(normals, 0, 1, 2);
    else this.probability = count === 2 ? dihedralAngle(normals, 0, 1) / (2 * Math.PI) : 0.5 ** count;
    for (let m = 0; m < faces.length; m++) {
      for (let n = 0; n < size; n++) if (n !== m) faces[m].setField(n > m ? n - 1 : n, this, n, m);
      faces[m].start();
    }
  }

  /** Makes a row the field n of `region`, given z_m = 0. There z_n = z_n ∓ z_m, whose normal is exact however short it is. */
  private setField(row: number, { normals, means }: Region, n: number, m: number): void {
    const own = this.normals;
    const sign = dotRows(normals, n, m) < 0 ? -1 : 1;
    let along = 0;
    for (let k = 0; k < 4; k++) {
      own[4 * row + k] = normals[4 * n + k] - sign * normals[4 * m + k];
      along += own[4 * row + k] * normals[4 * m + k];
    }
    for (let k = 0; k < 4; k++) own[4 * row + k] -= along * normals[4 * m + k];
    const deviation = Math.sqrt(dotRows(own, row, row));
    for (let k = 0; k < 4; k++) own[4 * row + k] /= deviation;
    this.deviations[row] = deviation;
    this.means[row] = (means[n] - sign * means[m] - along * means[m]) / deviation;
  }

  /** The largest speed at which a product of densities still changes at s. */
  private fastest(s: number): number {
    let speed = 0;
    for (let m = 0; m < this.count; m++) {
      const h = this.means[m];
      if (Math.abs(s * h) > GONE) continue;
      speed = Math.max(speed, Math.sqrt(h * h + (this.count > 1 ? this.faces[m].fastest(s) ** 2 : 0)));
    }
    return speed;
  }

  private advance(from: number, to: number): void {
    const { count, means, faces, values, slopes } = this;
    const { nodes, weights } = RULE;
    const half = (to - from) / 2;
    const middle = from + half;
    if (count === 1) {
      for (let j = 0; j < NODES; j++) values[j] = upperTail(-(middle + half * nodes[j]) * means[0]);
      this.probability = upperTail(-to * means[0]);
      return;
    }
    for (let j = 0; j < NODES; j++) slopes[j] = 0;
    for (let m = 0; m < count; m++) {
      const h = means[m];
      if (Math.abs(from * h) > GONE) continue;
      faces[m].advance(from, to);
      const onFace = faces[m].values;
      for (let j = 0; j < NODES; j++) slopes[j] += half * h * normalDensity((middle + half * nodes[j]) * h) * onFace[j];
    }
    let change = 0;
    for (let j = 0; j < NODES; j++) {
      let value = this.probability;
      for (let l = 0; l < NODES; l++) value += RUNNING[NODES * j + l] * slopes[l];
      values[j] = value;
      change += weights[j] * slopes[j];
    }
    this.probability += change;
  }
}

const regions: Region[] = [];
const triangle = new Float64Array(16);
const order = new Int32Array(4);

/**
 * ⟨z_a z_b; the fields `positive` > 0⟩ at [4a + b], for the up to four `members`, which include those. The fields have
 * unit variance, their directions are the rows of `vectors`, and each has one of `means`.
 */
export function shiftedMoments(
  vectors: Float64Array,
  means: Float64Array,
  members: readonly number[],
  positive: readonly number[],
): number[] {
  const [size, count] = [members.length, positive.length];
  regions[5 * size + count] ??= new Region(count, size);
  const region = regions[5 * size + count];
  triangularize(vectors, means.length, members, triangle, order);
  // Each member's row in the region. Four positive fields keep the triangular order, which their probability needs.
  const rows = [0, 0, 0, 0];
  for (let j = 0, bounded = 0, free = count; j < size; j++) {
    const member = members[order[j]];
    const row = positive.includes(member) ? bounded++ : free++;
    triangle[5 * j] = Math.max(triangle[5 * j], THINNEST);
    for (let k = 0; k < 4; k++) region.normals[4 * row + k] = triangle[4 * j + k];
    region.means[row] = means[member];
    rows[order[j]] = row;
  }
  region.integrate();
  const moments = new Array<number>(16).fill(0.5);
  for (let a = 0; a < size; a++) {
    for (let b = 0; b <= a; b++) moments[4 * a + b] = moments[4 * b + a] = region.secondMoment(rows[a], rows[b]);
  }
  return moments;
}
