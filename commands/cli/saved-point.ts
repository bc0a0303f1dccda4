// A start that is named by the file of an earlier result, and a time in it.
import { lastOf, leastBy } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { readText } from "../../lib/files.js";
import { numbersOf, parseTable } from "../../lib/read-table.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { canonicalPoint, STATE_COLUMN } from "../../theory/experiment/point.js";
import { mergeInputs, parseExperiment } from "../../theory/experiment/schema.js";
import { number } from "../../theory/experiment/values.js";
import { isSavedResult, originalExperiment, type SavedResult } from "./saved-result.js";

type Keyed = Record<string, unknown>;

/** The keys that say what a state is a state of. */
const NETWORK_KEYS = ["activation", "teacherActivation", "K", "M", "T", "a", "teacherBias", "spectrum", "scaling"];

/** A time is found if it is typed with the six digits that a table shows. */
const SAME_TIME = 1e-5;

/** The one point at `time`, or else at the last time. */
function pointAt(points: readonly Keyed[], time: number | undefined, path: string): Keyed {
  if (points.length === 1 && time === undefined) return points[0];
  const times = points.map((point) => point.time as number);
  if (!times.length || !times.every(Number.isFinite)) {
    throw new InputError(`init: ${path} is not a curve over time. Paste the state that you mean.`);
  }
  const nearest = leastBy(times, (each) => (time === undefined ? -each : Math.abs(each - time)));
  if (time !== undefined && Math.abs(nearest - time) > SAME_TIME * time) {
    throw new InputError(`init.time: ${path} has no point at ${time}. The nearest is at ${nearest}.`);
  }
  const found = points.filter((point) => point.time === nearest);
  if (found.length === 1) return found[0];
  throw new InputError(`init: ${path} has ${found.length} points at the time ${nearest}. Keep the one that you mean.`);
}

/** The rows of a table that `--csv` printed, with the columns that a start needs. */
function readPoints(text: string, path: string): Keyed[] {
  const table = parseTable(text, path);
  const spelled = (name: string): string =>
    name.toLowerCase().replace(/^[rsqc](?=_|$)/, (letter) => letter.toUpperCase());
  const names = (table.header ?? []).map(spelled);
  if (!names.includes("R") && !names.includes("R_1_1")) {
    throw new InputError(`init: ${path} has no column R or R_1_1. For a matrix, use init.Q and init.R.`);
  }
  const isWanted = (name: string): boolean => STATE_COLUMN.test(name) || name === "time" || name === "epsilon";
  const places = new Map(names.map((name, place) => [name, place]));
  const twice = names.find((name, place) => isWanted(name) && places.get(name) !== place);
  if (twice) throw new InputError(`${path}: has two columns ${twice}.`);
  const wanted = [...places].filter(([name]) => isWanted(name));
  const columns = wanted.map(([, place]) => numbersOf(table, place));
  return table.rows.map((_, i) => ({
    epsilon: null,
    ...Object.fromEntries(wanted.map(([name], k) => [name, columns[k][i]])),
  }));
}

/** Under a spectrum only a curve's last point has the whole state, so the curve is computed again up to this one. */
async function withParts(point: Keyed, result: SavedResult): Promise<Keyed> {
  if (!point.weighted || point.parts || !("plateaus" in result)) return point;
  const { dynamics } = await import("../../theory/online/dynamics.js");
  return { ...lastOf(dynamics(mergeInputs(result.experiment, { times: [point.time] })).points) };
}

async function fromResult(result: SavedResult, time: number | undefined, path: string): Promise<Keyed> {
  if (result.swept) throw new InputError(`init: ${path} holds a grid of results. Paste the row that you mean.`);
  const point = pointAt((result.points ?? [result]) as Keyed[], time, path);
  const { stages = [] } = parseExperiment(result.experiment);
  if (stages.some((stage) => Object.keys(stage).some((key) => key === "task" || NETWORK_KEYS.includes(key)))) {
    throw new InputError(`init: the teacher changes during the run in ${path}. Carry it on with --continue.`);
  }
  const original = await originalExperiment(result, { isChanged: true });
  return {
    ...Object.fromEntries(NETWORK_KEYS.map((key) => [key, original[key]])),
    init: canonicalPoint(await withParts(point, result)),
  };
}

/** An experiment whose `init` is the point at a time of a saved result or table. A result also gives its networks. */
export async function readSavedPoint(
  path: string,
  typedTime: unknown,
  readMapping: (path: string) => Promise<object>,
): Promise<Keyed> {
  const { data: time, error } = number({ min: 0, max: LIMITS.time }).optional().safeParse(typedTime);
  if (error) throw new InputError(`init.time: ${error.issues[0].message}.`);
  const text = readText(path, LIMITS.resultBytes);
  if (!/^\s*\{/.test(text) && !/\.(json|ya?ml)$/i.test(path))
    return { init: pointAt(readPoints(text, path), time, path) };
  const saved = await readMapping(path);
  if (isSavedResult(saved)) return fromResult(saved, time, path);
  return { init: pointAt([saved].flat() as Keyed[], time, path) };
}
