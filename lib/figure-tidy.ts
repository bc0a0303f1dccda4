// What holds for every figure: a constant is flat, and a legend lists only what is drawn.
import { group } from "d3-array";
import { highest, lowest } from "./arrays.js";
import {
  axisOf,
  channelOf,
  channelsOf,
  DIRECTIONS,
  domainOf,
  entriesOf,
  layersOf,
  mapChannel,
  mapPanels,
  panelsOf,
  rowsOf,
  STYLES,
  type StyleName,
  valuesAlong,
} from "./figure-parts.js";
import type { Figure, Layer, Panel } from "./figure-types.js";
import type { Row } from "./table.js";

/** The six digits of a tick's label cannot show a smaller relative change. */
const LEAST_CHANGE = 1e-5;
/** Values below this are the rounding error of sums of order 1. */
const ROUNDING = 1e-13;

/** Gives a linear y axis some height if its values differ only by rounding, which would otherwise fill the panel. */
export function withFlatConstant(panel: Panel): Panel {
  const axis = axisOf(panel, "y");
  if (axis?.type !== "quantitative" || axis.scale?.type === "log") return panel;
  const values = domainOf(axis) ?? [...valuesAlong(panel, "y"), ...(axis.scale?.zero ? [0] : [])];
  const [low, high] = [lowest(values), highest(values)];
  const size = Math.max(-low, high);
  if (!values.length || (size > ROUNDING && high - low > LEAST_CHANGE * size)) return panel;
  const domain = size > ROUNDING ? [low - size / 10, high + size / 10] : [-1, 1];
  return mapChannel(panel, "y", (y) => ({ ...y, scale: { ...y.scale, domain } }));
}

/** Whether some of a layer's rows have a place, and reach into the range of both axes. */
function isInSight(layer: Layer, rows: Row[]): boolean {
  return DIRECTIONS.every((direction) => {
    const axis = channelOf(layer, direction);
    if (axis?.type !== "quantitative") return true;
    const values = valuesAlong({ ...layer, data: { values: rows } }, direction);
    const ends = domainOf(axis) ?? values;
    return values.length > 0 && highest(values) >= lowest(ends) && lowest(values) <= highest(ends);
  });
}

function drawnEntries(panel: Panel, name: StyleName): unknown[] {
  return layersOf(panel).flatMap((layer) => {
    const field = channelOf(layer, name)?.field;
    const series = field === undefined ? [] : [...group(rowsOf(layer), (row) => row[field])];
    return series.filter(([, rows]) => isInSight(layer, rows)).map(([entry]) => entry);
  });
}

/** Whether a panel uses a channel without a legend, and so relies on another panel's. */
export const lacksLegend = (panel: Panel, name: StyleName): boolean =>
  channelsOf(panel, name).some(({ legend }) => legend === null);

/** Cuts each legend to the entries that are drawn in its panel, or in a panel that has no legend of its own. */
export function withTrueLegends(figure: Figure): Figure {
  const trimmed = (panel: Panel, name: StyleName): Panel => {
    const entries = entriesOf(panel, name);
    // A layer without rows can be a legend made by hand.
    const isFromRows = layersOf(panel).some((layer) => channelOf(layer, name) && rowsOf(layer).length);
    if (!entries.length || !isFromRows || lacksLegend(panel, name)) return panel;
    const served = [panel, ...panelsOf(figure).filter((other) => lacksLegend(other, name))];
    const drawn = new Set(served.flatMap((one) => drawnEntries(one, name)));
    const values = entries.filter((entry) => drawn.has(entry));
    if (values.length === entries.length) return panel;
    return mapChannel(panel, name, (style) => ({
      ...style,
      legend: values.length ? { ...style.legend, values } : null,
    }));
  };
  return mapPanels(figure, (panel) => STYLES.reduce(trimmed, panel));
}
