import { buffer } from "node:stream/consumers";
import PdfDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";

/** One page of vectors, `size` points large, with all text in the embedded font. `subject` goes into its properties. */
export function svgToPdf(svg: string, size: number[], fontFile: string, subject?: string): Promise<Buffer> {
  const info = { Creator: "soft-committee", ...(subject && { Subject: subject }) };
  const document = new PdfDocument({ size, margin: 0, font: fontFile, info });
  // Without a size of its own, the drawing fills the page.
  const unsized = svg.replace(/ width="[^"]*" height="[^"]*"/, "");
  // Vega's solid line is a dash with no gap, which PDFKit refuses. Its subscripts would hang too low.
  const drawing = unsized
    .replaceAll(' stroke-dasharray="1,0"', "")
    .replaceAll('<tspan baseline-shift="sub"', '<tspan baseline-shift="-28%"');
  drawSvg(document, drawing, 0, 0, { width: size[0], height: size[1], fontCallback: () => fontFile });
  document.end();
  return buffer(document);
}
