import * as vega from "vega";
import { compile } from "vega-lite";
import { ComputationError } from "./errors.js";
import type { Figure } from "./figure.js";
import { metaOf, recordText } from "./figure-record.js";
import { pulse } from "./pulse.js";
import { textWidth } from "./text-width.js";

interface TextMetrics {
  width(item: { fontSize?: number; limit?: number }, text: string): number;
}

/** Sets `ε_g` with a subscript. The text is already escaped, and a symbol is a single letter. */
function withSubscripts(svg: string): string {
  const lower = (text: string): string =>
    text.replace(/(?<![\p{L}_])(\p{L})_([\p{L}\d]+)/gu, '$1<tspan baseline-shift="sub" font-size="75%">$2</tspan>');
  return svg.replace(/>([^<>]*_[^<>]*)(?=<)/g, (_match, text: string) => `>${lower(text)}`);
}

/** The width and height of a drawing, in its own pixels. */
export function sizeOf(svg: string): number[] {
  return (svg.match(/viewBox="0 0 (\S+) ([^"]+)"/) as string[]).slice(1).map(Number);
}

/** Draws a figure, in Node or in a browser. */
export async function toSvg(figure: Figure): Promise<string> {
  // Without a canvas Vega takes every character as 0.8 em and drops ticks.
  (vega as unknown as { textMetrics: TextMetrics }).textMetrics.width = (item, text) => {
    pulse();
    return Math.min(textWidth(String(text), item.fontSize ?? 11), item.limit || Number.POSITIVE_INFINITY);
  };
  pulse();
  const view = new vega.View(vega.parse(compile(figure).spec), { renderer: "none" });
  // Vega would only log a failure, and return a drawing with parts missing.
  const failures: unknown[] = [];
  Object.assign(view, { error: (error: unknown) => failures.push(error) });
  // XML has no place for most control characters.
  const svg = withSubscripts(await view.toSVG()).replace(/\p{Cc}/gu, " ");
  view.finalize();
  pulse();
  if (failures.length) throw new ComputationError(`Vega cannot draw this figure (${failures[0]}).`);
  const [{ pixel }, record] = [metaOf(figure), recordText(figure)];
  const inPoints = (_match: string, side: string, pixels: string): string =>
    ` ${side}="${Number((Number(pixels) * Number(pixel)).toFixed(3))}pt"`;
  return svg.replace(/<svg[^>]*>/, (tag) => {
    const sized = pixel ? tag.replace(/ (width|height)="([^"]*)"/g, inPoints) : tag;
    return record ? `${sized}<metadata>${record}</metadata>` : sized;
  });
}
