import { highest, tabulate } from "../../lib/arrays.js";
import { quantile } from "../../lib/statistics.js";
import type { Draws } from "../draws.js";
import { costOf, MAIN } from "../process.js";
import type { Suite } from "../timing.js";

const SMOOTH = ["tanh", "gelu", "softplus(x)", "x/(1+exp(-x))", "atan(x)"];
const KINKED = ["elu(x)", "clamp(x,-1,1)", "x/(1+abs(x))"];
const LINES = ["relu", "max(x,0.2x)"];

interface Family {
  /** A usual case, and one of its kind with another activation, size or seed. */
  usual: string;
  drawn(draws: Draws): string;
  /** Whether the command ends in an error, as a run that diverges does. */
  fails?: boolean;
}

const curve = (draws: Draws, activations: string[], K: number, rest: string): string =>
  `dynamics -K ${K} --activation ${draws.oneOf(activations)} ${rest} --seed ${draws.seed()}`;

const FAMILIES: Family[] = [
  {
    usual: "dynamics -K 4 --activation tanh --eta 0.3 --time 1000",
    drawn: (draws) => curve(draws, SMOOTH, draws.whole(3, 5), "--eta 0.3 --time 1000"),
  },
  {
    usual: "dynamics -K 4 --activation elu(x) --eta 0.2 --time 1000",
    drawn: (draws) => curve(draws, KINKED, draws.whole(3, 5), "--eta 0.2 --time 1000"),
  },
  {
    usual: "dynamics -K 8 --activation relu --eta 0.1 --time 2000",
    drawn: (draws) => curve(draws, LINES, draws.whole(7, 9), "--eta 0.1 --time 2000"),
  },
  {
    usual: "dynamics -K 100 -M 2 --eta 0.01 --time 1000",
    drawn: (draws) => curve(draws, ["erf"], draws.whole(80, 120), `-M ${draws.whole(1, 4)} --eta 0.01 --time 1000`),
  },
  {
    usual: "rates -K 2 --activation tanh --noise 0.1",
    drawn: (draws) => `rates -K ${draws.whole(2, 4)} --activation ${draws.oneOf(SMOOTH)} --noise 0.1`,
  },
  {
    usual: "fixed-points -K 2 --activation elu(x) --eta 0.5",
    drawn: (draws) => `fixed-points -K ${draws.whole(2, 3)} --activation ${draws.oneOf(KINKED)} --eta 0.4`,
  },
  {
    usual: "dynamics -K 2 --activation tanh --eta 9 --time 1000",
    drawn: (draws) => curve(draws, SMOOTH, draws.whole(2, 3), "--eta 9 --time 1000"),
    fails: true,
  },
];

/** The commands whose η² term costs the most: one cold run of each, and of five drawn cases of its kind. */
const suite: Suite = async (draws) =>
  FAMILIES.map(({ usual, drawn, fails }) => {
    const secondsOf = (command: string): number => costOf([MAIN, ...command.split(" ")], fails ? [0, 1] : [0]).seconds;
    const commands = tabulate(5, () => drawn(draws));
    const seconds = commands.map(secondsOf);
    const worst = highest(seconds);
    const slowest = commands[seconds.indexOf(worst)];
    return { command: usual, s: secondsOf(usual), "drawn: median": quantile(seconds, 0.5), worst, slowest };
  });

export default suite;
