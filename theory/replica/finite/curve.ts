// A curve of saddle points: solved at nodes, and interpolated between them.

import { clamp, lastOf } from "../../../lib/arrays.js";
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

/** A value comes from the `fine` rule. The `coarse` rule, and a `rough` interpolation of lower degree, give its error. */
export type Reading = Level | "rough";

/** The usual step in c. */
export const STEP = 0.7;
/** The number of nodes in a polynomial. */
const STENCIL = { fine: 8, coarse: 8, rough: 6, guess: 4 };
/** A step that fails is halved this often. */
const HALVINGS = 3;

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
    if (node) this.nodes.splice(c < this.nodes[0]?.c ? 0 : this.nodes.length, 0, node);
    if (this.family !== "plateau") this.job.onNode?.();
    return node !== undefined;
  }

  /** Adds nodes on one `side` while `stepAt` gives a step beyond the last. False if the curve is lost before. */
  extend(side: 1 | -1, stepAt: (end: Sample, c: number) => number): boolean {
    for (;;) {
      const end = side > 0 ? lastOf(this.nodes) : this.nodes[0];
      const full = stepAt(this.at(end.c), end.c);
      if (!full) return true;
      let halvings = 0;
      for (; halvings <= HALVINGS; halvings++) {
        const c = end.c + (side * full) / 2 ** halvings;
        if (this.add(c, this.row(c, "coarse", STENCIL.guess - halvings).slice(0, UNKNOWNS), end)) break;
      }
      if (halvings > HALVINGS) return false;
    }
  }

  /** The unknowns at c, and the other entries of a node. */
  row(c: number, level: Level = "fine", count = STENCIL.fine): number[] {
    const [coordinates, rows] = [this.nodes.map((node) => node.c), this.nodes.map((node) => node[level])];
    return interpolateRows(coordinates, rows, c, count);
  }

  /** c and a step to each side, within the nodes. */
  around(c: number): number[] {
    return [c, c - STEP, c + STEP].map((near) => clamp(near, this.nodes[0].c, lastOf(this.nodes).c));
  }

  at(c: number, reading: Reading = "fine"): Sample {
    const row = this.row(c, reading === "coarse" ? "coarse" : "fine", STENCIL[reading]);
    const [energy, training, replicon, rotation] = row.slice(UNKNOWNS);
    const overlaps = this.equations.decode(c, row);
    return { ...overlaps, logZ: -Math.exp(energy), trainingError: Math.exp(training), replicon, rotation };
  }
}
