import { type CoupledMatrix, type Resolvent, resolventsOf } from "../coupled/matrix.js";
import { createGmres } from "../gmres.js";
import { factorLu, solveLu } from "../lu.js";
import { isCoupled, Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";
import { type Meter, WORK } from "./work.js";

/** Up to the first size an LU always beats GMRES, and from the second it never does. */
const ALWAYS_DENSE = 50;
const NEVER_DENSE = 700;
/** GMRES keeps a vector for each product. A step that needs more is too long. */
const MOST_PRODUCTS = 300;
/** The mean number of products is taken over about this many solutions. */
const MEMORY = 20;
/** The steps that a J serves. A dense one costs an evaluation for each variable, and serves a step more for each. */
const LIFETIME = { products: 5, dense: 12 };

/**
 * Solves (1 − cJ) x = b for an implicit step. A large system starts with GMRES, which needs few products
 * while only one cluster of modes is stiff, and moves to a dense LU once that is the cheaper way. Coupled parts
 * are solved one by one.
 */
export class ImplicitSolver {
  /** Steps since J was taken. */
  age = 0;
  private readonly jacobian: Linearization;
  private readonly gmres: ReturnType<typeof createGmres>;
  private dense?: { J: Float64Array; factors: Float64Array; pivots: Int32Array; c: number };
  private coupled?: { J: CoupledMatrix; factor: ReturnType<typeof resolventsOf>; resolve?: Resolvent; c: number };
  private meanProducts = 0;

  constructor(
    private readonly system: OdeSystem,
    private readonly meter: Meter,
  ) {
    this.jacobian = new Linearization(system, system.cheapFlow ?? system.flow);
    this.gmres = createGmres(system.size, Math.min(system.size, MOST_PRODUCTS));
  }

  /** Whether J has served for as many steps as a new one is worth. */
  get isOld(): boolean {
    if (this.coupled) return this.age >= LIFETIME.dense + 2 * this.coupled.J.parts.size;
    return this.age >= (this.dense ? LIFETIME.dense + this.system.size : LIFETIME.products);
  }

  /** Takes J at `y`. */
  refresh(y: Float64Array, time: number): void {
    const n = this.system.size;
    this.age = 0;
    this.jacobian.moveTo(y, time);
    if (isCoupled(this.system)) {
      const J = this.jacobian.coupled(this.system.parts);
      this.coupled = { J, factor: this.coupled?.factor ?? resolventsOf(J), c: 0 };
      return;
    }
    // The measured number of products per solution at which an LU is as fast. It is lower if each takes a costly flow.
    const breakEven = this.jacobian.flow === this.system.flow && this.system.cheapFlow ? n / 30 : (n * (40 + n)) / 1600;
    if (n <= ALWAYS_DENSE || (n <= NEVER_DENSE && this.meanProducts > breakEven)) {
      this.dense ??= { J: new Float64Array(n * n), factors: new Float64Array(n * n), pivots: new Int32Array(n), c: 0 };
    }
    if (!this.dense) return;
    this.jacobian.dense(this.dense.J);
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

  /**
   * Overwrites `x` with (1 − cJ)⁻¹x, and `twice` with (1 − cJ)⁻²x. `tolerance` is the residual allowed, in units of the
   * scales. False if there is no solution.
   */
  solve(c: number, x: Float64Array, twice: Float64Array, tolerance: number): boolean {
    const { scale } = this.jacobian;
    for (let i = 0; i < x.length; i++) x[i] /= scale[i];
    if (this.coupled || this.dense) {
      if (!(this.solveCoupled(c, x) ?? this.solveDense(c, x))) return false;
      for (let i = 0; i < x.length; i++) twice[i] = x[i];
      this.solveCoupled(c, twice) ?? this.solveDense(c, twice);
    } else if (!this.solveByProducts(c, x, twice, tolerance)) return false;
    for (let i = 0; i < x.length; i++) {
      x[i] *= scale[i];
      twice[i] *= scale[i];
    }
    return true;
  }

  private solveCoupled(c: number, x: Float64Array): boolean | undefined {
    const { coupled } = this;
    if (!coupled) return undefined;
    const n = coupled.J.parts.size;
    if (coupled.c !== c) {
      this.meter.work += WORK.factorization(n) * WORK.coupling;
      [coupled.resolve, coupled.c] = [coupled.factor(coupled.J, 1 / c), c];
    }
    this.meter.work += WORK.substitution(n) * WORK.coupling;
    for (let i = 0; i < x.length; i++) x[i] /= c;
    coupled.resolve?.(x);
    return coupled.resolve !== undefined;
  }

  private solveDense(c: number, x: Float64Array): boolean | undefined {
    if (!this.dense) return undefined;
    const { J, factors, pivots } = this.dense;
    const n = x.length;
    if (this.dense.c !== c) {
      for (let k = 0; k < n * n; k++) factors[k] = -c * J[k];
      for (let i = 0; i < n; i++) factors[i * n + i] += 1;
      this.meter.work += WORK.factorization(n);
      this.dense.c = factorLu(factors, n, pivots) ? c : 0;
      if (this.dense.c === 0) return false;
    }
    this.meter.work += WORK.substitution(n);
    solveLu(factors, n, pivots, x);
    return true;
  }

  private solveByProducts(c: number, x: Float64Array, twice: Float64Array, tolerance: number): boolean {
    const product = (direction: Float64Array, out: Float64Array): void => {
      this.jacobian.times(direction, out);
      for (let i = 0; i < out.length; i++) out[i] = direction[i] - c * out[i];
    };
    const products = this.gmres(product, x, tolerance, twice);
    this.meanProducts += (Math.min(products, 10 * MOST_PRODUCTS) - this.meanProducts) / MEMORY;
    this.meter.work += WORK.orthogonalization(Math.min(products, MOST_PRODUCTS));
    return Number.isFinite(products);
  }
}
