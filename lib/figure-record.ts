// A saved figure carries its experiment as one line of JSON, which is the same in every format.
import type { Figure } from "./figure.js";
import { toJson } from "./format.js";

/** The part of a result that repeats it, and the options that styled its figure. */
export interface FigureRecord {
  command?: string;
  experiment?: object;
  given?: string[];
  options?: object;
  figure?: object;
  version?: string;
}

/** What a figure's `usermeta` holds. */
export interface FigureMeta {
  record?: FigureRecord;
  /** The printed size of one of its pixels, in points. */
  pixel?: number;
}

export const metaOf = (figure: Figure): FigureMeta => figure.usermeta ?? {};

export const withMeta = (figure: Figure, meta: FigureMeta): Figure => ({
  ...figure,
  usermeta: { ...figure.usermeta, ...meta },
});

/** The figure with the experiment of its result, if that has one. */
export function withRecord(figure: Figure, result: object): Figure {
  const { command, experiment, given, options, figure: style, version } = result as FigureRecord;
  if (!experiment) return figure;
  // JSON would leave a function out, and the record would then stand for the default.
  const keys = Object.entries(experiment).map(([key, value]) => [
    key,
    typeof value === "function" ? "a function" : value,
  ]);
  const record = { command, experiment: Object.fromEntries(keys), given, options, figure: style, version };
  return withMeta(figure, { record });
}

/** `draw`, with the record added to its figure. */
export function recorded<Args extends [object, ...unknown[]]>(draw: (...args: Args) => Figure) {
  return (...args: Args): Figure => withRecord(draw(...args), args[0]);
}

/** The record in ASCII, without the characters that end a text in XML or in PDF. */
export function recordText(figure: Figure): string | undefined {
  const { version, ...record } = metaOf(figure).record ?? {};
  if (!version) return undefined;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return toJson({ generator: "soft-committee", ...record, version }).replace(/[<>&()]|[^ -~]/g, escaped);
}

/** The text of `recordText` within a PNG, SVG, HTML or PDF file. */
export function findRecord(content: string): string | undefined {
  const text = content.match(/\{"generator":"soft-committee",.*?,"version":"[^"]*"\}/)?.[0];
  return content.startsWith("%PDF") ? text?.replaceAll("\\\\", "\\") : text;
}
