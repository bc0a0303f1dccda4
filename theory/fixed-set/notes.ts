import { highest, lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { Estimate } from "./ensemble.js";

type Timed = Estimate & { time: number };

const rough = (value: number): string => formatNumber(Number(value.toPrecision(2)));

function span(points: Timed[]): string {
  const [from, to] = [points[0], lastOf(points)].map(({ time }) => formatNumber(time));
  return from === to ? `At t = ${from}` : `Between t = ${from} and ${to}`;
}

/** Where the result falls short of its accuracy, and why. */
export function accuracyNotes(points: Timed[], accuracy: number): string[] {
  const missed = points.filter(({ shortfall, isLost }) => shortfall > 1 && !isLost);
  const [small, large] = [true, false].map((isSmall) => missed.filter((point) => point.isSmall === isSmall));
  const lost = points.filter(({ isLost }) => isLost);
  const aim = `${formatNumber(100 * accuracy)}%`;
  const worst = (some: Timed[]): string =>
    `${rough(100 * highest(some.map(({ epsilon, standardError }) => epsilon && standardError.epsilon / epsilon)))}%`;
  const worstOverlap = rough(highest([0, ...large.flatMap(({ standardError }) => standardError.overlaps)]));
  return [
    large.length &&
      `${span(large)} some points miss the accuracy of ${aim}, which is two standard errors: one is up to ${worst(large)} of ε_g, and ${worstOverlap} in an overlap. Half the accuracy gets four times the work.`,
    small.length &&
      `${span(small)}, ε_g is ${rough(highest(small.map(({ epsilon }) => epsilon)))} or less, and too small to resolve to ${aim}: its standard error is up to ${worst(small)}.`,
    lost.length &&
      `From t = ${formatNumber(lost[0].time)} on, ε_g has been too small to resolve at all, and its value is only rounding.`,
  ].filter((note) => typeof note === "string");
}
