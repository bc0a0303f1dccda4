import { type CoupledMatrix, type Resolvent, resolventsOf } from "../coupled/matrix.js";
import { createGmres, type Gmres } from "../gmres.js";
import { isCoupled, Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";
import { type Meter, WORK } from "./work.js";
import type { Vector, Workspace } from "./workspace.js";

/** Up to the first size an inverse always beats GMRES, and from the second it never does. */
const ALWAYS_DENSE = 50;
const NEVER_DENSE = 700;
/** GMRES keeps a vector for each product. A step that needs more is too long. */
const MOST_PRODUCTS = 300;
/** The mean number of products is taken over about this many solutions. */
const MEMORY = 20;
/** The steps that a J serves. A dense one costs an evaluation for each variable, and serves two steps more for each. */
const LIFETIME = { products: 5, dense: 12 };

/** The vectors that a solver takes from its workspace, at most. */
export const solverVectors = (size: number): number =>
  6 + Math.min(size, MOST_PRODUCTS) + (size <= NEVER_DENSE ? 2 * size : 0);

/**
 * Solves (1 − cJ) x = b for an implicit step. A large system starts with GMRES, which needs few products
 * while only one cluster of modes is stiff, and moves to a dense inverse once that is the cheaper way. Coupled parts
 * are solved one by one.
 */
export class ImplicitSolver {
  /** Steps since J was taken, of which those that hardly move count less. */
  age = 0;
  /** The right side b, and (1 − cJ)⁻¹b and (1 − cJ)⁻²b. All are in the `units` of J. */
  readonly residual: Vector;
  readonly once: Vector;
  readonly twice: Vector;
  readonly units: Vector;
  private readonly jacobian: Linearization;
  private gmres?: Gmres;
  private dense?: { J: Vector; inverse: Vector; pivots: Vector; c: number };
  private coupled?: { J: CoupledMatrix; factor: ReturnType<typeof resolventsOf>; resolve?: Resolvent; c: number };
  private meanProducts = 0;

  constructor(
    private readonly system: OdeSystem,
    private readonly space: Workspace,
    private readonly meter: Meter,
  ) {
    [this.residual, this.once, this.twice, this.units] = [
      space.vector(),
      space.vector(),
      space.vector(),
      space.vector(1),
    ];
    this.jacobian = new Linearization(system, system.cheapFlow ?? system.flow);
  }

  /** Whether J has served for as many steps as a new one is worth. */
  get isOld(): boolean {
    const variables = this.coupled?.J.parts.size ?? (this.dense && this.system.size);
    if (!variables) return this.age >= LIFETIME.products;
    // Beside a quadrature, the cheap flow costs next to nothing.
    const isFree = this.system.isRough && this.jacobian.flow !== this.system.flow;
    return this.age >= LIFETIME.dense + (isFree ? 0 : 2 * variables);
  }

  /** Takes J at `y`. */
  refresh(y: Float64Array, time: number): void {
    const n = this.system.size;
    this.age = 0;
    this.jacobian.moveTo(y, time);
    if (isCoupled(this.system)) {
      const J = this.jacobian.coupled(this.system.parts);
      this.coupled = { J, factor: this.coupled?.factor ?? resolventsOf(J), c: 0 };
      this.units.values.set(this.jacobian.scale);
      return;
    }
    this.units.values.set(this.jacobian.scale);
    // The measured number of products per solution at which an inverse is as fast. It is lower if each takes a costly flow.
    const breakEven = this.jacobian.flow === this.system.flow && this.system.cheapFlow ? n / 30 : (n * (40 + n)) / 1000;
    if (n <= ALWAYS_DENSE || (n <= NEVER_DENSE && this.meanProducts > breakEven)) {
      const { space } = this;
      this.dense ??= {
        J: space.vector(0, n * n),
        inverse: space.vector(0, (n * space.line) / 8),
        pivots: space.vector(),
        c: 0,
      };
    }
    if (!this.dense) return;
    this.jacobian.dense(this.dense.J.values);
    this.dense.c = 0;
  }

  /** Answers a failed iteration with a newer J, or else with that of the full flow. False if neither is left. */
  improve(y: Float64Array, time: number): boolean {
    if (this.age === 0) {
      if (this.jacobian.flow === this.system.flow) return false;
      this.jacobian.flow = this.system.flow;
    }
    this.refresh(y, time);
    return true;
  }

  /** Writes `once` and `twice`. `tolerance` is the error allowed in the equations. False if there is no solution. */
  solve(c: number, tolerance: number): boolean {
    return this.solveDense(c) ?? this.solveCoupled(c) ?? this.solveByProducts(c, tolerance);
  }

  private solveCoupled(c: number): boolean | undefined {
    const { coupled, residual, once, twice } = this;
    if (!coupled) return undefined;
    const n = coupled.J.parts.size;
    if (coupled.c !== c) {
      this.meter.work += WORK.factorization(n) * WORK.coupling;
      [coupled.resolve, coupled.c] = [coupled.factor(coupled.J, 1 / c), c];
    }
    if (!coupled.resolve) return false;
    this.meter.work += WORK.substitution(n) * WORK.coupling;
    this.space.combine(1 / c, residual, 0, residual, once);
    coupled.resolve(once.values);
    this.space.combine(1 / c, once, 0, once, twice);
    coupled.resolve(twice.values);
    return true;
  }

  private solveDense(c: number): boolean | undefined {
    const { dense, residual, once, twice } = this;
    if (!dense) return undefined;
    const { functions, line, size: n } = this.space;
    const inverse = dense.inverse.at;
    if (dense.c !== c) {
      this.meter.work += WORK.factorization(n);
      dense.c = functions.invert(line, n, c, dense.J.at, inverse, dense.pivots.at, once.at) ? c : 0;
      if (dense.c === 0) return false;
    }
    this.meter.work += WORK.substitution(n);
    functions.multiply(line, n, inverse, residual.at, once.at);
    functions.multiply(line, n, inverse, once.at, twice.at);
    return true;
  }

  private solveByProducts(c: number, tolerance: number): boolean {
    const product = (direction: Vector, out: Vector): void => {
      this.jacobian.times(direction.values, out.values);
      this.space.combine(1, direction, -c, out, out);
    };
    this.gmres ??= createGmres(this.space, Math.min(this.system.size, MOST_PRODUCTS));
    const products = this.gmres(product, this.residual, tolerance, this.once, this.twice);
    this.meanProducts += (Math.min(products, 10 * MOST_PRODUCTS) - this.meanProducts) / MEMORY;
    this.meter.work += WORK.orthogonalization(Math.min(products, MOST_PRODUCTS));
    return Number.isFinite(products);
  }
}
