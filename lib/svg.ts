import * as vega from "vega";
import { compile } from "vega-lite";
import type { Figure } from "./figure.js";

interface TextMetrics {
  width(item: { fontSize?: number }, text: string): number;
}

// Without a canvas Vega takes every character as 0.8 em and drops ticks. These widths are close to DejaVu Sans.
function textWidth(item: { fontSize?: number }, text: string): number {
  let ems = 0;
  for (const character of String(text)) {
    ems +=
      character === "_"
        ? 0
        : /[ .,:;()iljtfr⁰¹²³⁴-⁻-]/.test(character)
          ? 0.37
          : /[mw=→∞]/.test(character)
            ? 0.88
            : 0.64;
  }
  return ems * (item.fontSize ?? 11);
}

/** Sets `ε_g` with a subscript. The text is already escaped, and a symbol is a single letter. */
function withSubscripts(svg: string): string {
  const lower = (text: string): string =>
    text.replace(/(?<![\p{L}_])(\p{L})_([\p{L}\d]+)/gu, '$1<tspan baseline-shift="sub" font-size="75%">$2</tspan>');
  return svg.replace(/>([^<>]*_[^<>]*)(?=<)/g, (_match, text: string) => `>${lower(text)}`);
}

/** Draws a figure, in Node or in a browser. */
export async function toSvg(figure: Figure): Promise<string> {
  (vega as unknown as { textMetrics: TextMetrics }).textMetrics.width = textWidth;
  const view = new vega.View(vega.parse(compile(figure).spec), { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return withSubscripts(svg);
}
