import { group } from "d3-array";
import { distinct, highest, lowest } from "../arrays.js";
import { type Axis, type Layer, linearAxis, logAxisOver, logEnds, type Panel } from "../figure.js";
import {
  axisOf,
  channelOf,
  type Direction,
  domainOf,
  fieldsAlong,
  layersOf,
  mapChannel,
  mapLayers,
  rowsOf,
  valuesAlong,
  withArrowsTurned,
} from "../figure-parts.js";
import { withFlatConstant } from "../figure-tidy.js";
import { formatNumber } from "../format.js";
import type { Row } from "../table.js";
import { titleOf } from "./names.js";
import { type Range, refuse } from "./options.js";

export interface AxisChange {
  scale?: "log" | "linear";
  range?: Range;
  /** Values that were added to the panel, and that the axis must reach. */
  added?: number[];
}

const isUnplaceable = (cell: unknown): boolean => typeof cell === "number" && cell <= 0;

/** A layer for a log axis that starts at `floor`. A line breaks at a value ≤ 0, and a band or bar runs to the edge. */
function positive(layer: Layer, direction: Direction, floor: number): Layer {
  const fields = fieldsAlong(layer, direction);
  const values = rowsOf(layer).map((row) => {
    const lost = fields.filter((field) => isUnplaceable(row[field]));
    const stand = lost.length < fields.length ? floor : null;
    return { ...row, ...Object.fromEntries(lost.map((field) => [field, stand])) };
  });
  return { ...layer, data: { values } };
}

/** Says what a log axis cannot show, and names each curve of which it shows nothing. */
function lossNote(panel: Panel, direction: Direction): string[] {
  const curves = layersOf(panel).flatMap((layer) => {
    const [field, end] = fieldsAlong(layer, direction);
    if (!field || end) return [];
    const styles = (["color", "shape", "strokeDash"] as const).flatMap((name) => channelOf(layer, name)?.field ?? []);
    const nameOf = (row: Row): string => distinct(styles.map((style) => row[style])).join(", ");
    const detail = channelOf(layer, "detail")?.field ?? "";
    return [...group(rowsOf(layer), (row) => `${nameOf(row)} ${row[detail]}`).values()].map((rows) => {
      const lost = rows.map((row) => row[field]).filter(isUnplaceable);
      return { name: nameOf(rows[0]), lost, isGone: lost.length === rows.length };
    });
  });
  const lost = curves.flatMap((curve) => curve.lost);
  if (!lost.length) return [];
  const gone = distinct(curves.filter(({ isGone }) => isGone).map(({ name }) => name || "one without a name"));
  const which = lost.every((value) => value === 0) ? "at 0" : "at or below 0";
  const whole = gone.length ? ` Whole curves are missing: ${gone.join("; ")}.` : "";
  return [`The log axis of ${titleOf(panel, direction)} leaves out the points ${which}.${whole}`];
}

function clipped(layer: Layer): Layer {
  const mark = typeof layer.mark === "string" ? { type: layer.mark } : layer.mark;
  return { ...layer, mark: { ...mark, clip: true } } as Layer;
}

/** A panel with one axis changed, and notes on what that hides. */
export function changeAxis(panel: Panel, direction: Direction, change: AxisChange): { panel: Panel; notes: string[] } {
  const { range, added = [] } = change;
  const [old, title] = [axisOf(panel, direction), titleOf(panel, direction)];
  const key = change.scale ?? (range ? "range" : "overlay");
  if (old?.type !== "quantitative") refuse(key, `the ${direction} axis (${title}) has names and not numbers`);
  const wasLog = old.scale?.type === "log";
  const isLog = change.scale ? change.scale === "log" : wasLog;
  const placeable = (all: number[]): number[] => all.filter((value) => !isLog || value > 0);
  const endsOf = (all: number[]): number[] => (isLog ? logEnds(all) : [lowest(all), highest(all)]);

  const values = placeable(valuesAlong(panel, direction));
  if (isLog && !values.length) refuse(key, `${title} has no value above 0, so a log axis would show nothing`);
  if (isLog && range?.some(isUnplaceable))
    refuse("range", `the axis of ${title} is logarithmic, so its ends must be above 0`);
  const kept = isLog === wasLog ? domainOf(old) : undefined;
  const reach = kept ? [...kept, ...(placeable(added).length ? endsOf(placeable(added)) : [])] : endsOf(values);
  const [low, high] = [range?.[0] ?? lowest(reach), range?.[1] ?? highest(reach)];
  if (range && (low >= high || low > highest(values) || high < lowest(values))) {
    const span = [lowest(values), highest(values)].map((value) => formatNumber(value, 3)).join(" to ");
    refuse("range", `${range.join(":")} would show nothing of ${title}, which runs from ${span}`);
  }

  let axis: Axis = logAxisOver(old.field, title, isLog ? [low, high] : [1, 1]);
  if (!isLog) {
    const scale = range || kept ? { domain: [low, high], nice: false } : { nice: false, padding: 8 };
    axis = linearAxis(old.field, title, range || wasLog || kept ? scale : (old.scale ?? {}));
    // Vega's own format has as many digits as a narrow range needs.
    if (range && high - low < 1e-4 * Math.abs(high)) axis.axis = { tickCount: 4 };
    else if (!wasLog) axis.axis = old.axis;
  }
  let changed = mapChannel(panel, direction, (channel) => ({ ...channel, scale: axis.scale, axis: axis.axis }));
  const before = domainOf(old);
  if (before) {
    const slope = (at: unknown, log: boolean, [from, to]: number[]): number =>
      log ? 1 / (Number(at) * Math.log(to / from)) : 1 / (to - from);
    const stretchAt = (row: Row): number =>
      slope(row[old.field], isLog, [low, high]) / slope(row[old.field], wasLog, before);
    changed = withArrowsTurned(changed, direction, stretchAt);
  }
  if (isLog) changed = mapLayers(changed, (layer) => positive(layer, direction, low));
  if (range) changed = mapLayers(changed, clipped);
  else if (direction === "y") changed = withFlatConstant(changed);
  return { panel: changed, notes: isLog ? lossNote(panel, direction) : [] };
}
