// A population of sample examples, whose visits give the averages of the theory. The examples of a cohort are visited at
// the same times, so they share one Cholesky factor, and each row of their fields is one vector for the kernel.
import { matrix, vector } from "../../lib/arrays.js";
import { type Model, teacherWeights } from "../model/model.js";
import { Path } from "./path.js";
import { type Evidence, Relabelling } from "./relabelling.js";
import type { Symmetry } from "./sectors.js";
import { transposed } from "./small-matrices.js";
import type { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

export interface Cohort {
  /** The addresses of the teacher's normals z and of the labels. */
  z: number;
  labels: number;
  paths: Path[];
  evidence?: Evidence;
}

/** What holds for all the visits of one step. */
export interface Round {
  eta: number;
  v: number[];
  /** For each sector, the multiple of the control that is taken from the force, and floors for the pivots of L. */
  control: number[];
  least: number[][];
  /** The share of the surplus variance that is taken out. */
  trust: boolean;
}

/**
 * Sums over the visits of one step, per unit of time's worth of examples. The control of a visit is what it would be
 * without the example's memory, at x = ω, and is marked 0. Its mean is known exactly.
 */
export interface Sums {
  /** e², e e0 and e0². */
  error: { squared: number; mixed: number; control: number };
  /** e g(x_i) and e0 g(ω_i). */
  outputForce: number[];
  outputControl: number[];
  /** For each sector: f fᵀ, f0 f0ᵀ, the trace of f f0ᵀ, and (f − control · f0) zᵀ. */
  sectors: { squared: number[][]; control: number[][]; mixed: number; drift: number[][] }[];
}

export class Examples {
  private readonly relabelling?: Relabelling;
  /** The addresses of constant matrices. */
  private readonly toSectors: number;
  private readonly toUnits: number;
  private readonly loadings: number;
  private readonly overlaps: number[];
  /** The addresses of K rows each, along the sectors' directions and along the units. */
  private readonly inSectors: Record<"omega" | "memory" | "force" | "control" | "residual", number>;
  private readonly inUnits: Record<"omega" | "memory" | "force" | "control", number>;
  private readonly scratch: number;
  private readonly a: number[];
  /** g and g' at one example's fields. */
  private readonly values: Float64Array;
  private readonly slopes: Float64Array;
  private round!: Round;
  sums!: Sums;

  /** Each unit of time has `N` visits, in cohorts of `size`. */
  constructor(
    private readonly space: Workspace,
    private readonly model: Model,
    private readonly symmetry: Symmetry,
    private readonly weights: Weights[],
    private readonly N: number,
    private readonly size: number,
    mostSteps: number,
  ) {
    const { K, M } = model;
    const rows = (): number => space.allocate(K * size);
    this.relabelling = symmetry.breaksTeacherSymmetry ? new Relabelling(space, M, size) : undefined;
    this.toSectors = space.place(symmetry.basis);
    this.toUnits = space.place(transposed(symmetry.basis));
    this.loadings = space.place(symmetry.loadings);
    this.overlaps = weights.map(({ overlap }) => space.place(overlap));
    this.inSectors = { omega: rows(), memory: rows(), force: rows(), control: rows(), residual: rows() };
    this.inUnits = { omega: rows(), memory: rows(), force: rows(), control: rows() };
    this.scratch = space.allocate(2 * (mostSteps + 1) * K + M * size);
    this.a = teacherWeights(model);
    [this.values, this.slopes] = [new Float64Array(K), new Float64Array(K)];
  }

  /** out = A · rows, for a matrix A of `height` × `count`. */
  private transform(out: number, A: number, height: number, rows: number, count: number): void {
    const { space, size } = this;
    space.clear(out, height * size);
    for (let i = 0; i < height; i++) space.combine(out + i * size, A + i * count, rows, count, size);
  }

  createCohort(expectedVisits: number): Cohort {
    const { space, size, weights, scratch, a } = this;
    const { M, teacher, noise } = this.model;
    const { heap } = space;
    const [z, labels] = [space.allocate(M * size), space.allocate(size)];
    space.drawNormals(z, M * size);
    if (noise) space.drawNormals(labels, size);
    this.transform(scratch, this.loadings, M, z, M);
    for (let example = 0; example < size; example++) {
      let label = noise * heap[labels + example];
      for (let n = 0; n < M; n++) label += a[n] * teacher.value(heap[scratch + n * size + example]);
      heap[labels + example] = label;
    }
    const paths = weights.map((each) => new Path(space, each, each.sector.copies * size, expectedVisits));
    return { z, labels, paths, evidence: this.relabelling?.noEvidence(weights) };
  }

  begin(round: Round): void {
    const zeros = (rows: number, columns: number): number[][] => matrix(rows, columns, () => 0);
    this.round = round;
    for (const [index, { overlap }] of this.weights.entries()) this.space.heap.set(overlap.flat(), this.overlaps[index]);
    this.sums = {
      error: { squared: 0, mixed: 0, control: 0 },
      outputForce: vector(this.model.K, () => 0),
      outputControl: vector(this.model.K, () => 0),
      sectors: this.symmetry.sectors.map(({ size, teachers }) => {
        return { squared: zeros(size, size), control: zeros(size, size), mixed: 0, drift: zeros(size, teachers) };
      }),
    };
  }

  /** Visits a cohort `count` times in the present step. */
  visit(cohort: Cohort, count: number): void {
    const { inSectors, inUnits, relabelling } = this;
    const { K } = this.model;
    const directions = this.symmetry.basis.length;
    const isNew = cohort.paths[0].columns.length === 0;
    this.drawFields(cohort);
    this.transform(inUnits.omega, this.toUnits, K, inSectors.omega, directions);
    this.transform(inUnits.memory, this.toUnits, K, inSectors.memory, directions);
    this.applyRule(cohort.labels, count, isNew);
    this.transform(inSectors.force, this.toSectors, directions, inUnits.force, K);
    this.transform(inSectors.control, this.toSectors, directions, inUnits.control, K);

    if (cohort.evidence && !relabelling?.observe(cohort.evidence, cohort.paths, this.weights)) cohort.evidence = undefined;
    const z = relabelling && cohort.evidence ? relabelling.meanOf(cohort.z, cohort.evidence) : cohort.z;
    for (let index = 0; index < cohort.paths.length; index++) this.deposit(index, cohort.paths[index], z, count);
  }

  private drawFields({ z, paths }: Cohort): void {
    const { space, inSectors } = this;
    space.clear(inSectors.omega, this.model.K * this.size);
    space.clear(inSectors.memory, this.model.K * this.size);
    for (let index = 0; index < paths.length; index++) {
      const { size, teachers, copies, first, firstTeacher } = this.symmetry.sectors[index];
      const omega = inSectors.omega + first * this.size;
      const width = copies * this.size;
      for (let i = 0; i < size; i++)
        space.combine(omega + i * width, this.overlaps[index] + i * teachers, z + firstTeacher * this.size, teachers, width);
      paths[index].draw(omega, inSectors.memory + first * this.size, this.round.least[index], this.round.trust, this.scratch);
    }
  }

  /** The error at the fields x, which are `size` apart. It leaves g and g' in `values` and `slopes`. */
  private errorAt(x: number, label: number): number {
    const { size, values, slopes } = this;
    const { K, student } = this.model;
    const { heap } = this.space;
    const { v } = this.round;
    let error = label;
    for (let i = 0; i < K; i++) {
      values[i] = student.value(heap[x + i * size]);
      slopes[i] = student.slope(heap[x + i * size]);
      error -= v[i] * values[i];
    }
    return error;
  }

  /** The force F = Σ η e v g'(x) of `count` visits, each of which moves the example's own field, and the control of one. */
  private applyRule(labels: number, count: number, isNew: boolean): void {
    const { size, values, slopes } = this;
    const { K } = this.model;
    const { heap } = this.space;
    const { eta, v } = this.round;
    const { error: sums, outputForce, outputControl } = this.sums;
    const { omega, memory: x, force, control } = this.inUnits;
    const share = 1 / this.N;
    this.space.clear(force, K * size);
    for (let example = 0; example < size; example++) {
      const e0 = this.errorAt(omega + example, heap[labels + example]);
      for (let i = 0, at = example; i < K; i++, at += size) {
        heap[control + at] = eta * e0 * v[i] * slopes[i];
        heap[x + at] += heap[omega + at];
        outputControl[i] += share * count * e0 * values[i];
      }
      sums.control += share * count * e0 * e0;
      for (let visit = 0; visit < count; visit++) {
        const e = isNew && visit === 0 ? e0 : this.errorAt(x + example, heap[labels + example]);
        for (let i = 0, at = example; i < K; i++, at += size) {
          const f = eta * e * v[i] * slopes[i];
          heap[force + at] += f;
          heap[x + at] += f;
          outputForce[i] += share * e * values[i];
        }
        sums.squared += share * e * e;
        sums.mixed += share * e * e0;
      }
    }
  }

  private dot(first: number, second: number, width: number): number {
    const { space, scratch } = this;
    space.heap[scratch] = 0;
    space.project(scratch, first, second, 1, width);
    return space.heap[scratch];
  }

  private deposit(index: number, path: Path, z: number, count: number): void {
    const { heap } = this.space;
    const { size, teachers, copies, first, firstTeacher } = this.symmetry.sectors[index];
    const width = copies * this.size;
    const force = this.inSectors.force + first * this.size;
    const control = this.inSectors.control + first * this.size;
    const { residual } = this.inSectors;
    const multiple = count * this.round.control[index];
    for (let at = 0; at < size * width; at++) heap[residual + at] = heap[force + at] - multiple * heap[control + at];

    const share = 1 / (this.N * copies);
    const sums = this.sums.sectors[index];
    path.deposit(force, residual, share, this.scratch);
    for (let i = 0, row = 0; i < size; i++, row += width) {
      sums.mixed += share * this.dot(force + row, control + row, width);
      for (let j = 0; j < size; j++) {
        sums.squared[i][j] += (share / count) * this.dot(force + row, force + j * width, width);
        sums.control[i][j] += share * count * this.dot(control + row, control + j * width, width);
      }
      for (let j = 0; j < teachers; j++)
        sums.drift[i][j] += share * this.dot(residual + row, z + firstTeacher * this.size + j * width, width);
    }
  }
}
