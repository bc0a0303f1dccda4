// The learning rule on a cohort of examples. Each array has a row of `size` words for each unit.
import { vector } from "../../lib/arrays.js";
import { type Model, teacherWeights } from "../model/model.js";
import { type Activator, activator } from "./activator.js";
import type { Draw } from "./normals.js";
import type { Workspace } from "./workspace.js";

/** Sums over the visits of a step. The control of a visit, marked 0, is what it would be at x = ω, without its memory. */
export interface ErrorSums {
  /** e², e e0 and e0². */
  squared: number;
  mixed: number;
  control: number;
  /** e g(x_i) and e0 g(ω_i). */
  outputForce: number[];
  outputControl: number[];
}

/** The addresses of a cohort's fields and of its forces. */
export type Rows = Record<"omega" | "memory" | "force" | "control", number>;

/** The addresses of a cohort's labels, and of the weight that each of its examples has in a mean. */
export type Labelled = Record<"labels" | "importance", number>;

export class Rule {
  private readonly student: Activator;
  private readonly teacher: Activator;
  /** The addresses of g and g' at the last fields, and of e, e0, the last of them times its importance, and one visit's force. */
  private readonly values: number;
  private readonly slopes: number;
  private readonly error: number;
  private readonly controlError: number;
  private readonly weighted: number;
  private readonly kick: number;
  private readonly a: number[];
  private eta = 0;
  private v: number[] = [];
  sums!: ErrorSums;

  constructor(
    private readonly space: Workspace,
    private readonly model: Model,
    private readonly size: number,
    floats: boolean,
  ) {
    const { K, M, student, teacher } = model;
    this.student = activator(space, student, floats);
    this.teacher = teacher === student ? this.student : activator(space, teacher, floats);
    [this.values, this.slopes, this.kick] = vector(3, () => space.allocate(Math.max(K, M) * size));
    [this.error, this.controlError, this.weighted] = vector(3, () => space.allocate(size));
    this.a = teacherWeights(model);
  }

  begin(eta: number, v: number[]): void {
    [this.eta, this.v] = [eta, v];
    this.sums = {
      squared: 0,
      mixed: 0,
      control: 0,
      outputForce: vector(v.length, () => 0),
      outputControl: vector(v.length, () => 0),
    };
  }

  /** The address of new labels Σ a_n g(y_n) + ζ. */
  drawLabels(y: number, drawNoise: Draw): number {
    const { space, size, error } = this;
    const { M, noise } = this.model;
    const labels = space.allocate(size);
    this.teacher(y, this.values, this.slopes, M * size);
    for (let n = 0; n < M; n++) space.addScaled(labels, this.a[n], this.values + n * size, size);
    if (noise) {
      drawNoise(error);
      space.addScaled(labels, noise, error, size);
    }
    return labels;
  }

  /** e = label − Σ v_i g(x_i), with the g of the last fields. Adds `count` times e g(x_i) to `outputForce`. */
  private takeError(error: number, { labels, importance }: Labelled, outputForce: number[], count: number): void {
    const { space, size, values, weighted, v } = this;
    for (let i = 0; i < v.length; i++) space.setSum(error, i ? error : labels, -v[i], values + i * size, size);
    space.multiply(weighted, 1, error, importance, size);
    if (!this.model.etaOutput) return;
    for (let i = 0; i < v.length; i++) outputForce[i] += count * space.dot(weighted, values + i * size, size);
  }

  /**
   * The force F = Σ η e v g'(x) of `count` visits, each of which moves the example's own field, and the control of one
   * visit. It turns the memory into x. A cohort that `isNew` has none.
   */
  apply({ omega, memory: x, force, control }: Rows, cohort: Labelled, count: number, isNew: boolean): void {
    const { space, size, values, slopes, error, controlError, weighted, kick, eta, v, sums } = this;
    const { K } = this.model;
    this.student(omega, values, slopes, K * size);
    this.takeError(controlError, cohort, sums.outputControl, count);
    for (let i = 0; i < K; i++) space.multiply(control + i * size, eta * v[i], controlError, slopes + i * size, size);
    sums.control += count * space.dot(weighted, controlError, size);

    space.addScaled(x, 1, omega, K * size);
    for (let visit = 0; visit < count; visit++) {
      if (visit || !isNew) this.student(x, values, slopes, K * size);
      this.takeError(error, cohort, sums.outputForce, 1);
      const push = visit ? kick : force;
      for (let i = 0; i < K; i++) space.multiply(push + i * size, eta * v[i], error, slopes + i * size, size);
      if (visit) space.addScaled(force, 1, push, K * size);
      if (visit < count - 1) space.addScaled(x, 1, push, K * size);
      sums.squared += space.dot(weighted, error, size);
      sums.mixed += space.dot(weighted, controlError, size);
    }
  }
}
