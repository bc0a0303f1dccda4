// The density of a network's blurred output σ = Σ g(x_i)/√K over Gaussian fields x_i = a_i + √v z_i, and its derivatives
// in the a_i. With ζ = θ + is, it is ∫ ds/2π exp(ζ² blur/2 − ζτ) ⟨exp(ζσ)⟩ at any θ. One more integral, over η, takes out
// the mode that the units share, and leaves a product of one-unit factors ⟨exp(λz + ζg/√K)⟩:
//
//     ρ > 1:  λ = η √((ρ − 1)/K),  with the weight exp(−η²/2 − Kλ²/2)
//     ρ < 1:  λ = (iη − ζc) √((1 − ρ)/K),  with the weight exp(ρ (iη − ζc)²/2)
//
// The second holds for any c, and c = √(1 − ρ) ⟨∂σ/∂ℓ⟩ centres it at η = 0. The tilt θ centres it on a tail in τ.

import { lazy } from "../../../lib/cache.js";
import { ComputationError } from "../../../lib/errors.js";
import { loadKernel } from "../../../lib/kernel.js";
import type { Blur, Fields, Grids } from "./grids.js";
import bytes from "./spectra.wasm.js";
import { unitRule } from "./unit.js";

type Product = (a: number, b: number, rows: number, size: number, out: number) => void;
type ModeRows = (z: number, w: number, count: number, n: number, step: number, out: number) => void;

interface Functions extends Record<"times" | "subtractProduct" | "contract", Product> {
  multiply(A: number, rows: number, B: number, n: number, columns: number, out: number, stride: number): void;
  waves(angles: number, count: number, size: number, out: number): void;
  harmonics: ModeRows;
  exponentials: ModeRows;
  timesNodes(source: number, z: number, count: number, rows: number, out: number): void;
  joinHarmonics(array: number, n: number, size: number): void;
}

/** The kernel's memory may grow to this many bytes. Its first 64 kB hold its constants. */
const [ROOM, FIRST_FREE] = [2 ** 29, 2 ** 16];
/** A real shared mode moves the weight in z. Its outermost values count for too little to be followed all the way. */
const FOLLOWED = 0.6;
/** Terms of the series that takes a blur back. What is left of it is of order 8 in its width. */
const UNDOING_TERMS = 4;

const kernel = lazy(() => loadKernel<Functions>(bytes, ROOM));
let [heap, top] = [new Float64Array(0), FIRST_FREE];

/** The byte address of room for `count` numbers, and for the matrix product to run past their end. */
function allocate(count: number): number {
  const address = top;
  top += 64 * Math.ceil(count / 8 + 1);
  if (top > ROOM) throw new ComputationError("The replica integrals need too fine a grid here. Lower beta.");
  if (top > heap.byteLength) heap = new Float64Array(kernel().reserve(Math.min(ROOM, 2 * top)));
  return address;
}

/** Frees the memory of every density made so far. */
export function releaseDensities(): void {
  top = FIRST_FREE;
}

/** One unit's factor and its derivatives in z, divided by exp(`logScale`), and the means of g and z under the tilt. */
interface Factor {
  tables: number[];
  logScale: number;
  g: number;
  z: number;
}

/** Rows of `values`: the density, its second derivative in τ, its K slopes, and its curvatures for i ≤ k. */
export const ROWS = { density: 0, bend: 1, slopes: 2 };

/**
 * The density at τ = j·`spacing`, for any choice of the means. `evaluate` leaves it in `values`, where the row r has
 * the entry `start + r·stride + (j mod period)`, to be multiplied by exp(`logScale` − θτ). It is right within half a
 * period of `centre`. Derivatives are in a_i/√v.
 */
export class OutputDensity {
  readonly stride: number;
  readonly start: number;
  logScale = 0;
  /** ⟨exp(θσ)⟩ in the same scale. */
  mass = 1;
  private readonly rows: number;
  private readonly outputs: number;
  private readonly shear: number;
  private readonly modeStep: number;
  private readonly weights: number;
  private readonly lambda: number;
  private readonly spectra: number;
  private readonly transform: number;
  private readonly work: number[];
  private readonly factors: Factor[] = [];

  constructor(
    private readonly fields: Fields,
    private readonly blur: Blur,
    readonly grids: Grids,
    private readonly spacing: number,
    readonly order: 1 | 2,
    readonly tilt = 0,
  ) {
    const { K, rho } = fields;
    const { n, size, period, step, slope } = grids;
    this.rows = 2 * n + 1;
    this.outputs = ROWS.slopes + K + (order === 2 ? (K * (K + 1)) / 2 : 0);
    this.stride = 8 * Math.ceil(period / 8);
    this.shear = Math.max(0, 1 - rho) * slope;
    this.modeStep = step * Math.sqrt(Math.abs(1 - rho) / K);
    const array = (): number => allocate(2 * size * this.rows);
    [this.weights, this.lambda] = [array(), array()];
    this.work = Array.from({ length: 2 * K + 2 }, array);
    this.spectra = allocate(2 * size * (this.outputs + 1));
    this.transform = allocate(2 * size * this.stride);
    this.start = allocate(this.stride * (this.outputs + 1)) / 8;
    this.fillWeights();
    this.fillTransform();
  }

  get values(): Float64Array {
    return heap;
  }

  private get frequencyStep(): number {
    return (2 * Math.PI) / (this.grids.period * this.spacing);
  }

  private fillWeights(): void {
    const [{ K, rho }, { n, size, step, slope }, theta] = [this.fields, this.grids, this.tilt];
    const c = slope * Math.sqrt(Math.max(0, 1 - rho));
    const measure = n ? step / Math.sqrt(2 * Math.PI) : 1;
    for (let k = -n; k <= n; k++) {
      const [weights, lambda] = [this.weights / 8 + 2 * size * (k + n), this.lambda / 8 + 2 * size * (k + n)];
      for (let m = 0; m < size; m++) {
        const s = m * this.frequencyStep;
        const [re, im] = [-theta * c, k * step - s * c];
        const modulus = measure * Math.exp((Math.min(rho, 1) * (re * re - im * im)) / 2);
        heap[weights + m] = theta ? modulus * Math.cos(rho * re * im) : modulus;
        heap[weights + size + m] = theta ? modulus * Math.sin(rho * re * im) : 0;
        heap[lambda + m] = rho > 1 ? k * this.modeStep : (-theta * this.shear) / Math.sqrt(K);
        heap[lambda + size + m] = rho > 1 ? 0 : k * this.modeStep - (s * this.shear) / Math.sqrt(K);
      }
    }
  }

  /** The matrix from a spectrum to the density: the blur, and the inverse Fourier transform of a real function. */
  private fillTransform(): void {
    const [{ size, period }, { blur, undone }, { stride }] = [this.grids, this.blur, this];
    const at = this.transform / 8;
    for (let m = 0; m < size; m++) {
      const s = m * this.frequencyStep;
      let series = 1;
      for (let term = UNDOING_TERMS - 1; term > 0; term--) series = 1 + (series * s * s * undone) / (2 * term);
      const modulus = ((m ? 2 : 1) * series * Math.exp((-s * s * blur) / 2)) / (period * this.spacing);
      const [cos, sin] = [Math.cos(s * this.spacing), -Math.sin(s * this.spacing)];
      let re = modulus * Math.cos(s * this.tilt * blur);
      let im = modulus * Math.sin(s * this.tilt * blur);
      for (let j = 0; j < stride; j++) {
        heap[at + m * stride + j] = re;
        heap[at + (size + m) * stride + j] = -im;
        const next = re * cos - im * sin;
        im = re * sin + im * cos;
        re = next;
      }
    }
  }

  private factorAt(level: number): Factor {
    const { functions } = kernel();
    const [{ K, shape, means, v, rho }, { n, size, frequency, span: far }] = [this.fields, this.grids];
    const { rows, tilt, shear, modeStep, order } = this;
    const [a, spread, root] = [means[level], Math.sqrt(v), Math.sqrt(K)];
    const exponent = (z: number): number => (tilt * (shape.g(a + spread * z) - shear * z)) / root;
    // The tilt moves the weight in z by the slope of its exponent, near 0 or far out.
    const rises = tilt
      ? [-1, 1].flatMap((side) => [
          exponent(side) - exponent(0),
          (exponent(2 * side * far) - exponent(side * far)) / far,
        ])
      : [];
    const span = far + Math.ceil(2 * (Math.max(0, ...rises) + (rho > 1 ? FOLLOWED * n * modeStep : 0))) / 2;
    const { nodes, weights } = unitRule(shape, a, spread, span, frequency);
    const count = nodes.length;
    const length = 2 * size * rows;
    const first = allocate(length * (order + 1) + 2 * size);
    const kept = top;
    const [z, w, angles] = [allocate(count), allocate(count), allocate(count)];
    const [left, right] = [allocate(count * (rows * (order + 1) + 1)), allocate(2 * size * count)];

    const offset = tilt && exponent(0);
    const turn = this.frequencyStep;
    const [memory, zAt, wAt, anglesAt] = [heap, z >> 3, w >> 3, angles >> 3];
    const { g: activation } = shape;
    let mass = 0;
    let meanG = 0;
    let meanZ = 0;
    for (let j = 0; j < count; j++) {
      const g = activation(a + spread * nodes[j]);
      const sheared = (g - shear * nodes[j]) / root;
      const weight = tilt ? weights[j] * Math.exp(tilt * sheared - offset) : weights[j];
      memory[zAt + j] = nodes[j];
      memory[wAt + j] = weight;
      memory[anglesAt + j] = turn * sheared;
      mass += weight;
      meanG += weight * g;
      meanZ += weight * nodes[j];
    }
    for (let j = 0; j < count; j++) memory[wAt + j] /= mass;
    functions[rho > 1 ? "exponentials" : "harmonics"](z, w, count, n, modeStep, left);
    functions.timesNodes(left, z, count, rows * order, left + 8 * rows * count);
    functions.waves(angles, count, size, right);
    functions.multiply(left, rows * (order + 1), right, count, 2 * size, first, 2 * size);
    top = kept;

    // The moments of z become those of z − λ and (z − λ)² − 1, which are the derivatives in a/√v.
    const tables = [first, first + 8 * length, first + 16 * length];
    for (let power = 0; power <= order && rho <= 1; power++) functions.joinHarmonics(tables[power], n, size);
    if (order === 2) functions.subtractProduct(this.lambda, tables[1], rows, size, tables[2]);
    functions.subtractProduct(this.lambda, tables[0], rows, size, tables[1]);
    if (order === 2) {
      functions.subtractProduct(this.lambda, tables[1], rows, size, tables[2]);
      for (let j = 0; j < length; j++) memory[(tables[2] >> 3) + j] -= memory[(first >> 3) + j];
    }
    this.factors[level] = { tables, logScale: offset + Math.log(mass), g: meanG / mass, z: meanZ / mass };
    return this.factors[level];
  }

  /** The mean of τ under the tilt, as if σ were linear in the shared mode. */
  centre(units: readonly number[]): number {
    const [{ K, rho }, { slope }] = [this.fields, this.grids];
    let [output, mode] = [0, 0];
    for (const level of units) {
      const factor = this.factors[level] ?? this.factorAt(level);
      output += factor.g;
      mode += factor.z;
    }
    // Σ z_i/√K as the factors have it, and how far it moves once the shared mode has its own variance.
    const free = mode / Math.sqrt(K);
    const shift = rho < 1 ? (1 - rho) * (this.tilt * rho * slope - free) : (rho - 1) * this.tilt * slope;
    return output / Math.sqrt(K) + slope * shift + this.tilt * this.blur.blur;
  }

  /** Computes the rows for the means `means[units[i]]`, after `centre` has been asked for them. */
  evaluate(units: readonly number[]): void {
    const { times, contract, multiply } = kernel().functions;
    const { rows, work, factors, spectra } = this;
    const [K, size] = [units.length, this.grids.size];
    const table = (i: number, power: number): number => factors[units[i]].tables[power];
    const row = (index: number): number => spectra + 16 * size * index;
    const product = (a: number, b: number, out: number): number => {
      times(a, b, rows, size, out);
      return out;
    };
    // before[i] is the weight times the factors of the units before i, and after[i] the slope of i times those after it.
    const before = [this.weights];
    for (let i = 1; i < K; i++) before.push(product(before[i - 1], table(i - 1, 0), work[i]));
    contract(before[K - 1], table(K - 1, 0), rows, size, row(ROWS.density));
    const after: number[] = [];
    for (let i = K - 1, rest = 0; i >= 0; i--) {
      after[i] = rest ? product(table(i, 1), rest, work[K + i]) : table(i, 1);
      contract(before[i], after[i], rows, size, row(ROWS.slopes + i));
      if (this.order === 2) {
        const diagonal = ROWS.slopes + K + i * K - (i * (i - 1)) / 2;
        contract(before[i], rest ? product(table(i, 2), rest, work[0]) : table(i, 2), rows, size, row(diagonal));
        for (let k = i + 1; k < K; k++) {
          if (k === i + 1) product(before[i], table(i, 1), work[0]);
          else product(work[0], table(k - 1, 0), work[0]);
          contract(work[0], after[k], rows, size, row(diagonal + k - i));
        }
      }
      if (i) rest = rest ? product(table(i, 0), rest, work[2 * K]) : table(i, 0);
    }
    const [density, bend, theta] = [row(ROWS.density) / 8, row(ROWS.bend) / 8, this.tilt];
    for (let m = 0, step = this.frequencyStep; m < size; m++) {
      const re = theta * theta - (m * step) ** 2;
      const im = 2 * theta * m * step;
      heap[bend + m] = re * heap[density + m] - im * heap[density + size + m];
      heap[bend + size + m] = re * heap[density + size + m] + im * heap[density + m];
    }
    multiply(spectra, this.outputs, this.transform, 2 * size, this.stride, 8 * this.start, this.stride);
    this.mass = heap[density];
    // Without a tilt the mass is 1, and dividing by it takes out the error of the rule in η.
    this.logScale = theta ? (theta * theta * this.blur.blur) / 2 : -Math.log(this.mass);
    for (let i = 0; theta && i < K; i++) this.logScale += factors[units[i]].logScale;
  }
}
