// NumPy's .npy files.
import { parse } from "npyjs";
import { type Matrix, matrix } from "./arrays.js";
import { InputError } from "./errors.js";

const SWAPS: Record<string, "swap16" | "swap32" | "swap64"> = { 2: "swap16", 4: "swap32", 8: "swap64" };

/** The array of a .npy file as a matrix. One of fewer than two dimensions is a column, as `savetxt` would write it. */
export function parseNpy(file: Buffer, name: string): Matrix {
  const fail = (reason: string): never => {
    throw new InputError(`${name}: ${reason}.`);
  };
  const bytes = Buffer.from(new Uint8Array(file).buffer);
  const start = bytes.indexOf("\n", bytes.indexOf("'shape'")) + 1;
  const header = bytes.toString("latin1", 0, start);
  if (!header.includes("'shape'")) fail("is cut short or damaged");
  if (header.includes("'|O'")) fail("holds pickled objects, such as a dict. Save each array of numbers by itself");
  const type =
    /(?<='descr': ?)'[<>|][fiu]([1248])'/.exec(header) ??
    fail("must hold a plain array of floats or integers, of up to 64 bits");
  const size = Number(type[1]);
  if ((bytes.length - start) % size) fail("is cut short or damaged");
  if (type[0].includes(">")) {
    // The library reads little-endian numbers only.
    bytes.write("<", type.index + 1);
    bytes.subarray(start)[SWAPS[size]]();
  }
  const { data, shape, fortranOrder } = parse(bytes.buffer as ArrayBuffer);
  const values = data as Float64Array;
  const [rows = 1, columns = 1] = shape;
  if (shape.length > 2) fail(`has the shape ${shape.join(" × ")}, but must be a matrix or a list`);
  if (!(rows * columns)) fail("is an empty array");
  if (values.length < rows * columns) fail("is cut short or damaged");
  if (values.length > rows * columns) fail("has more data than its array. Save one array in each file");
  return matrix(rows, columns, (i, k) => {
    const value = Number(values[fortranOrder ? k * rows + i : i * columns + k]);
    return Number.isFinite(value) ? value : fail(`row ${i + 1}, column ${k + 1} is ${value}, not a finite number`);
  });
}
