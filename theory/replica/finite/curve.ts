// A curve of saddle points: solved at nodes, and interpolated between them.

import { clamp, lastOf, maxAbs } from "../../../lib/arrays.js";
import { interpolateRows } from "../../../lib/interpolation.js";
import { type Equations, equationsOf, type Family, type Overlaps } from "./equations.js";
import { type Level, type Node, solveNode, UNKNOWNS } from "./node.js";
import type { Resolution } from "./resolution.js";
import type { Setting } from "./setting.js";

export interface Job {
  setting: Setting;
  resolutions: Record<Level, Resolution>;
  /** Called after each node off the plateau, where the time goes. */
  onNode?(): void;
}

export interface Sample extends Overlaps {
  logZ: number;
  trainingError: number;
  replicon: number;
  rotation: number;
}

/** A value comes from the `fine` rule. The `coarse` rule, and a `rough` interpolation on two nodes fewer, give its error. */
export type Reading = Level | "rough";

/** The usual step in c. */
export const STEP = 0.7;
/** The number of nodes in a polynomial. */
const STENCIL = { value: 8, guess: 4 };
/** A step that fails is halved this often. */
const HALVINGS = 3;
/** A cell is halved while two polynomials differ there by more than this, down to this width. Those at the ends are left. */
const [SMOOTH, NARROWEST, MARGIN] = [3e-4, STEP / 3, 2];

export class Curve {
  readonly nodes: Node[] = [];
  private readonly equations: Equations;

  constructor(
    private readonly job: Job,
    private readonly family: Family,
  ) {
    this.equations = equationsOf(job.setting, family);
  }

  /** Adds the node at c, if it is found from `guess`. */
  add(c: number, guess: number[], beside?: Node): boolean {
    const node = solveNode(this.job.setting, this.job.resolutions, this.equations, c, guess, beside?.jacobian);
    if (node) this.nodes.splice(this.nodes.findLastIndex((other) => other.c < c) + 1, 0, node);
    if (this.family !== "plateau") this.job.onNode?.();
    return node !== undefined;
  }

  /** Adds nodes on one `side` while `stepAt` gives a step beyond the last. False if the curve is lost before. */
  extend(side: 1 | -1, stepAt: (end: Sample, c: number) => number): boolean {
    let isLonger = false;
    for (;;) {
      const end = side > 0 ? lastOf(this.nodes) : this.nodes[0];
      const full = stepAt(this.at(end.c), end.c);
      if (!full) break;
      let halvings = 0;
      for (; halvings <= HALVINGS; halvings++) {
        const c = end.c + (side * full) / 2 ** halvings;
        if (this.add(c, this.row(c, "coarse", STENCIL.guess - halvings).slice(0, UNKNOWNS), end)) break;
      }
      if (halvings > HALVINGS) return false;
      isLonger = true;
    }
    if (isLonger) this.refine();
    return true;
  }

  /** Halves the inner cells in which the polynomials are less certain than the nodes, as at the sharp turn of a cold curve. */
  private refine(): void {
    const gap = (a: number[], b: number[]): number => maxAbs(a.slice(0, UNKNOWNS).map((value, i) => value - b[i]));
    for (let i = MARGIN; i < this.nodes.length - 1 - MARGIN; i++) {
      const [left, right] = [this.nodes[i], this.nodes[i + 1]];
      const c = (left.c + right.c) / 2;
      const allowed = Math.max(SMOOTH, ...[left, right].map(({ fine, coarse }) => gap(fine, coarse)));
      const isRough = gap(this.row(c), this.read(c, "rough")) > allowed;
      if (isRough && right.c - left.c > NARROWEST && this.add(c, this.row(c, "coarse").slice(0, UNKNOWNS), left)) {
        i = Math.max(MARGIN, i - 2) - 1;
      }
    }
  }

  /** The unknowns at c, and the other entries of a node. */
  row(c: number, level: Level = "fine", count = STENCIL.value): number[] {
    const [coordinates, rows] = [this.nodes.map((node) => node.c), this.nodes.map((node) => node[level])];
    return interpolateRows(coordinates, rows, c, count);
  }

  private read(c: number, reading: Reading): number[] {
    if (reading !== "rough") return this.row(c, reading);
    return this.row(c, "fine", Math.min(STENCIL.value, this.nodes.length) - 2);
  }

  /** c and a step to each side, within the nodes. */
  around(c: number): number[] {
    return [c, c - STEP, c + STEP].map((near) => clamp(near, this.nodes[0].c, lastOf(this.nodes).c));
  }

  at(c: number, reading: Reading = "fine"): Sample {
    const row = this.read(c, reading);
    const [energy, training, replicon, rotation] = row.slice(UNKNOWNS);
    const overlaps = this.equations.decode(c, row);
    return {
      ...overlaps,
      logZ: -Math.exp(energy),
      trainingError: Math.exp(training),
      replicon: Math.exp(replicon),
      rotation,
    };
  }
}
