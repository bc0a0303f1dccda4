import t from "tap";
import { distinct, tabulate } from "./arrays.js";
import { createRandom } from "./random.js";
import { SOBOL, scrambledSobol } from "./sobol.js";

const { directions, shifts } = scrambledSobol(createRandom(3).uniform);

/** The first `bits` of each of the first 1,024 points on an axis. */
const cells = (axis, bits) =>
  tabulate(1024, (n) => {
    const flips = tabulate(10, (bit) => ((n >> bit) & 1) * directions[axis * SOBOL.bits + bit]);
    return flips.reduce((a, b) => a ^ b, shifts[axis]) >>> (SOBOL.bits - bits);
  });

t.test(
  "1,024 points have one in each of as many parts of an axis, and meet every box of 16 in any two axes",
  async (t) => {
    const axes = tabulate(SOBOL.axes, Number);
    t.same(distinct(axes.map((axis) => distinct(cells(axis, 10)).length)), [1024]);
    const quarters = axes.map((axis) => cells(axis, 2));
    const inFirstBox = (a, b) => a.filter((cell, n) => cell === 0 && b[n] === 0).length;
    t.same(distinct(quarters.flatMap((a, i) => quarters.slice(0, i).map((b) => inFirstBox(a, b)))), [64]);
  },
);
