// Searches over a few numbers: the best constant η, and annealed rates from which to descend. The cost has several
// minima, since staying on a plateau at a small rate competes with leaving it at a large one.
import { distinct, lastOf, leastBy, lowest, rising, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { refineMinimum } from "../../lib/roots.js";
import { constantRate, type Problem, runTrial } from "./trial.js";

/** The scan doubles η at most this often. */
const MOST_OCTAVES = 60;
/** The rates that leave a plateau in time can be a narrow window near the top, so that many octaves get this many rates each. */
const FINE = { octaves: 4, rates: 3 };
/** η is too large once ε_g ends this share of the way up from its least to that of a student without overlaps, or to twice the least. */
const TOO_LARGE = 0.3;
/** Halving the least rate gains nothing once ln ε_g changes by less than this. */
const FLAT = 1e-5;
/** A rate that ends with this many times the least ε_g of a scan may still lead to the best. */
const RIVAL = 2;
/** The width in ln η to which the best constant is found. */
const WIDTH = 0.004;
/** The first annealed rates are held for this share of the run, and have halved after this further share. */
const ANNEALED = { hold: 0.8, fall: 0.02 };
/** In improving them: the most moves, the power to which their factor shrinks, and the gain in ln ε_g that earns that. */
const MOST_MOVES = 120;
const SHRINKAGE = 0.35;
const WORTHWHILE = 0.03;

export interface Constant {
  eta: number;
  cost: number;
}

const tryConstant = (problem: Problem, eta: number): Constant => ({
  eta,
  cost: runTrial(problem, constantRate(eta)).cost,
});

/** Constant rates from `least` up to one that is too large. `unlearnt` is the ε_g of a student without overlaps. */
export function scanConstants(problem: Problem, least: number, unlearnt: number): Constant[] {
  const scan = [tryConstant(problem, least)];
  for (let isTooLarge = false; !isTooLarge; ) {
    const best = Math.exp(lowest(scan.map(({ cost }) => cost)));
    const next = tryConstant(problem, 2 * lastOf(scan).eta);
    if (scan.push(next) > MOST_OCTAVES) {
      throw new ComputationError(`No rate up to η = ${formatNumber(next.eta)} is too large, so there is no best one.`);
    }
    const bound = best + TOO_LARGE * Math.max(unlearnt - best, best);
    isTooLarge = Math.exp(next.cost) > bound;
  }
  // Near the teacher even the least rate can add more noise than it removes error.
  for (let count = 0; count < MOST_OCTAVES && scan[0].cost < scan[1].cost - FLAT; count++) {
    scan.unshift(tryConstant(problem, scan[0].eta / 2));
  }
  const between = scan
    .slice(-FINE.octaves - 1, -1)
    .flatMap(({ eta }) => tabulate(FINE.rates - 1, (j) => tryConstant(problem, eta * 2 ** ((j + 1) / FINE.rates))));
  return [...scan, ...between].sort((a, b) => a.eta - b.eta);
}

/** The best constant rate, from each minimum of a sketch's scan that could win. */
export function bestConstant(problem: Problem, scan: Constant[]): Constant {
  const bound = lowest(scan.map(({ cost }) => cost)) + Math.log(RIVAL);
  const grid = scan.map(({ eta }) => Math.log(eta));
  const costAt = cached(scan.length, (u: number) => tryConstant(problem, Math.exp(u)).cost);
  const downhill = (j: number): number => {
    const lower = [j - 1, j + 1].find((k) => k in grid && costAt(grid[k]) < costAt(grid[j]));
    return lower === undefined ? j : downhill(lower);
  };
  const minima = scan.flatMap(({ cost }, j) =>
    cost < bound && !(scan[j - 1]?.cost <= cost || scan[j + 1]?.cost < cost) ? downhill(j) : [],
  );
  const refined = distinct(minima).map((j) =>
    j > 0 && j + 1 < grid.length ? refineMinimum(costAt, grid.slice(j - 1, j + 2), WIDTH) : grid[j],
  );
  const best = leastBy(refined, costAt);
  return { eta: Math.exp(best), cost: costAt(best) };
}

/** η(t) = eta until t = held/eta, and then falling to falling/t. */
interface Annealing {
  eta: number;
  held: number;
  falling: number;
}

export interface Guess {
  at(time: number): number;
  /** The times at which a table follows it well. */
  times: number[];
}

function guessOf({ eta, held, falling }: Annealing, end: number): Guess {
  const [hold, fall] = [held / eta, falling / eta];
  const times = [0];
  for (let since = 0; hold + since < end; since = 2 * since + fall) times.push(hold + since);
  return { at: (time) => eta / (1 + Math.max(0, time - hold) / fall), times: rising([...times, end]) };
}

/** Annealed rates to descend from: the best, and beside a slow one also a fast one, which may yet leave the plateau. */
export function annealedGuesses(problem: Problem, scan: Constant[]): Guess[] {
  const { end } = problem;
  const tried = (shape: Annealing): Annealing & Constant => {
    const { at, times } = guessOf(shape, end);
    return {
      ...shape,
      cost: runTrial(
        problem,
        times.map((time) => ({ time, value: at(time) })),
      ).cost,
    };
  };
  const rates = scan.slice(-FINE.octaves * FINE.rates - 1, -1);
  const first: (Annealing & Constant)[] = [];
  for (const { eta } of rates) {
    first.push(tried({ eta, held: ANNEALED.hold * eta * end, falling: ANNEALED.fall * eta * end }));
    // Annealing cools the noise of a plateau, so what ends far above the best is past the rates that can win.
    if (lastOf(first).cost > lowest(first.map(({ cost }) => cost)) + 2 * Math.log(RIVAL)) break;
  }
  let best = leastBy(first, ({ cost }) => cost);
  // A compass search. Its factor shrinks once no move gains, for as long as the last one gained something.
  for (let factor = 2, before = Infinity, count = 0; before - best.cost > WORTHWHILE; factor **= SHRINKAGE) {
    const moves = (["falling", "held", "eta"] as const).flatMap((key) =>
      [1 / factor, factor].map((by) => ({ key, by })),
    );
    before = best.cost;
    for (let turn = 0, failures = 0; failures < moves.length && count < MOST_MOVES; count++) {
      const { key, by } = moves[turn % moves.length];
      const next = tried({ ...best, [key]: by * best[key] });
      if (next.cost < best.cost) [best, failures] = [next, 0];
      else [turn, failures] = [turn + 1, failures + 1];
    }
  }
  const fastest = first.findLast(({ cost }) => cost < best.cost + Math.log(RIVAL));
  return (fastest && fastest.eta > 2 * best.eta ? [best, fastest] : [best]).map((shape) => guessOf(shape, end));
}
