// The order of the search: a scan of constant rates, annealed guesses, and a descent from each.
import { lastOf, leastBy, rising } from "../../lib/arrays.js";
import { firstNodes, type Optimum, optimize } from "./optimize.js";
import { annealedGuesses, bestConstant, type Constant, type Guess, scanConstants } from "./scan.js";
import { type Problem, RESOLUTION, sketchOf } from "./trial.js";
import { paceAt, type Variables, variablesOf } from "./variables.js";

/** The scan begins at the rate that lets the start's fastest mode relax by this much in the whole run. */
const LEAST_PROGRESS = 0.01;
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

export function search(problem: Problem, variables: Variables): { best: Optimum; constant: Constant } {
  const { start, end } = problem;
  const pace = paceAt(variables, start);
  const sketch = sketchOf(problem);
  const scan = scanConstants(sketch, LEAST_PROGRESS / (pace * end), variables.unlearnt);
  const constant = bestConstant(problem, scan);
  if (constant.cost < Math.log(RESOLUTION)) {
    const schedule = [0, end].map((time) => ({ time, value: constant.eta }));
    return { best: { schedule, cost: constant.cost, gain: 0 }, constant };
  }
  const most = HEADROOM * lastOf(scan).eta;
  const descendFrom = ({ at, times }: Guess): Optimum => {
    const nodes = spread(rising([...firstNodes(end, SHORTEST / (pace * at(0))), ...times]));
    const guess = nodes.map((time) => ({ time, value: at(time) }));
    const options = { most, tolerance: TOLERANCE.rough };
    const isCheaper = sketch.model !== problem.model;
    const nearer = isCheaper ? optimize(sketch, variablesOf(sketch), guess, options).schedule : guess;
    return optimize(problem, variables, nearer, options);
  };
  const rivals = annealedGuesses(sketch, scan).map(descendFrom);
  if (rivals.every(({ cost }) => cost > constant.cost)) rivals.push(descendFrom({ at: () => constant.eta, times: [] }));
  const { schedule } = leastBy(rivals, ({ cost }) => cost);
  return { best: optimize(problem, variables, schedule, { most, tolerance: TOLERANCE.final }), constant };
}
