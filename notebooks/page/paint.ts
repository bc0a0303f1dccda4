import type { Figure } from "../../lib/figure.js";
import { type Drawing, NOT_LOADED, type Order } from "../worker/protocol.js";

const waiting = new Map<number, (drawing: Drawing) => void>();
let painter: Worker | undefined;
let orders = 0;

/** The page's one drawing worker. It takes a while to load, so this may be called before there is a figure. */
export function startPainter(): Worker {
  if (painter) return painter;
  painter = new Worker(new URL("../worker/painter.ts", import.meta.url), { type: "module" });
  painter.onmessage = ({ data }: MessageEvent<Drawing>) => waiting.get(data.id)?.(data);
  painter.onerror = () => {
    painter = undefined;
    for (const [id, deliver] of waiting) deliver({ id, error: NOT_LOADED });
  };
  return painter;
}

/** A figure as SVG, `width` pixels wide or else laid out for paper. */
export async function paint(figure: Figure, width?: number): Promise<Drawing> {
  const id = orders++;
  startPainter().postMessage({ id, figure, width } satisfies Order);
  const drawing = await new Promise<Drawing>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  return drawing;
}
