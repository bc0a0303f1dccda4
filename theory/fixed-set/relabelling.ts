// Near a plateau, the drift ⟨F z⟩ that tells the teacher's units apart is far smaller than its sampling noise, which would
// then end the plateau. But F depends on the teacher only through the label, which is the same if its units are relabelled.
// So z can be replaced by its mean over the M cyclic relabellings, each weighted by the likelihood of the example's path.
// The drift keeps its mean, and its noise shrinks in proportion to the asymmetry, however small that is.
// The same mean in ⟨F ζ⟩, from which Γ follows, lowers the noise while the plateau is left.
import { mapped, matrix, tabulate, vector } from "../../lib/arrays.js";
import type { Path } from "./path.js";
import { helmert } from "./sectors.js";
import { overlapsOf } from "./small-matrices.js";
import type { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

/** While a path tells less than this about some direction of z, the plain z would bury the drift in noise. */
const FAINT = 0.02;
/** Until it tells this much in all, relabelling still halves the variance. That is worth its M³ products for a few units. */
export const WORTHWHILE = { evidence: 3, units: 12 };

/** What a cohort's paths say about z. With W = L⁻¹ ⟨φ z⟩, a change δ of z has the log likelihood δᵀ b − δᵀ H δ/2. */
export interface Evidence {
  /** The columns of W in each sector. */
  W: number[][][];
  /** The addresses of b = Wᵀ ζ and of H = Wᵀ W. They leave out direction 0 of z, the mean of the units, which never changes. */
  b: number;
  H: number;
}

export class Relabelling {
  /** For each relabelling, the matrix that gives δ from z. */
  private readonly changes: number[];
  private readonly delta: number;
  private readonly pull: number;
  private readonly total: number;
  private readonly mean: number;

  constructor(
    private readonly space: Workspace,
    private readonly M: number,
    private readonly width: number,
  ) {
    const rows = helmert(M);
    this.changes = tabulate(M - 1, (shift) => {
      const moved = rows.map((row) => vector(M, (n) => row[(n + shift + 1) % M] - row[n]));
      const change = overlapsOf(moved, rows);
      return space.place(matrix(M - 1, M - 1, (r, s) => change[r + 1][s + 1]));
    });
    [this.delta, this.pull, this.mean] = tabulate(3, () => space.allocate(M * width));
    this.total = space.allocate(width);
  }

  noEvidence(weights: Weights[]): Evidence {
    const W = mapped(weights, ({ sector }) => tabulate(sector.teachers, (): number[] => []));
    return { W, b: this.space.allocate((this.M - 1) * this.width), H: this.space.allocate((this.M - 1) ** 2) };
  }

  /** Takes in a cohort's newest visit. Returns whether relabelling is still of use. */
  observe({ W, b, H }: Evidence, paths: Path[], weights: Weights[]): boolean {
    const { width } = this;
    const count = this.M - 1;
    const { heap } = this.space;
    for (let index = 0; index < weights.length; index++) {
      const { sector, overlap } = weights[index];
      const { size, teachers, copies, firstTeacher } = sector;
      const [path, columns] = [paths[index], W[index]];
      for (let i = 0, row = path.columns.length - size; i < size; i++, row++) {
        const [factor, normals] = [path.factorRow(row), path.normalRow(row)];
        for (let j = firstTeacher ? 0 : 1; j < teachers; j++) {
          const [column, first] = [columns[j], firstTeacher + j * copies - 1];
          let entry = overlap[i][j];
          for (let r = 0; r < row; r++) entry -= heap[factor + r] * column[r];
          entry *= heap[factor + row];
          column.push(entry);
          this.space.addScaled(b + first * width, entry, normals, copies * width);
          for (let k = firstTeacher ? 0 : 1; k <= j; k++) {
            for (let r = first, s = firstTeacher + k * copies - 1; r < first + copies; r++, s++)
              heap[H + s * count + r] = heap[H + r * count + s] += entry * columns[k][row];
          }
        }
      }
    }
    let told = 0;
    for (let r = 0; r < count; r++) {
      if (heap[H + r * count + r] < FAINT) return true;
      told += heap[H + r * count + r];
    }
    return told < WORTHWHILE.evidence && this.M <= WORTHWHILE.units;
  }

  /** The address of the weighted mean of z. Equal weights would give 0, so only their differences from 1 are summed. */
  meanOf(z: number, { b, H }: Evidence): number {
    const { space, width, delta, pull, total, mean } = this;
    const count = this.M - 1;
    space.clear(mean, this.M * width);
    space.clear(total, width);
    for (const change of this.changes) {
      space.transform(delta, change, count, z + width, count, width);
      space.transform(pull, H, count, delta, count, width);
      space.setSum(pull, b, -1 / 2, pull, count * width);
      space.weigh(total, mean + width, z + width, delta, pull, count, width);
    }
    space.normalize(total, mean + width, count, width);
    space.addScaled(mean, 1, z, width);
    return mean;
  }
}
