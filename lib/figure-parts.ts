// Reads and rewrites the parts of a finished figure, whichever command drew it.
import { distinct } from "./arrays.js";
import type { Axis, Figure, Layer, Panel, PanelGrid, Style } from "./figure-types.js";
import type { Row } from "./table.js";

export type Direction = "x" | "y";
export const DIRECTIONS = ["x", "y"] as const;
/** The channels that have a legend. */
export const STYLES = ["color", "fill", "stroke", "shape", "strokeDash"] as const;
export type StyleName = (typeof STYLES)[number];

type View = Figure | PanelGrid["concat"][number];
const NESTINGS = ["concat", "hconcat", "vconcat"] as const;

function nested(view: View): [key: string, parts: View[]] | undefined {
  const key = NESTINGS.find((name) => name in view);
  return key && [key, (view as PanelGrid)[key as "concat"]];
}

/** The panels in reading order. One that is a single mark has no `layer`. */
export function panelsOf(view: View): Panel[] {
  return nested(view)?.[1].flatMap(panelsOf) ?? [view as Panel];
}

export function mapPanels<Whole extends View>(view: Whole, change: (panel: Panel) => Panel): Whole {
  const [key, parts] = nested(view) ?? [];
  return (key ? { ...view, [key]: parts?.map((part) => mapPanels(part, change)) } : change(view as Panel)) as Whole;
}

export function layersOf(view: Panel | Layer): Layer[] {
  return "layer" in view ? view.layer.flatMap((part) => layersOf(part as Layer)) : [view];
}

export function mapLayers(view: Panel, change: (layer: Layer) => Layer): Panel {
  if (!view.layer) return change(view as unknown as Layer) as unknown as Panel;
  return { ...view, layer: view.layer.map((part) => mapLayers(part as Panel, change)) };
}

export const rowsOf = ({ data }: Layer): Row[] => (data as { values?: Row[] } | undefined)?.values ?? [];

type ChannelOf<Name> = Name extends Direction ? Axis : Style & { field: string };

/** A layer's channel, if it shows a field. */
export function channelOf<Name extends Direction | "x2" | "y2" | "detail" | "angle" | StyleName>(
  layer: Layer,
  name: Name,
) {
  const channel = layer.encoding?.[name] as ChannelOf<Name> | undefined;
  return channel?.field === undefined ? undefined : channel;
}

/** Rewrites one channel in every layer that has it. */
export function mapChannel<Name extends Direction | StyleName>(
  panel: Panel,
  name: Name,
  change: (channel: ChannelOf<Name>) => object,
): Panel {
  return mapLayers(panel, (layer) => {
    const channel = channelOf(layer, name);
    return channel ? { ...layer, encoding: { ...layer.encoding, [name]: change(channel) } } : layer;
  });
}

export const channelsOf = <Name extends Direction | StyleName>(panel: Panel, name: Name): ChannelOf<Name>[] =>
  layersOf(panel).flatMap((layer) => channelOf(layer, name) ?? []) as ChannelOf<Name>[];

/** The axis that a panel's layers share. */
export const axisOf = (panel: Panel, direction: Direction): Axis | undefined => channelsOf(panel, direction)[0];

/** The ends of a numeric axis, if they are given and not left to the data. */
export function domainOf(axis: Axis | undefined): number[] | undefined {
  const domain = axis?.scale?.domain;
  return axis?.type === "quantitative" && Array.isArray(domain) ? (domain as number[]) : undefined;
}

/** The fields that place a layer's marks along an axis: two for a band or a bar. */
export const fieldsAlong = (layer: Layer, direction: Direction): string[] =>
  [channelOf(layer, direction), channelOf(layer, `${direction}2`)].flatMap((channel) => channel?.field ?? []);

export function valuesAlong(view: Panel | Layer, direction: Direction): number[] {
  return layersOf(view)
    .flatMap((layer) => fieldsAlong(layer, direction).flatMap((field) => rowsOf(layer).map((row) => row[field])))
    .filter(Number.isFinite) as number[];
}

/** The entries of a channel's legend. */
export function entriesOf(panel: Panel, name: StyleName): unknown[] {
  const listed = layersOf(panel).flatMap((layer): unknown[] => {
    const channel = channelOf(layer, name);
    if (!channel || (channel.type as string) === "quantitative") return [];
    const given = channel.legend?.values ?? channel.scale?.domain;
    return Array.isArray(given) ? given : rowsOf(layer).map((row) => row[channel.field]);
  });
  return distinct(listed);
}

/** Keeps arrowheads along their lines, when the panel is stretched at each row by a factor in one direction. */
export function withArrowsTurned(panel: Panel, direction: Direction, stretchAt: (row: Row) => number): Panel {
  return mapLayers(panel, (layer) => {
    const field = channelOf(layer, "angle")?.field;
    if (!field) return layer;
    const values = rowsOf(layer).map((row) => {
      const angle = (Number(row[field]) * Math.PI) / 180;
      const step = { x: Math.sin(angle), y: Math.cos(angle) };
      step[direction] *= stretchAt(row);
      return { ...row, [field]: (Math.atan2(step.x, step.y) * 180) / Math.PI };
    });
    return { ...layer, data: { values } };
  });
}
