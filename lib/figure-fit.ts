import { sum } from "./arrays.js";
import type { Figure, Panel, PanelGrid, Title } from "./figure.js";

const NARROWEST_COLUMN = 340;
/** The room that a panel's axis and padding take beside it. */
const MARGIN = 95;
const LEGEND = 70;

/** A title whose text and subtitle break into lines that fit `width`. */
function wrapped(title: PanelGrid["title"], width: number): Title {
  const { text, subtitle, ...style } = (typeof title === "string" ? { text: title } : title) as Title;
  const lines = (words: unknown, characterWidth: number): string[] => {
    const most = Math.floor(width / characterWidth);
    const line = new RegExp(`\\S.{0,${most}}(?= |$)|\\S{${most}}`, "gu");
    // Spaces around a sign do not break, so that "K = 3" stays whole.
    return [words].flat().flatMap(
      (part) =>
        String(part)
          .replace(/ ([=→]) /g, "\u00a0$1\u00a0")
          .match(line) ?? [],
    );
  };
  return { ...style, text: lines(text, 8), ...(subtitle !== undefined && { subtitle: lines(subtitle, 6.5) }) };
}

/** A figure for a screen `width` pixels wide: fewer columns, narrower panels and legends below, at the same type size. */
export function fitFigure(figure: Figure, width: number): Figure {
  const whole = figure as Omit<PanelGrid, "concat"> & { concat: Panel[]; columns: number };
  const title = wrapped(whole.title, Math.max(width, 200) - 24);
  const needed = sum(whole.concat.slice(0, whole.columns).map((panel) => Number(panel.width) + MARGIN + LEGEND));
  if (width >= needed + LEGEND) return { ...whole, title };
  const columns = Math.max(1, Math.min(whole.columns, whole.concat.length, Math.floor(width / NARROWEST_COLUMN)));
  const room = Math.max(100, width / columns - MARGIN);
  const concat = whole.concat.map((panel) => ({
    ...panel,
    ...(typeof panel.width === "number" && { width: Math.min(panel.width, room) }),
    ...(panel.title !== undefined && { title: wrapped(panel.title, room + MARGIN / 2) }),
  }));
  const legend = {
    ...whole.config?.legend,
    orient: "bottom",
    direction: "vertical",
    offset: 8,
    gradientVerticalMaxLength: 100,
  } as const;
  const config = { ...whole.config, legend, axis: { ...whole.config?.axis, labelSeparation: 6 } };
  return { ...whole, title, concat, columns, config };
}
