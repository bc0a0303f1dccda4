/** The part of svg-to-pdfkit 0.1.8 that we use. The package ships no declarations. */
export default function drawSvg(
  document: PDFKit.PDFDocument,
  svg: string,
  x: number,
  y: number,
  options: { width: number; height: number; fontCallback(): string },
): void;
