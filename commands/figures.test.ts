// To accept a change to a figure, look at it, and run this file with TAP_SNAPSHOT=1.
import t from "tap";
import { checkFigure } from "../figures/check.js";
import { dynamicsFigure } from "../figures/dynamics.js";
import { toSvg } from "../lib/svg.js";
import { dynamics } from "../theory/online/dynamics.js";
import { check } from "../verification/derivations/index.js";
import { COMMANDS, findCommand } from "./registry.js";
import { answer, readRequest } from "./request.js";
import { sweep, sweepFigure } from "./sweep/index.js";

const init = { R: 0.1, S: 0, Q: 0.5, C: 0 };
const runs = { K: 2, eta: 1, N: 20, runs: 2, time: 4, points: 5 };
const CASES = [
  ["plateau", { K: 3, eta: 0.5 }],
  ["plateau", { K: "2:4", eta: [0.1, 0.2] }],
  ["dynamics", { K: 2, eta: 1, init, time: 200, points: 21 }],
  ["dynamics", { K: 2, eta: 1, etaOutput: 0.1, time: 20, points: 5 }],
  ["fixed-points", { K: 2, eta: 1 }],
  ["rates", { K: 2, noise: 0.1, eta: [0.5, 1] }],
  ["schedule", { K: 1, noise: 0.3, init: { R: 0, S: 0, Q: 0.5, C: 0 }, time: 10 }],
  ["fluctuations", { K: 2, eta: 1, N: 1e6, init, time: 60, points: 7 }],
  ["simulate", runs],
  ["simulate", { ...runs, alpha: [1, 2] }],
  ["compare", { ...runs, init, N: [20, 40] }],
  ["compare", { ...runs, init }, { heatMap: true }],
  ["compare", { K: 2, N: 10, runs: 2, alpha: 30, beta: [0.5, 1], time: 6 }],
  ["equilibrium", { K: 5, alpha: 50 }],
  ["equilibrium", { K: 5, alpha: 50, points: 21 }, { landscape: true }],
  ["equilibrium", { K: "2:4" }],
  ["replica", { beta: 1, alpha: 80 }],
  ["replica", { beta: [1, 10] }],
  ["activations", { K: 3 }, { of: ["erf", "relu"], mixtures: 2 }],
];

/** Three digits. The small shift keeps a value such as 0.3125 from rounding either way by its last bit. */
const rounded = (value) => (Math.abs(value) < 1e-9 ? 0 : Number((value * (1 + 1e-6)).toPrecision(3)));

/** The range of a column's numbers, or its distinct texts. */
function gist(cells) {
  const numbers = cells.filter(Number.isFinite);
  return numbers.length ? [Math.min(...numbers), Math.max(...numbers)] : [...new Set(cells)];
}

/** A figure with a line for each layer, in which the data are cut to the gist of the columns that it draws. */
function outline({ $schema, config, usermeta, data, ...view }, indent = "") {
  const { concat, hconcat, layer, ...own } = view;
  const fields = Object.values(own.encoding ?? {}).flatMap((channel) => channel?.field ?? []);
  // Arrows sit at a solver's steps, which rounding can move.
  const isPlaced = data && !own.encoding?.angle;
  const drawn =
    isPlaced && Object.fromEntries(fields.map((field) => [field, gist(data.values.map((row) => row[field]))]));
  const line = JSON.stringify({ ...own, drawn: drawn || undefined }, (key, value) => {
    if (key === "labelExpr") return undefined;
    return typeof value === "number" ? rounded(value) : value;
  });
  const parts = (concat ?? hconcat ?? layer ?? []).map((part) => outline(part, `${indent}  `));
  return [indent + line.replaceAll('"', ""), ...parts].join("\n");
}

async function hold(t, figure, name) {
  t.matchSnapshot(outline(figure), name);
  t.notMatch(await toSvg(figure), /NaN|undefined/, `${name} is drawn`);
}

t.test("figures", async (t) => {
  t.same(new Set(CASES.map(([name]) => name)), new Set(COMMANDS.map(({ name }) => name)), "every command has a case");
  for (const [name, input, options = {}] of CASES) {
    const command = findCommand(name);
    const result = await answer(command, readRequest(command, input), { ...options, threads: 1 });
    await hold(t, await command.figure(result, options), `${name} ${JSON.stringify({ ...input, ...options })}`);
  }
  const grid = await sweep("dynamics", { K: 2, eta: [0.5, 1], init, time: 20, points: 5 }, { save: false, threads: 1 });
  await hold(t, sweepFigure(grid), "sweep");
  await hold(t, checkFigure(await check({ worksheet: "1 + 1 = 2\n1 + 1 = 3" })), "check");
});

t.test("a wide student's figure has every norm, and the overlaps of the longest units", async (t) => {
  const drawn = JSON.stringify(dynamicsFigure(dynamics({ K: 40, M: 1, eta: 0.01, times: [0] })));
  t.equal(drawn.match(/"group":"i = k"/g).length, 40);
  t.equal(drawn.match(/"group":"i ≠ k, 32 longest"/g).length, (32 * 31) / 2);
});
