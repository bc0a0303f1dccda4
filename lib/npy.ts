// NumPy's .npy files.
import { parse } from "npyjs";
import { type Matrix, matrix } from "./arrays.js";
import { InputError } from "./errors.js";

/** Longer than any header of a plain array. */
const HEADER_BYTES = 10_000;

/** The array of a .npy file as a matrix. One of fewer than two dimensions is a column, as `savetxt` would write it. */
export function parseNpy(file: Uint8Array, name: string): Matrix {
  const fail = (reason: string): never => {
    throw new InputError(`${name}: ${reason}.`);
  };
  const bytes = new Uint8Array(file);
  const opening = String.fromCharCode(...bytes.subarray(0, HEADER_BYTES));
  const start = opening.indexOf("\n", opening.indexOf("'shape'")) + 1;
  const header = opening.slice(0, start);
  if (!header.includes("'shape'")) fail("is cut short or damaged");
  if (header.includes("'|O'")) fail("holds pickled objects, such as a dict. Save each array of numbers by itself");
  const type =
    /(?<='descr': ?)'[<>|][fiu]([1248])'/.exec(header) ??
    fail("must hold a plain array of floats or integers, of up to 64 bits");
  const size = Number(type[1]);
  if ((bytes.length - start) % size) fail("is cut short or damaged");
  if (type[0].includes(">")) {
    // The library reads little-endian numbers only.
    bytes[type.index + 1] = "<".charCodeAt(0);
    for (let at = start; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  }
  const { data, shape, fortranOrder } = parse(bytes.buffer);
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
