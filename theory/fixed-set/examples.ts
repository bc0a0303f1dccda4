// A population of sample examples, whose visits give the averages of the theory. The examples of a cohort are visited at
// the same times, so they share one Cholesky factor, and each row of their fields is one vector for the kernel.
import { mapped, matrix } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { importanceSampler } from "./importance.js";
import { type CohortNormals, sobolCohorts } from "./normals.js";
import { Path } from "./path.js";
import { type Evidence, Relabelling } from "./relabelling.js";
import type { Resolution } from "./resolution.js";
import { type Labelled, type Rows, Rule } from "./rule.js";
import type { Symmetry } from "./sectors.js";
import { transposed } from "./small-matrices.js";
import type { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

export interface Cohort extends Labelled {
  /** The address of the teacher's normals z. */
  z: number;
  paths: Path[];
  evidence?: Evidence;
}

/** What holds for all the visits of one step. */
export interface Round {
  /** The visits in a unit of time. */
  N: number;
  eta: number;
  v: number[];
  /** For each sector, the multiple of the control that is taken from the force, and floors for the pivots of L. */
  control: number[];
  least: number[][];
  /** Whether a control enters D, which can then fail to be positive. */
  controlsNoise: boolean;
}

/** Sums over the visits of one step, per visit in a unit of time: f fᵀ, f0 f0ᵀ, the trace of f f0ᵀ, and (f − control · f0) zᵀ. */
export interface SectorSums {
  squared: number[][];
  control: number[][];
  mixed: number;
  drift: number[][];
}

export class Examples {
  private readonly relabelling?: Relabelling;
  private readonly emphasize: (z: number) => number;
  /** The addresses of constant matrices. */
  private readonly toSectors: number;
  private readonly toUnits: number;
  private readonly loadings: number;
  private readonly overlaps: number[];
  /** The addresses of K rows each, along the sectors' directions and along the units. */
  private readonly inSectors: Rows & Record<"weightedForce" | "weightedControl" | "residual", number>;
  private readonly inUnits: Rows;
  private readonly scratch: number;
  private round!: Round;
  readonly rule: Rule;
  sums: SectorSums[] = [];

  /** The words in a row of a cohort. */
  private readonly size: number;
  private readonly cohortSize: number;

  constructor(
    private readonly space: Workspace,
    private readonly model: Model,
    private readonly symmetry: Symmetry,
    private readonly weights: Weights[],
    { cohortSize, mostSteps, floats }: Resolution,
  ) {
    const { K, M } = model;
    const size = floats.examples ? cohortSize / 2 : cohortSize;
    [this.size, this.cohortSize] = [size, cohortSize];
    const rows = (): number => space.allocate(K * size);
    this.relabelling = symmetry.breaksTeacherSymmetry ? new Relabelling(space, M, size) : undefined;
    this.emphasize = importanceSampler(space, model, symmetry, size, floats.examples);
    this.toSectors = space.place(symmetry.basis);
    this.toUnits = space.place(transposed(symmetry.basis));
    this.loadings = space.place(symmetry.loadings);
    this.overlaps = mapped(weights, ({ overlap }) => space.place(overlap));
    this.inSectors = {
      omega: rows(),
      memory: rows(),
      force: rows(),
      control: rows(),
      weightedForce: rows(),
      weightedControl: rows(),
      residual: rows(),
    };
    this.inUnits = { omega: rows(), memory: rows(), force: rows(), control: rows() };
    this.scratch = space.allocate((mostSteps + 1) * K + M * size);
    this.rule = new Rule(space, model, size, floats.examples);
  }

  /** Makes the cohorts of one group, which are spread evenly among themselves. */
  newGroup(): (expectedVisits: number) => Cohort {
    const next = sobolCohorts(this.space, this.symmetry, this.model.noise > 0, this.cohortSize, this.size);
    return (expectedVisits) => this.createCohort(next(), expectedVisits);
  }

  private createCohort(normals: CohortNormals, expectedVisits: number): Cohort {
    const { space, size, weights, scratch } = this;
    const { M } = this.model;
    const z = space.reserve(M * size);
    normals.teacher(z);
    const importance = this.emphasize(z);
    space.transform(scratch, this.loadings, M, z, M, size);
    const labels = this.rule.drawLabels(scratch, normals.noise);
    const paths = mapped(
      weights,
      (each) => new Path(space, each, each.sector.copies * size, normals.path(each.sector), expectedVisits),
    );
    return { z, labels, importance, paths, evidence: this.relabelling?.noEvidence(weights) };
  }

  begin(round: Round): void {
    const zeros = (rows: number, columns: number): number[][] => matrix(rows, columns, () => 0);
    this.round = round;
    for (const [index, { overlap }] of this.weights.entries())
      this.space.heap.set(overlap.flat(), this.overlaps[index]);
    this.rule.begin(round.eta, round.v);
    this.sums = mapped(this.symmetry.sectors, ({ size, teachers }) => {
      return { squared: zeros(size, size), control: zeros(size, size), mixed: 0, drift: zeros(size, teachers) };
    });
  }

  /** Visits a cohort `count` times in the present step. */
  visit(cohort: Cohort, count: number): void {
    const { space, size, inSectors, inUnits, relabelling } = this;
    const { K } = this.model;
    const directions = this.symmetry.basis.length;
    const isNew = cohort.paths[0].columns.length === 0;
    this.drawFields(cohort);
    space.transform(inUnits.omega, this.toUnits, K, inSectors.omega, directions, size);
    space.transform(inUnits.memory, this.toUnits, K, inSectors.memory, directions, size);
    this.rule.apply(inUnits, cohort, count, isNew);
    space.transform(inSectors.force, this.toSectors, directions, inUnits.force, K, size);
    space.transform(inSectors.control, this.toSectors, directions, inUnits.control, K, size);
    for (let row = 0; row < directions * size; row += size) {
      space.multiply(inSectors.weightedForce + row, 1, inSectors.force + row, cohort.importance, size);
      space.multiply(inSectors.weightedControl + row, 1, inSectors.control + row, cohort.importance, size);
    }

    if (cohort.evidence && !relabelling?.observe(cohort.evidence, cohort.paths, this.weights))
      cohort.evidence = undefined;
    const z = relabelling && cohort.evidence ? relabelling.meanOf(cohort.z, cohort.evidence) : cohort.z;
    for (let index = 0; index < cohort.paths.length; index++) this.deposit(index, cohort, z, count);
  }

  private drawFields({ z, paths }: Cohort): void {
    const { space, inSectors } = this;
    space.clear(inSectors.memory, this.model.K * this.size);
    for (let index = 0; index < paths.length; index++) {
      const { size, teachers, copies, first, firstTeacher } = this.symmetry.sectors[index];
      const omega = inSectors.omega + first * this.size;
      const width = copies * this.size;
      space.transform(omega, this.overlaps[index], size, z + firstTeacher * this.size, teachers, width);
      paths[index].draw(
        omega,
        inSectors.memory + first * this.size,
        this.round.least[index],
        this.round.controlsNoise,
        this.scratch,
      );
    }
  }

  /** `z` is the cohort's, or its mean over relabellings. */
  private deposit(index: number, cohort: Cohort, z: number, count: number): void {
    const { space, scratch } = this;
    const { size, teachers, copies, first, firstTeacher } = this.symmetry.sectors[index];
    const width = copies * this.size;
    const force = this.inSectors.force + first * this.size;
    const control = this.inSectors.control + first * this.size;
    const weightedForce = this.inSectors.weightedForce + first * this.size;
    const weightedControl = this.inSectors.weightedControl + first * this.size;
    const { residual } = this.inSectors;
    const multiple = count * this.round.control[index];
    space.setSum(residual, weightedForce, -multiple, weightedControl, size * width);

    const share = 1 / (this.round.N * copies);
    const sums = this.sums[index];
    const path = cohort.paths[index];
    path.store(force);
    for (let i = 0, row = 0; i < size; i++, row += width) {
      sums.mixed += share * space.dot(weightedForce + row, control + row, width);
      for (let j = 0; j < size; j++) {
        sums.squared[i][j] += (share / count) * space.dot(weightedForce + row, force + j * width, width);
        sums.control[i][j] += share * count * space.dot(weightedControl + row, control + j * width, width);
      }
      path.project(scratch, residual + row);
      for (let j = 0, at = firstTeacher * this.size; j < teachers; j++, at += width) {
        const drift = space.dot(residual + row, z + at, width);
        sums.drift[i][j] += share * drift;
        // A relabelling that changes z by δ keeps ω, and so changes ζ by −W δ.
        const W = cohort.evidence?.W[index][j];
        if (!W?.length) continue;
        const change = drift - space.dot(residual + row, cohort.z + at, width);
        for (let r = 0; r < W.length; r++) space.heap[scratch + r] -= W[r] * change;
      }
      path.addKernel(i, scratch, share);
      path.addNoise(i, weightedForce + row, share, scratch);
    }
  }
}
