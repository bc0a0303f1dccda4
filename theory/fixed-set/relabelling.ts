// Near a plateau, the drift ⟨F z⟩ that tells the teacher's units apart is far smaller than its sampling noise, which would
// then end the plateau. But F depends on the teacher only through the label, which is the same if its units are relabelled.
// So z can be replaced by its mean over the M cyclic relabellings, each weighted by the likelihood of the example's path.
// The drift keeps its mean, and its noise shrinks in proportion to the asymmetry, however small that is.
import { matrix, tabulate, vector } from "../../lib/arrays.js";
import type { Path } from "./path.js";
import { helmert } from "./sectors.js";
import { overlapsOf } from "./small-matrices.js";
import type { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

/** Once a path tells this much about a direction of z, the plain z is about as good, and much cheaper. */
const TELLING = 0.02;

/** What a cohort's paths say about z. With W = L⁻¹ ⟨φ z⟩, a change δ of z has the log likelihood δᵀ b − δᵀ H δ/2. */
export interface Evidence {
  /** The columns of W in each sector. */
  W: number[][][];
  /** The addresses of b = Wᵀ ζ, a row for each direction of z, and of H = Wᵀ W. */
  b: number;
  H: number;
}

export class Relabelling {
  /** For each relabelling, the matrix that gives δ from z. Direction 0 is the mean of the units, and never changes. */
  private readonly changes: number[];
  private readonly delta: number;
  private readonly pull: number;
  private readonly total: number;
  private readonly mean: number;

  constructor(
    private readonly space: Workspace,
    private readonly M: number,
    private readonly cohortSize: number,
  ) {
    const rows = helmert(M);
    this.changes = tabulate(M - 1, (shift) => {
      const moved = rows.map((row) => vector(M, (n) => row[(n + shift + 1) % M] - row[n]));
      const change = overlapsOf(moved, rows);
      return space.place(matrix(M, M, (r, s) => (r && s ? change[r][s] : 0)));
    });
    [this.delta, this.pull, this.mean] = tabulate(3, () => space.allocate(M * cohortSize));
    this.total = space.allocate(cohortSize);
  }

  noEvidence(weights: Weights[]): Evidence {
    const W = weights.map(({ sector }) => tabulate(sector.teachers, (): number[] => []));
    return { W, b: this.space.allocate(this.M * this.cohortSize), H: this.space.allocate(this.M * this.M) };
  }

  /** Takes in a cohort's newest visit. Returns whether the evidence is still faint. */
  observe({ W, b, H }: Evidence, paths: Path[], weights: Weights[]): boolean {
    const { M, cohortSize } = this;
    const { heap } = this.space;
    for (const [index, { sector, overlap }] of weights.entries()) {
      const { size, teachers, copies, firstTeacher } = sector;
      const [path, columns] = [paths[index], W[index]];
      for (let i = 0, row = path.columns.length - size; i < size; i++, row++) {
        const [factor, normals] = [path.factorRow(row), path.normalRow(row)];
        for (let j = firstTeacher ? 0 : 1; j < teachers; j++) {
          const [column, first] = [columns[j], firstTeacher + j * copies];
          let entry = overlap[i][j];
          for (let r = 0; r < row; r++) entry -= heap[factor + r] * column[r];
          entry *= heap[factor + row];
          column.push(entry);
          this.space.addScaled(b + first * cohortSize, entry, normals, copies * cohortSize);
          for (let k = firstTeacher ? 0 : 1; k <= j; k++) {
            for (let r = first, s = firstTeacher + k * copies; r < first + copies; r++, s++)
              heap[H + s * M + r] = heap[H + r * M + s] += entry * columns[k][row];
          }
        }
      }
    }
    for (let r = 1; r < M; r++) if (heap[H + r * M + r] < TELLING) return true;
    return false;
  }

  /** The address of the weighted mean of z. Equal weights would give 0, so only their differences from 1 are summed. */
  meanOf(z: number, { b, H }: Evidence): number {
    const { space, M, cohortSize, delta, pull, total, mean } = this;
    const { heap } = space;
    const end = M * cohortSize;
    space.clear(mean, end);
    space.clear(total, cohortSize);
    for (const change of this.changes) {
      space.clear(delta, end);
      space.clear(pull, end);
      for (let r = 1; r < M; r++) space.combine(delta + r * cohortSize, change + r * M, z, M, cohortSize);
      for (let r = 1; r < M; r++) space.combine(pull + r * cohortSize, H + r * M, delta, M, cohortSize);
      for (let example = 0; example < cohortSize; example++) {
        let exponent = 0;
        for (let at = cohortSize + example; at < end; at += cohortSize)
          exponent += heap[delta + at] * (heap[b + at] - heap[pull + at] / 2);
        const excess = Math.expm1(exponent);
        heap[total + example] += excess;
        for (let at = cohortSize + example; at < end; at += cohortSize)
          heap[mean + at] += excess * (heap[z + at] + heap[delta + at]);
      }
    }
    for (let example = 0; example < cohortSize; example++) {
      const norm = 1 / (M + heap[total + example]);
      heap[mean + example] = heap[z + example];
      for (let at = cohortSize + example; at < end; at += cohortSize) heap[mean + at] *= norm;
    }
    return mean;
  }
}
