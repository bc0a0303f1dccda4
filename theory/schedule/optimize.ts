// The descent to η(t). It is linear between nodes, whose values are found by BFGS in ln η. Nodes are added where the run
// moves far between two, and where Pontryagin's condition, that η minimizes H at each time, still promises a gain.
import { clamp, highest, rising, sum, tabulate } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { descend, type Probe } from "../../lib/descend.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import type { CurvePoint } from "../online/flat-stretches.js";
import { movesOf, type Response, responsesOf, sampleTimes } from "./sensitivity.js";
import { type Problem, runTrial } from "./trial.js";
import type { Variables } from "./variables.js";

/** No nodes are added beyond this many. */
const MOST_NODES = 200;
/** The first nodes are this many even intervals, and toward both ends ones that shrink by `RATIO`. */
const EVEN_INTERVALS = 8;
const RATIO = 2.5;
/**
 * How far a run may move in an interval. The adjoint's error goes as the fifth power of that, and the drop after the
 * plateau, which is about K times as fast as the escape, magnifies it K times.
 */
const longestMove = (K: number): number => 2 / K ** (1 / 5);
/** The nodes are looked at again after this many steps, or when steps gain less than `IDLE` of the tolerance. */
const STEPS = 20;
const IDLE = 0.2;
const MOST_ROUNDS = 30;
/** The least curvature of the cost in one ln η, so that a node without effect does not wander. */
const LEAST_CURVATURE = 1e-5;

interface Candidate extends Probe {
  schedule: SchedulePoint[];
  points: CurvePoint[];
  responses(): Response[][];
}

export interface Optimum {
  schedule: SchedulePoint[];
  cost: number;
  /** About how much ln ε_g(T) could still fall. */
  gain: number;
}

/** Nodes that resolve the transients, of about the duration `shortest`, at a run's start and end. */
export function firstNodes(end: number, shortest: number): number[] {
  const even = tabulate(EVEN_INTERVALS + 1, (k) => (end * k) / EVEN_INTERVALS);
  const near: number[] = [];
  for (let gap = even[1] / RATIO; gap > shortest; gap /= RATIO) near.push(gap, end - gap);
  return rising([...even, ...near]);
}

/** The derivatives of the cost in ln η at the nodes. The curvature leaves out how the state responds. */
export function derivativesOf(schedule: SchedulePoint[], responses: Response[][]): ReturnType<Probe["derivatives"]> {
  const gradient = schedule.map(() => 0);
  const curvature = schedule.map(() => LEAST_CURVATURE);
  responses.forEach((interval, k) => {
    for (const response of interval) {
      for (const node of [k, k + 1]) {
        const part = node === k ? 1 - response.share : response.share;
        const weight = (response.weight * part * schedule[node].value) / response.eta;
        gradient[node] += weight * response.slope;
        curvature[node] += weight * (Math.abs(response.curvature) + Math.abs(response.slope));
      }
    }
  });
  return { gradient, curvature };
}

/** What a node of the quadrature gains from the best rate between 0 and twice its own, or `most`. */
function gainOf({ weight, eta, slope, curvature }: Response, most: number): number {
  const x = clamp(curvature > 0 ? -slope / curvature : -Math.sign(slope), -1, Math.min(1, most / eta - 1));
  return -weight * (slope * x + (curvature * x * x) / 2);
}

/** The same function, with a node in the middle of each interval whose number in `needs` is above `bound`. */
const split = (schedule: SchedulePoint[], needs: number[], bound: number): SchedulePoint[] =>
  schedule.flatMap((node, k) => {
    if (!(needs[k] > bound)) return [node];
    const next = schedule[k + 1];
    return [node, { time: (node.time + next.time) / 2, value: (node.value + next.value) / 2 }];
  });

/** The best schedule near `guess` whose rates are at most `most`, to within `tolerance` in its cost. */
export function optimize(
  problem: Problem,
  variables: Variables,
  guess: SchedulePoint[],
  { most, tolerance }: { most: number; tolerance: number },
): Optimum {
  const gainsOf = ({ responses }: Candidate): number[] =>
    responses().map((interval) => sum(interval.map((response) => gainOf(response, most))));

  function tried(schedule: SchedulePoint[]): Candidate {
    const { cost, points, arrival } = runTrial(problem, schedule, sampleTimes(schedule));
    const hasSlope = cost < Number.POSITIVE_INFINITY && arrival === undefined;
    const responses = lazy(() => (hasSlope ? responsesOf(variables, schedule, points) : []));
    const x = schedule.map(({ value }) => Math.log(value));
    const derivatives: Probe["derivatives"] = () => {
      const { gradient, curvature } = derivativesOf(schedule, responses());
      return {
        gradient: gradient.map((slope, k) => (schedule[k].value < most ? slope : Math.max(slope, 0))),
        curvature,
      };
    };
    return { x, cost, schedule, points, responses, derivatives };
  }

  function refined(candidate: Candidate, needs: number[], bound: number): Candidate {
    const { schedule } = candidate;
    return schedule.length < MOST_NODES && highest(needs) > bound ? tried(split(schedule, needs, bound)) : candidate;
  }

  function resolved(candidate: Candidate): Candidate {
    const finer = refined(candidate, movesOf(variables, candidate.points), longestMove(problem.model.K));
    return finer === candidate ? candidate : resolved(finer);
  }

  let best = resolved(tried(guess));
  for (let round = 0, idleRounds = 0; round < MOST_ROUNDS && idleRounds < 2; round++) {
    const gains = gainsOf(best);
    if (sum(gains) < tolerance) break;
    const start = round ? refined(best, gains, Math.min(highest(gains) / 2, (2 * sum(gains)) / gains.length)) : best;
    const probe = (x: number[]): Candidate =>
      tried(start.schedule.map(({ time }, k) => ({ time, value: Math.min(Math.exp(x[k]), most) })));
    best = resolved(descend(probe, start, IDLE * tolerance, STEPS));
    idleRounds = start.cost - best.cost < IDLE * tolerance ? idleRounds + 1 : 0;
  }
  return { schedule: best.schedule, cost: best.cost, gain: sum(gainsOf(best)) };
}
