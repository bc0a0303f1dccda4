import { html } from "./html.js";

/** A figure is redrawn only when its room changes by a step of this many pixels. */
const WIDTH_STEP = 20;

/** The pixels that a figure may take in `element`. */
export const roomIn = (element: Element): number => WIDTH_STEP * Math.floor(element.clientWidth / WIDTH_STEP);

/** The place of a figure on the page. */
export function picture(description: string): { element: HTMLElement; show(svg: string): void } {
  const element = html`<div class="picture" role="img" aria-label=${description}>`;
  // Each SVG numbers its clip paths from 1, so each needs a scope of its own.
  const canvas = element.attachShadow({ mode: "open" });
  return {
    element,
    show(svg) {
      // The dark theme shows in white what a caption calls black.
      const anyTheme = svg.replace(">Black: ", ">Plain: ");
      canvas.innerHTML = `<style>svg { max-width: 100%; height: auto }</style>${anyTheme}`;
    },
  };
}
