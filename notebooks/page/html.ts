import { html as node } from "htl";

/** Markup with one root element. Whatever is put into it stays text. */
export const html = node as <Root = HTMLElement>(markup: TemplateStringsArray, ...values: unknown[]) => Root;
