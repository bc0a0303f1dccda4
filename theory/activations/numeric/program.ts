// A sum over the nodes of a plane, written as steps for the kernel. A slot holds a number for each node.
import { doubled } from "./nodes.js";
import { BLOCK, FREE, kernel } from "./series.js";
import { derivativeOf } from "./split.js";

/** The highest power in a ramp, as in the kernel. */
export const RAMP_ORDER = 4;

/** The slots from a ramp's h to its T_0. Its square needs twice its powers. */
const TO_TAIL = 2 * RAMP_ORDER + 1;
/** The slots that hold each node's coordinates, and 1. */
const [U, V, ONE] = [0, 1, 2];
/** The kernel's numbers for its steps. */
const [COMBINE, ADD_PRODUCT, TAPER, POLYNOMIALS, RAMP, ADD_RAMP_PRODUCT] = [0, 1, 2, 3, 4, 5];
const SLOTS_AT = 8 * FREE;
const SLOT_BYTES = 8 * BLOCK;
const COUNT_BITS = 0xffff;
/** Nodes are ordered by their importance's power of 2, down to this one. */
const RANKS = 32;

const rankOf = (importance: number): number => Math.clz32((importance * 2 ** (RANKS - 2)) | 1);

/** Functions in a row of slots, with the cell of their step. Up to an index, that must count `extra` more than the index. */
export interface Basis {
  slot: number;
  cell: number;
  extra: number;
}

/** Σ_j factors[j − 1] max(Z − h, 0)^j/j!, where h is that of the basis. */
interface Ramped {
  basis: Basis;
  factors: readonly number[];
}

export class Program {
  private slots = ONE + 1;
  /** A cell is a number and two integers: the address of a slot, and a step with its count. */
  private numbers = new Float64Array(4096);
  private integers = new Int32Array(this.numbers.buffer);
  private cells = 0;
  /** The cell of the step whose terms are being listed. */
  private open = 0;
  /** Each node's u, v, weight and importance. */
  private nodes = new Float64Array(4096);
  private nodeCount = 0;
  private readonly places = new Int32Array(RANKS + 1);

  clear(): void {
    this.slots = ONE + 1;
    this.cells = 0;
    this.nodeCount = 0;
  }

  /** The first of `count` new slots. */
  reserve(count: number): number {
    this.slots += count;
    return this.slots - count;
  }

  /** Lists `factor` times a slot in the sum that was last begun. */
  term(factor: number, slot: number): void {
    const cell = this.cells++;
    if (2 * cell === this.numbers.length) this.grow();
    this.numbers[2 * cell] = factor;
    this.integers[4 * cell + 2] = SLOTS_AT + SLOT_BYTES * slot;
  }

  private grow(): void {
    this.numbers = doubled(this.numbers);
    this.integers = new Int32Array(this.numbers.buffer);
  }

  private step(step: number, slot: number, value: number, count: number): void {
    this.open = this.cells;
    this.term(value, slot);
    this.integers[4 * this.open + 3] = (step << 16) + count;
  }

  /** Begins a sum that is written to a slot. */
  beginSum(slot: number): void {
    this.step(COMBINE, slot, 0, 0);
  }

  /** Begins a sum whose product with a slot is added to the result. */
  beginProduct(slot: number): void {
    this.step(ADD_PRODUCT, slot, 0, 0);
  }

  /** Ends the sum, or drops it and returns false if it has no terms. */
  end(): boolean {
    const count = this.cells - this.open - 1;
    if (count) this.integers[4 * this.open + 3] += count;
    else this.cells--;
    return count > 0;
  }

  private linear(slot: number, alpha: number, beta: number, constant: number): void {
    this.beginSum(slot);
    this.term(alpha, U);
    this.term(beta, V);
    this.term(constant, ONE);
    this.end();
  }

  /** h_p(α u + β v) for p below `most`. */
  polynomials(alpha: number, beta: number, most: number): Basis {
    const slot = this.reserve(most + 1);
    this.linear(slot, alpha, beta, 0);
    this.step(POLYNOMIALS, slot, 0, 1);
    return { slot: slot + 1, cell: this.open, extra: 1 };
  }

  /**
   * Functions of h = α u + β v + constant. At the index −j ≤ 0, down to −`powers`, is T_j = ⟨max(Z − h, 0)^j⟩/j!, and at
   * n + 1, up to `most`, the density at h times h_n(h).
   */
  ramp(alpha: number, beta: number, constant: number, powers: number, most: number): Basis {
    const slot = this.reserve(most + TO_TAIL + 1);
    this.linear(slot, alpha, beta, constant);
    this.step(RAMP, slot, powers, 1);
    return { slot: slot + TO_TAIL, cell: this.open, extra: 0 };
  }

  /** Has the functions of a basis computed as far as an index. */
  extend({ cell, extra }: Basis, index: number): void {
    const missing = index + extra - (this.integers[4 * cell + 3] & COUNT_BITS);
    if (missing > 0) this.integers[4 * cell + 3] += missing;
  }

  /** Adds `weight` times the average product of two ramps at the correlation ρ. */
  addRampProduct(weight: number, rho: number, ...ramps: Ramped[]): void {
    const order = Math.max(ramps[0].factors.length, ramps[1].factors.length);
    this.step(ADD_RAMP_PRODUCT, ONE, rho, 0);
    for (const [side, { basis, factors }] of ramps.entries()) {
      for (let j = 0; j < order; j++) this.term((side ? 1 : weight) * (factors[j] ?? 0), basis.slot - TO_TAIL);
    }
    this.end();
  }

  /** The same at ρ = 1, for a ramp that begins `gap` before the one of `basis`, or with it. That is a polynomial in Z − h. */
  addOwnProduct(weight: number, gap: number, earlier: readonly number[], { basis, factors }: Ramped): void {
    this.beginProduct(ONE);
    for (let j = 0; j <= earlier.length; j++) {
      const derivative = derivativeOf(earlier, j, gap);
      for (let n = 1, binomial = j + 1; n <= factors.length; n++, binomial *= (j + n) / n) {
        const factor = weight * binomial * derivative * factors[n - 1];
        if (factor) this.term(factor, basis.slot - j - n);
      }
    }
    this.end();
  }

  /** From here on, each node counts by `fade` of its importance times `size`, which must not rise from call to call. */
  taper(size: number): void {
    this.step(TAPER, ONE, size, 0);
  }

  /** Adds a node. Its importance is of order 1 at most. */
  addNode(u: number, v: number, weight: number, importance: number): void {
    const at = 4 * this.nodeCount++;
    if (at === this.nodes.length) this.nodes = doubled(this.nodes);
    this.nodes[at] = u;
    this.nodes[at + 1] = v;
    this.nodes[at + 2] = weight;
    this.nodes[at + 3] = importance;
  }

  /** Writes the nodes in blocks of like importance, as shares of `whole`, so that the nodes of a block fade out together. */
  private writeNodes(memory: Float64Array, start: number, whole: number): void {
    const { nodes, places, nodeCount } = this;
    places.fill(0);
    for (let at = 3; at < 4 * nodeCount; at += 4) {
      nodes[at] /= whole;
      places[rankOf(nodes[at]) + 1]++;
    }
    for (let rank = 1; rank <= RANKS; rank++) places[rank] += places[rank - 1];
    for (let at = 0; at < 4 * nodeCount; at += 4) {
      const place = places[rankOf(nodes[at + 3])]++;
      const first = start + 4 * place - 3 * (place % BLOCK);
      for (let part = 0; part < 4; part++) memory[first + BLOCK * part] = nodes[at + part];
    }
  }

  /** The weighted sum over the nodes. Their importances count as shares of the greatest. */
  run(): number {
    const { functions, numbers } = kernel();
    let greatest = 0;
    for (let at = 3; at < 4 * this.nodeCount; at += 4) greatest = Math.max(greatest, this.nodes[at]);
    const blocks = Math.ceil(this.nodeCount / BLOCK);
    const nodesAt = FREE + BLOCK * this.slots;
    const cellsAt = nodesAt + 4 * BLOCK * blocks;
    const memory = numbers(cellsAt + 2 * this.cells);
    memory.fill(1, FREE + BLOCK * ONE, FREE + BLOCK * (ONE + 1));
    memory.fill(0, cellsAt - 4 * BLOCK * Math.min(blocks, 1), cellsAt);
    this.writeNodes(memory, nodesAt, greatest);
    memory.set(this.numbers.subarray(0, 2 * this.cells), cellsAt);
    return functions.sumOverNodes(8 * nodesAt, blocks, 8 * FREE, 8 * cellsAt, this.cells);
  }
}
