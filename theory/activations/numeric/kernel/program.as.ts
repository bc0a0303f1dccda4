// A sum over the nodes of a plane, written as steps that run.as.ts takes for each block of nodes.
import { SCALE, SLOT, slots } from "./hermite.as";
import { allocate, create, reach } from "./memory.as";
import { DENSITY } from "./ramps.as";

export enum Step {
  /** Writes to a slot the sum of the `Term`s that follow. Its products with the `Product`s after those are added to the result. */
  Sum = 0,
  Term = 1,
  Product = 2,
  Taper = 3,
  /** Continues a row of polynomials. An `Operand` has their variable, and the degree that they have reached. */
  Hermite = 4,
  Ramp = 5,
  /** Followed by an `Operand` for each power of the two ramps. */
  RampProduct = 6,
  Operand = 7,
  End = 8,
}

export const CELL = 16;

@unmanaged
export class Cell {
  number: f64;
  slot: u32;
  step: u16;
  count: u16;

  @inline
  setTerm(factor: f64, slot: usize): void {
    this.number = factor;
    this.slot = u32(slot);
    this.step = u16(Step.Term);
  }
}

export function cellAt(address: usize): Cell {
  return changetype<Cell>(address);
}

/** The slots that hold each node's coordinates, and 1; and one for any use. */
export const U: usize = memory.data(4 * SLOT, 32);
export const V = U + SLOT;
export const ONE = V + SLOT;
export const SPARE = ONE + SLOT;
for (let lane = 0; lane < SLOT; lane += 8) store<f64>(ONE + lane, 1);

/** The address of the next cell, and the bytes that a step may take. */
export let cursor: usize = 0;
let room: usize = 0;

/** Begins a program in all the memory that is left. No step of it has more than so many `cells`. Returns its address. */
export function beginProgram(cells: i32): usize {
  room = CELL * cells;
  cursor = allocate(0);
  return cursor;
}

export function moveTo(address: usize): void {
  cursor = address;
}

function write(step: Step, number: f64, slot: usize): Cell {
  const cell = cellAt(cursor);
  cell.number = number;
  cell.slot = u32(slot);
  cell.step = u16(step);
  cursor += CELL;
  return cell;
}

export function begin(step: Step, number: f64, slot: usize): Cell {
  reach(cursor + room);
  return inline.always(write(step, number, slot));
}

export function term(factor: f64, slot: usize): void {
  inline.always(write(Step.Term, factor, slot));
}

export function product(factor: f64, slot: usize): void {
  inline.always(write(Step.Product, factor, slot));
}

export function operand(number: f64, slot: usize): Cell {
  return inline.always(write(Step.Operand, number, slot));
}

/** From here on, each node counts by `fade` of its importance times `size`, which must not rise from call to call. */
export function taper(size: f64): void {
  begin(Step.Taper, size, 0);
}

function linear(slot: usize, alpha: f64, beta: f64, constant: f64): void {
  begin(Step.Sum, 0, slot);
  if (alpha) term(alpha, U);
  if (beta) term(beta, V);
  if (constant) term(constant, ONE);
}

/** A function times P_0, P_1, … in a row of slots, of which only those are computed that are asked for. */
@unmanaged
export class Row {
  first: usize;
  private scaledZ: usize;
  /** The latest step that continues the row, and the degree that it reaches. */
  private step: Cell;
  private degree: i32;

  /** Room for the degrees up to `most`, after so many bytes. */
  static of(most: i32, before: i32): Row {
    const row = create<Row>();
    row.first = slots(before / SLOT + most + 1) + before;
    return row;
  }

  /** P_p(α u + β v). */
  beginPolynomials(alpha: f64, beta: f64): void {
    linear(this.first, 0, 0, 1);
    this.scaledZ = this.first + SLOT;
    linear(this.scaledZ, alpha / SCALE, beta / SCALE, 0);
    this.degree = 1;
    this.resume();
  }

  /**
   * The density at h = α u + β v + constant times P_n(h). At the index −j − 1, down to j = `powers`, is
   * T_j = ⟨max(Z − h, 0)^j⟩/j!.
   */
  beginRamp(alpha: f64, beta: f64, constant: f64, powers: i32): void {
    const h = this.first - DENSITY;
    linear(h, alpha, beta, constant);
    begin(Step.Ramp, 0, h).count = u16(powers);
    this.scaledZ = h + SLOT;
    this.degree = 0;
    this.resume();
  }

  /** Higher degrees than those asked for so far are computed from here on, so nodes that have faded out do without. */
  resume(): void {
    this.step = begin(Step.Hermite, 0, this.first);
    this.step.count = operand(0, this.scaledZ).count = u16(this.degree);
  }

  @inline
  extend(degree: i32): void {
    this.degree = max(this.degree, degree);
    this.step.count = u16(this.degree);
  }

  @inline
  slot(index: i32): usize {
    return this.first + SLOT * index;
  }
}
