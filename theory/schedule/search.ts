// The order of the search: a scan of constant rates, annealed guesses, and a descent from each.
import { lastOf, leastBy, linspace, rising } from "../../lib/arrays.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import { type Candidate, createTry, type Try } from "./candidate.js";
import { nearEnds } from "./mesh.js";
import { gainIn, optimize } from "./optimize.js";
import { annealedGuesses, bestConstant, type Constant, type Guess, scanConstants } from "./scan.js";
import { type Problem, RESOLUTION, sketchOf } from "./trial.js";
import { paceAt, type Variables, variablesOf } from "./variables.js";

/** The scan begins at the rate that lets the start's fastest mode relax by this much in the whole run. */
const LEAST_PROGRESS = 0.01;
/** A first schedule has this many even intervals, and shorter ones toward both ends. */
const EVEN_INTERVALS = 8;
/** The shortest interval of a first schedule, in relaxation times of that mode. */
const SHORTEST = 0.5;
/** No rate is above this many times a constant one that is too large. On the sphere an infinite pulse can gain a little. */
const HEADROOM = 4;
/** In ln ε_g: what rival guesses could still gain when they are compared, and what the winner could at the end. */
const TOLERANCE = { rough: 0.01, final: 0.001 };

/** An interval this many times shorter than both of its neighbours is an accident, which would only leave a spike. */
const CROWDED = 3;

/** The times without the inner end of each such interval. */
const spread = (times: number[]): number[] =>
  times.filter((time, k) => {
    const gaps = [times[k - 1] - times[k - 2], times[k + 1] - time];
    return !(CROWDED * (time - times[k - 1]) < Math.min(...gaps));
  });

/** A sketch's rates are lowered by this factor at a time, and at most so often. */
const LOWERING = { factor: 0.85, most: 10 };

/** A sketch can bear rates at which the true run diverges, so its schedule is lowered for as long as that gains. */
function lowered(tried: Try, { schedule, analysis }: Candidate): Candidate {
  let best = tried(schedule, analysis().progress);
  for (let count = 0; count < LOWERING.most; count++) {
    const lower = best.schedule.map(({ time, value }) => ({ time, value: LOWERING.factor * value }));
    const next = tried(lower, analysis().progress);
    if (Number.isFinite(best.cost) && !(next.cost < best.cost)) break;
    best = next;
  }
  return best;
}

export interface Found {
  schedule: SchedulePoint[];
  /** About how far ln ε_g(T) could still fall. */
  least: number;
  constant: Constant;
}

export function search(problem: Problem, variables: Variables): Found {
  const { start, end } = problem;
  const pace = paceAt(variables, start);
  const sketch = sketchOf(problem);
  const scan = scanConstants(sketch, LEAST_PROGRESS / (pace * end), variables.unlearnt);
  const constant = bestConstant(problem, scan);
  if (constant.cost < Math.log(RESOLUTION)) {
    return { schedule: [0, end].map((time) => ({ time, value: constant.eta })), least: constant.cost, constant };
  }
  const most = HEADROOM * lastOf(scan).eta;
  const transientsAt = (eta: number): number[] => nearEnds(end, end / EVEN_INTERVALS, SHORTEST / (pace * eta));
  const tried = createTry(problem, variables, transientsAt(lastOf(scan).eta));
  const sketched =
    sketch.model !== problem.model && createTry(sketch, variablesOf(sketch), transientsAt(lastOf(scan).eta));
  const [rough, final] = [TOLERANCE.rough, TOLERANCE.final].map((tolerance) => ({ most, tolerance }));
  const guesses = annealedGuesses(sketch, scan);
  // A guess without a rival goes all the way in one descent, which keeps what it has learnt of the curvature.
  const first = guesses.length > 1 ? rough : final;
  const tableOf = ({ at, times }: Guess): SchedulePoint[] => {
    const corners = spread(rising([...linspace(0, end, EVEN_INTERVALS + 1), ...transientsAt(at(0)), ...times]));
    return corners.map((time) => ({ time, value: at(time) }));
  };
  const startOf = (guess: SchedulePoint[]): Candidate =>
    sketched ? lowered(tried, optimize(sketched, sketched(guess), rough)) : tried(guess);
  const rivals = guesses.map((guess) => optimize(tried, startOf(tableOf(guess)), first));
  if (rivals.every(({ cost }) => cost > constant.cost))
    rivals.push(optimize(tried, tried(tableOf({ at: () => constant.eta, times: [] })), first));
  const winner = leastBy(rivals, ({ cost }) => cost);
  const best = optimize(tried, winner, final);
  return { schedule: best.schedule, least: best.cost - gainIn(best, most), constant };
}
