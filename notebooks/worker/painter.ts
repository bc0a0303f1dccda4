// Draws all figures of a page. It is never ended, so redrawing and saving need neither the network nor a computation.

import { fitFigure } from "../../lib/figure-fit.js";
import { toSvg } from "../../lib/svg.js";
import type { Drawing, Order } from "./protocol.js";

async function draw({ id, figure, width }: Order): Promise<Drawing> {
  try {
    return { id, svg: await toSvg(width ? fitFigure(figure, width) : figure) };
  } catch (error) {
    console.error(error);
    return { id, error: (error as Error).message };
  }
}

addEventListener("message", async ({ data }) => postMessage(await draw(data)));
