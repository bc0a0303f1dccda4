import { join } from "node:path";
import t from "tap";
import { parseMatrix, readMatrix } from "./read-matrix.js";

const R = [
  [1, -0.5, 0.25],
  [0, 2, 1500],
];
const SAVED = {
  savetxt: "# my R\n1.0e+00 -5.0e-01 2.5e-01\n0.0e+00 2.0e+00 1.5e+03\n",
  print: "[[ 1.   -0.5\n   0.25]\n [ 0.    2.    1500. ]]\n",
  repr: "array([[1., -0.5, 0.25],\n       [0., 2., 1500.]], dtype=float32)",
  PyTorch: "Parameter containing:\ntensor([[1., -0.5, 0.25],\n        [0., 2., 1500.]], requires_grad=True)",
  JSON: "[[1,-0.5,0.25],[0,2,1500]]",
  pandas: ",0,1,2\n0,1.0,-0.5,0.25\n1,0.0,2.0,1500.0\n",
  "pandas under a title": "Overlaps\n,0,1,2\n0,1.0,-0.5,0.25\n1,0.0,2.0,1500.0\n",
  "pandas without the index": "0,1,2\n1.0,-0.5,0.25\n0.0,2.0,1500.0\n",
  "a printed frame": "     0    1       2\n0  1.0 -0.5    0.25\n1  0.0  2.0  1500.0\n",
  "names of rows and columns": "unit,a,b,c\nfirst,1,-0.5,0.25\nsecond,0,2,1500\n",
  "a German Excel": "\uFEFFOverlaps;;\r\n1;-0,5;0,25\r\n0;2;1500\r\n;;\r\n",
  "a margin under a header": ";a;b;c;\n;1;-0,5;0,25;\n;0;2;1500;\n",
  "a tab after each number": "1\t-0.5\t0.25\t\n0\t2\t1500\t\n",
};
for (const [name, text] of Object.entries(SAVED)) t.strictSame(parseMatrix(text, "R"), R, name);

const twoRows = (text) => parseMatrix(text, "R", { rows: 2 }).flat();
t.strictSame(twoRows("0,1\n0.5,0"), [0, 1, 0.5, 0], "the expected size tells data");
t.strictSame(twoRows("0,1\n1.0,0.0\n0.0,2.0"), [1, 0, 0, 2], "from a header");
t.strictSame(parseMatrix("[0 1 2]", "v"), [[0], [1], [2]], "a printed list has no header");
t.strictSame(twoRows("1,0\r\n0,2\r\n"), [1, 0, 0, 2], "whole numbers from Excel");
t.strictSame(parseMatrix(",2,1,\n,1,2,", "T", { isSquare: true }).flat(), [2, 1, 1, 2], "a square lacks no column");
t.strictSame(parseMatrix("1\r\r\n2\r\r\n", "v"), [[1], [2]], "Python's csv on Windows");

const REFUSED = [
  ["0,1,0\n1,0,2", /could be numbers, or count the rows/],
  ["1,0.5,0.1\n2,0.2,0.3", /could be numbers, or count the rows/],
  ["2,1\n1,5", /line 1: could be two numbers, or one with a decimal comma/],
  ["T\n1\n2,5", /line 3: could be two numbers, or one with a decimal comma/],
  [",1.5,2", /line 1: the first cell is empty/],
  [",3,2\n3,4,5\n6,7,8", /line 1: is neither a header nor a full row/],
  ["\n1.5\n2", /line 1: the row is empty/],
  ['1.5\n2\n""\n', /line 3: the row is empty/],
  ["1.5,2\n,\n3,4", /line 2: the row is empty/],
  ["1.5,2,\n3,4,", /line 1: the last cell is empty/],
  ["1,nan\n0,1\n0,2", /line 1: is neither a header nor a full row/],
  ["1\n0.3 1\n0.3 0.3 1", /line 1: is neither a header nor a full row/],
  ["#DIV/0!,1\n0,1.5\n0,2", /line 1: .*"#DIV\/0!"/],
  ["n/a\n1.5\n2", /line 1: .*"n\/a"/],
  [",0,1\n0,0.5,\n1,0.2,", /line 2: has fewer cells than the header/],
  ["1,5\r\n", /two numbers, or one with a decimal comma/],
  ["1,2\n3,nan\n5,6", /line 2: column 2 is "nan"/],
  ["1 2 3\n4 5\n6 7 8", /line 2: has 2 cells, but line 1 has 3/],
  ["0\n0.5\n1.5", /could be numbers, or the header that pandas writes/],
  ["0,0.5,0.1\n1,0.2,0.3", /could be numbers, or count the rows/],
  ["[[1. 2. ... 5.]\n [1. 2. ... 5.]]", /printing left numbers out/],
  ["[[1. 2.]\n [3. 4.]", /unclosed bracket/],
  ["[[[1.]], [[2.]]]", /more than one matrix/],
];
for (const [text, message] of REFUSED) t.throws(() => parseMatrix(text, "R"), message);

/** A file in version 1.0 of the format that numpy.lib.format describes, with its numbers in hexadecimal. */
function npy(descr, shape, hex, fortran = "False") {
  const header = `${`{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117)}\n`;
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1"), Buffer.from(hex, "hex")]);
}
const folder = t.testdir({
  short: npy("<i2", "2, 3", "010002000300040005000600"),
  fortran: npy(">i2", "2, 3", "000100040002000500030006", "True"),
  double: npy(">f8", "1,", "3ff8000000000000"),
  single: npy("<f4", "", "0000c03f"),
  long: npy("<i8", "1,", "feffffffffffffff"),
  cut: npy("<i2", "2, 3", "01000200"),
  nan: npy("<f4", "1,", "0000c07f"),
  complex: npy("<c8", "1,", "0000c03f0000c03f"),
  cube: npy("|u1", "1, 1, 2", "0102"),
  objects: npy("|O", "", "8004"),
  pickle: Buffer.from("80049500", "hex"),
  npz: Buffer.from("504b0304", "hex"),
  utf16: Buffer.from("\uFEFF1\t2\t3\r\n4\t5\t6\r\n", "utf16le"),
});
const read = (name) => readMatrix(join(folder, name));
for (const name of ["short", "fortran", "utf16"]) t.equal(JSON.stringify(await read(name)), "[[1,2,3],[4,5,6]]", name);
t.strictSame((await Promise.all(["double", "single", "long"].map(read))).flat(2), [1.5, 1.5, -2]);
const CAUSES = {
  cut: /cut short/,
  nan: /row 1, column 1 is NaN/,
  complex: /floats or integers/,
  cube: /shape 1 × 1 × 2/,
  objects: /pickled objects/,
  pickle: /a Python pickle/,
  npz: /\.npz/,
};
for (const [name, message] of Object.entries(CAUSES)) await t.rejects(read(name), message, name);
