import { leastBy, sum } from "../../lib/arrays.js";
import type { Row } from "../../lib/table.js";
import { type Cost, costOf, MAIN } from "../process.js";
import type { Suite } from "../timing.js";

/** Each command at a usual size, and then at ten times that in one of its sizes. */
const COMMANDS = [
  "plateau -K 5",
  "plateau -K 5 --plot a.png",
  "plateau -K 2:500",
  "plateau -K 2:5000",
  "dynamics -K 5 --eta 0.3 --time 2000",
  "dynamics -K 5 --eta 0.3 --time 2000 --points 20000 --csv",
  "dynamics -K 20 --eta 0.07 --time 20000",
  "dynamics -K 50 --eta 1 --order small-eta --time 20000",
  "dynamics -K 9 --eta 0.1 --time 1000 --points 100000 --json",
  "fixed-points -K 3 --eta 0.5",
  "rates -K 5 --noise 0.1",
  "equilibrium -K 7",
  "equilibrium -K 7 --points 2000",
  "replica --beta 3",
  "replica -K 2 --beta 8 --alpha 8",
  "replica -K 5 --beta 100",
  "plateau -K 5 --eta 0.3 -N 10000",
  "dynamics -K 2 --eta 0.7 --alpha 10 --scaling sqrt --spherical --init.R 0.2 --init.S 0 --init.Q 1 --init.C 0 --time 250",
  "activations",
  "simulate -K 3 --eta 0.5 -N 1000 --time 500",
  "simulate -K 3 --eta 0.5 -N 10000 --time 500",
  "simulate -K 3 --eta 0.5 -N 300 --alpha 10 --time 500",
  "simulate -K 3 --eta 0.5 -N 3000 --alpha 10 --time 50",
  "compare -K 3 --eta 0.5 -N 1000 --time 500",
  "sweep plateau -K 2:101 --eta 0.001:0.01:0.001 --no-save",
  "sweep plateau -K 2:1001 --eta 0.0001:0.001:0.0001 --no-save",
  "check Q_pl=1/(2K-1) --topic online",
  "check",
];

/** The fastest of up to seven runs, or of as many as begin within three seconds. */
function measure(command: string, args: string[]): Row {
  const costs: Cost[] = [];
  while (costs.length < 7 && sum(costs.map(({ seconds }) => seconds)) < 3) costs.push(costOf(args));
  const { seconds, megabytes } = leastBy(costs, (cost) => cost.seconds);
  return { command, s: seconds, "peak MB": megabytes };
}

/** Whole commands from a cold start, on all cores. */
const suite: Suite = async () => [
  measure("(bare Node)", ["-e", ""]),
  ...COMMANDS.map((command) => measure(command, [MAIN, ...command.split(" ")])),
];

export default suite;
