// Terms in double precision, for work that needs very many values. Each value carries a running bound on its error.
import { FUNCTIONS } from "../../lib/formula/functions.js";
import type { Estimate } from "./landmarks.js";
import { spend } from "./limits.js";
import { binds, type Term } from "./term.js";

/** A list of steps, each of which sets one cell from earlier ones. */
export interface Tape {
  /** The cell that holds the value of `part` after each `run`. */
  cell(part: Term): Estimate;
  run(): void;
}

/** Makes the step that sets `out` to a sum, a product or an integral. */
export type Binder = (part: Term, tape: Tape, out: Estimate) => () => void;

const { abs } = Math;
const ROUNDING = Number.EPSILON;
/** The work of one step, in products of 60-digit numbers. */
const STEP_WORK = 0.02;

/** Stirling's series, after raising the argument to where it is exact to rounding. */
function gamma(x: number): number {
  if (x <= 0) return Number.isInteger(x) ? Number.NaN : Math.PI / (Math.sin(Math.PI * x) * gamma(1 - x));
  if (x < 20) return gamma(x + 1) / x;
  const y = 1 / (x * x);
  const tail = (1 / 12 - y * (1 / 360 - y * (1 / 1260 - y * (1 / 1680 - y / 1188)))) / x;
  return Math.sqrt((2 * Math.PI) / x) * (x / Math.E) ** x * Math.exp(tail);
}

const OPERATIONS = new Map<string, (...args: number[]) => number>([
  ...FUNCTIONS,
  ...Object.entries({
    "^": (a: number, b: number) => a ** b,
    negate: (a: number) => -a,
    pi: () => Math.PI,
    inf: () => Number.POSITIVE_INFINITY,
    gamma,
    inverseGamma: (x: number) => (x <= 0 && Number.isInteger(x) ? 0 : 1 / gamma(x)),
    kron: (a: number, b: number) => +(a === b),
    side: Math.sign,
    dirac: () => 0,
    given: (pivot: number, a: number) => (pivot < 0 ? Number.NaN : a),
  }),
]);

/** How far `f` moves when `x` moves by its error, towards whichever side has a value. */
function shift(f: (x: number) => number, { value, error }: Estimate, result: number): number {
  if (error === 0) return 0;
  const ahead = abs(f(value + error) - result);
  return Number.isNaN(ahead) ? abs(f(value - error) - result) : ahead;
}

function stepOf(operation: string, out: Estimate, [a, b, c]: Estimate[], second?: Term): () => void {
  const set = (value: number, error: number): void => {
    out.value = value;
    out.error = error + ROUNDING * abs(value);
  };
  if (operation === "+") return () => set(a.value + b.value, a.error + b.error);
  if (operation === "-") return () => set(a.value - b.value, a.error + b.error);
  if (operation === "*")
    return () => set(a.value * b.value, a.error * abs(b.value) + b.error * (abs(a.value) + a.error));
  if (operation === "/") {
    return () =>
      set(a.value / b.value, (a.error + abs(a.value / b.value) * b.error) / Math.max(0, abs(b.value) - b.error));
  }
  if (operation === "^" && second?.operation === "number" && second.text === "2") return stepOf("*", out, [a, a]);
  if (operation === "exp") {
    return () => {
      const value = Math.exp(a.value);
      set(value, value === 0 ? 0 : 2 * value * a.error);
    };
  }
  const f = OPERATIONS.get(operation) ?? (() => Number.NaN);
  if (!a || c) return () => set(f(a?.value, b?.value, c?.value), a ? a.error + b.error + c.error : 0);
  if (!b) {
    // Library functions are good to a few units in the last place, and Γ(x) to about x of them.
    const units = /gamma/i.test(operation) ? 200 : 2;
    return () => {
      const value = f(a.value);
      set(value, shift(f, a, value) + units * ROUNDING * abs(value));
    };
  }
  const [first, other] = [(x: number) => f(x, b.value), (y: number) => f(a.value, y)];
  return () => {
    const value = f(a.value, b.value);
    // A negative base has a power only at the whole exponent itself.
    set(value, shift(first, a, value) + (operation === "^" && a.value < 0 ? 0 : shift(other, b, value)));
  };
}

export const newCell = (value = Number.NaN, error = 0): Estimate => ({ value, error });

/** A tape on which `given` supplies the cells of the variables, and of any other parts that are known. */
export function createTape(given: (part: Term) => Estimate | undefined, binder: Binder): Tape {
  const cells = new Map<Term, Estimate>();
  const steps: (() => void)[] = [];
  const compile = (part: Term): Estimate => {
    const { operation, args, text } = part;
    if (operation === "number")
      return newCell(+text, Number.isSafeInteger(+text) && !/[.e]/i.test(text) ? 0 : ROUNDING * abs(+text));
    const out = newCell();
    steps.push(binds(operation) ? binder(part, tape, out) : stepOf(operation, out, args.map(tape.cell), args[1]));
    return out;
  };
  const tape: Tape = {
    cell(part) {
      if (!cells.has(part)) cells.set(part, given(part) ?? compile(part));
      return cells.get(part) as Estimate;
    },
    run() {
      spend(STEP_WORK * (steps.length + 2));
      for (let i = 0; i < steps.length; i++) steps[i]();
    },
  };
  return tape;
}
