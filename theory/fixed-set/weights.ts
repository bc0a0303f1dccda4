// One coordinate of the weights, in one sector. Its part θ across the teacher obeys a linear equation with Gaussian noise u:
//
//   Δ_t = θ_{t+1} − θ_t = Σ_{s ≤ t} Γ(t, s) φ_s + u_t,    ⟨u_t u_sᵀ⟩ = D(t, s)
//
// Examples meet the weights in the middle of a step, at φ_t = θ_t + c Δ_{t−1} with c = h_t/(2 h_{t−1}). That makes the
// step second order. The covariance C(t, s) = ⟨φ_t φ_sᵀ⟩ and the response G(t, s) = ∂φ_t/∂u_s follow by matrix products.
import { clamp, type Matrix, matrix } from "../../lib/arrays.js";
import type { Resolution } from "./resolution.js";
import type { Sector } from "./sectors.js";
import { SeenWeights } from "./seen-weights.js";
import { doubled, identity, overlapsOf, plus, product, scaled, trace, transposed } from "./small-matrices.js";
import { Strip } from "./strip.js";
import { TALL, Triangle } from "./two-time.js";
import { padded, type Workspace } from "./workspace.js";

/** ⟨θ θᵀ⟩ with the teacher's part, and the overlap with the teacher's normals. */
export interface Moments {
  Q: Matrix;
  R: Matrix;
}

/** Σ_k of these times x^k is 1/√(1 − x). */
const INVERSE_ROOT = [1, 1 / 2, 3 / 8, 5 / 16, 35 / 128];

/**
 * The variance of Δ that white noise of variance D keeps up in a mode that relaxes by `a` in a step:
 * D/((1 + a/2)(1 − a)), in a form that stays positive for matrices.
 */
function stepVariance(a: Matrix, D: Matrix): Matrix {
  const x = scaled(plus(a, product(a, a)), 1 / 2);
  const one = identity(a.length);
  const root = INVERSE_ROOT.reduceRight((total, term) => plus(product(total, x), one, term), scaled(one, 0));
  return overlapsOf(product(root, D), root);
}

export class Weights {
  /** What the examples of the present step see: their covariance, G(t, ·) and ⟨φ z⟩. */
  readonly seen: SeenWeights;
  readonly response: Strip;
  overlap: Matrix;
  /** The white part of D in the step before. */
  white: Matrix;
  /** What they give back: Γ(t, ·), D(t, ·), and the change of ⟨θ z⟩. */
  readonly kernel: Strip;
  readonly noise: Strip;
  drift: Matrix;

  step = 0;
  private c = 0;
  private readonly covariance: Strip;
  private readonly C: Triangle;
  private readonly G: Triangle;
  /** The covariance with each φ_s and the response to each u_s, of θ and of Δ. */
  private readonly theta: { covariance: Strip; response: Strip };
  private readonly delta: { covariance: Strip; response: Strip };
  private R: Matrix;
  private thetaTheta: Matrix;
  private deltaTheta: Matrix;
  private deltaDelta: Matrix;
  /**
   * Extrapolating a rough path overstates its variance: by c (1 + c) `roughness` in φ, and by `excess` in both φ and θ.
   * Without these, a mode that relaxes under white noise has its exact variance at any step.
   */
  private roughness: Matrix;
  private excess: Matrix;

  constructor(
    space: Workspace,
    readonly sector: Sector,
    { Q, R }: Moments,
    { copiedSteps, mostSteps, floats }: Resolution,
  ) {
    const { size } = sector;
    const stride = padded((mostSteps + 2) * size) + 2 * TALL;
    const strip = (): Strip => new Strip(space, size, stride);
    [this.covariance, this.response, this.kernel, this.noise] = [strip(), strip(), strip(), strip()];
    this.theta = { covariance: strip(), response: strip() };
    this.delta = { covariance: strip(), response: strip() };
    this.seen = new SeenWeights(space.heap, strip());
    const scratch = { product: strip(), factor: strip() };
    [this.C, this.G] = [0, 1].map(() => new Triangle(space, scratch, copiedSteps * size, floats.weights));
    this.R = this.overlap = R;
    this.drift = scaled(R, 0);
    this.thetaTheta = plus(Q, overlapsOf(R, R), -1);
    this.deltaTheta = this.deltaDelta = this.white = this.roughness = this.excess = scaled(Q, 0);
  }

  private get columns(): number {
    return (this.step + 1) * this.sector.size;
  }

  /** The moments at the end of the last step. */
  moments(): Moments {
    return { Q: plus(plus(this.thetaTheta, this.excess, -1), overlapsOf(this.R, this.R)), R: this.R };
  }

  /** Goes to the middle of the next step, and returns the moments there. */
  begin(c: number): Moments {
    const { step, columns, theta, delta, covariance, response } = this;
    this.c = c;
    const extrapolate = (out: Strip, name: "covariance" | "response", by: number): void => {
      out.clear(columns);
      out.add(theta[name], columns);
      out.add(delta[name], columns, by);
    };
    const varianceAt = (by: number): Matrix =>
      plus(plus(this.thetaTheta, doubled(this.deltaTheta), by), this.deltaDelta, by * by);
    const phiPhi = varianceAt(c);

    const b = c * (clamp(1 - trace(this.roughness) / trace(this.deltaDelta), 0, 1) || 0);
    extrapolate(covariance, "covariance", b);
    const wanted = plus(plus(phiPhi, this.roughness, -c * (1 + c)), this.excess, -1);
    this.seen.next(c, b, covariance, varianceAt(b), wanted);

    extrapolate(covariance, "covariance", c);
    extrapolate(response, "response", c);
    const thetaPhi = plus(this.thetaTheta, transposed(this.deltaTheta), c);
    theta.covariance.addToBlock(step, thetaPhi);
    // C is kept as a triangle and its transpose, which each have half of the diagonal.
    covariance.addToBlock(step, phiPhi, 1 / 2);
    this.C.append(covariance);
    covariance.addToBlock(step, phiPhi, 1 / 2);
    this.G.append(response);
    // In φ, the last step's noise stands in for that of the present half step. An example gets its own visits as they are.
    if (step) response.addToBlock(step - 1, identity(this.sector.size), -c);

    this.overlap = plus(this.R, this.drift, c);
    this.drift = scaled(this.drift, 0);
    for (const strip of [this.kernel, this.noise, delta.covariance, delta.response]) strip.clear(columns);
    return { Q: plus(this.seen.variance, overlapsOf(this.overlap, this.overlap)), R: this.overlap };
  }

  /** Finds Δ from Γ and D. In this step, a mode relaxes by `a` and gets white noise of the variance `white`. */
  respond(a: Matrix, white: Matrix): void {
    const { step, kernel, noise, delta } = this;
    const one = identity(this.sector.size);
    if (step) this.response.addToBlock(step - 1, one, this.c);
    this.C.multiply(kernel, delta.covariance, kernel, delta.covariance);
    this.G.multiply(kernel, delta.response, noise, delta.covariance);
    delta.response.addToBlock(step, one);
    this.white = white;
    this.roughness = stepVariance(a, white);
    this.excess = scaled(doubled(product(a, this.roughness)), 1 / 8);
  }

  /** ⟨Δ xᵀ⟩ = Σ_s Γ(t, s) ⟨φ_s xᵀ⟩ + D(t, s) (∂x/∂u_s)ᵀ. */
  private deltaWith({ covariance, response }: Weights["theta"], i: number, j: number): number {
    return this.kernel.dot(i, covariance, j, this.columns) + this.noise.dot(i, response, j, this.columns);
  }

  /** Q after the step, as the coefficients of a polynomial in a number μ by which it is to shrink. */
  norms(): Matrix[] {
    const { step, theta, delta, overlap } = this;
    const { size } = this.sector;
    const R = plus(this.R, this.drift);
    const withPhi = plus(theta.covariance.block(step), delta.covariance.block(step));
    const growth = matrix(size, size, (i, j) => 2 * this.deltaWith(theta, i, j) + this.deltaWith(delta, i, j));
    return [
      plus(plus(plus(this.thetaTheta, growth), this.excess, -1), overlapsOf(R, R)),
      scaled(plus(withPhi, overlapsOf(R, overlap)), -2),
      plus(this.covariance.block(step), overlapsOf(overlap, overlap)),
    ];
  }

  /** Takes μ φ from Δ. */
  shrink(mu: Matrix): void {
    const { step, columns, delta } = this;
    const factors = scaled(mu, -1);
    this.kernel.addToBlock(step, factors);
    delta.covariance.addProduct(factors, this.covariance, columns);
    delta.response.addProduct(factors, this.response, columns);
    this.drift = plus(this.drift, product(factors, this.overlap));
  }

  /** θ ← θ + Δ. */
  finish(): void {
    const { columns, theta, delta } = this;
    const { size } = this.sector;
    const before = matrix(size, size, (i, j) => this.deltaWith(theta, i, j));
    this.deltaDelta = doubled(matrix(size, size, (i, j) => this.deltaWith(delta, i, j) / 2));
    this.thetaTheta = plus(plus(this.thetaTheta, doubled(before)), this.deltaDelta);
    this.deltaTheta = plus(before, this.deltaDelta);
    this.R = plus(this.R, this.drift);
    theta.covariance.add(delta.covariance, columns);
    theta.response.add(delta.response, columns);
    this.step++;
  }
}
