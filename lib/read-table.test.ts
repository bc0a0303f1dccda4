import t from "tap";
import { findColumn, numbersOf, parseTable } from "./read-table.js";

const column = (text, ...names) => {
  const table = parseTable(text, "a.csv");
  return numbersOf(table, findColumn(table, names));
};

const SAVED = {
  plain: "time,eps\n0,0.5\n1500,0.025\n",
  "NumPy, with its header in a comment": "# time eps\n0.000e+00 5.000e-01\n1.500e+03   2.500e-02\n",
  "pandas, with its index": ",time,eps\n0,0.0,0.5\n1,1500.0,0.025\n",
  "a German Excel": "\uFEFFsep=;\r\nRuns of 2024;;\r\n;;\r\nTime;EPS;\r\n0;0,5;\r\n1.500;0,025;\r\n;;\r\n",
  "quotes and thousands": '"time","eps"\r"0","0.5"\r"1,500","0.025"',
  "a line of units, and spaces in thousands": "time;eps\n-;-\n0;0,5\n1\u00a0500;0,025",
  "two files joined": "time\teps\n0\t0.5\ntime\teps\n1500\t0.025\n",
};
for (const [name, text] of Object.entries(SAVED)) {
  t.strictSame([...column(text, "time"), ...column(text, "eps")], [0, 1500, 0.5, 0.025], name);
}

t.strictSame(parseTable("1 2\n3 4", "a").header, undefined, "a matrix has no header");
t.strictSame(parseTable(",0,1\n0,1,2\n1,3,4", "a").header, ["", "0", "1"], "pandas numbers its columns");

const REFUSED = [
  ["t;eps\n1;1,234\n2;2,345", /line 2: eps is "1,234", whose comma could mark decimals or thousands/],
  ["t,eps\n1,0.5\n2,nan\n3,0.1", /line 3: eps is "nan", which is not a finite number/],
  ["t,eps\n1,0.5\n2,\n3,0.1", /line 3: eps is empty/],
  ["t,eps\n1,0,5\n2,0,4", /line 2: has 3 cells, but the header has 2/],
  ["t,eps,EPS\n1,2,3", /"eps" and "EPS" could each be eps/],
  ["t,eps\n", /has no rows of numbers/],
];
for (const [text, message] of REFUSED) t.throws(() => column(text, "eps"), message);
