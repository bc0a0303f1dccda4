import { crc32 } from "node:zlib";
import { Resvg } from "@resvg/resvg-js";
import { FONT } from "./figure.js";

/** The signature and the header, after which other chunks may stand. */
const HEADER_BYTES = 33;
const POINTS_PER_METRE = 72 / 0.0254;

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(Math.round(value));
  return bytes;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

/** A picture `pixels` wide that prints `points` wide. `comment` is ASCII, and goes into its properties. */
export function svgToPng(svg: string, pixels: number, points: number, fontFile: string, comment?: string): Buffer {
  const font = { fontFiles: [fontFile], loadSystemFonts: false, defaultFontFamily: FONT };
  const png = new Resvg(svg, { font, fitTo: { mode: "width", value: pixels } }).render().asPng();
  const perMetre = uint32((pixels / points) * POINTS_PER_METRE);
  return Buffer.concat([
    png.subarray(0, HEADER_BYTES),
    chunk("pHYs", perMetre, perMetre, Buffer.of(1)),
    ...(comment ? [chunk("tEXt", Buffer.from(`Comment\0${comment}`))] : []),
    png.subarray(HEADER_BYTES),
  ]);
}
