// A point of a result, or a row of its table, as a start.
import { highest, matrix, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { KEYS } from "./keys.js";
import { matrixExcess } from "./limits.js";
import { isMapping } from "./names.js";

type Keyed = Record<string, unknown>;

/** What a point says beside its state. It is kept until the whole experiment is known. */
const MARKS = ["time", "epsilon"];

/** The names of the columns that hold a state: R, S, …, or R_1_2, v_1, … */
export const STATE_COLUMN = /^([RSQCv]|bias|[RQ]_\d+_\d+|(v|bias)_\d+)$/;

export const isPoint = (init: unknown): init is Keyed & { epsilon: unknown } =>
  isMapping(init) && ("epsilon" in init || "R_1_1" in init);

/** The matrices and lists of a row, which has one triangle of Q or both. */
function gathered(row: Keyed): Keyed {
  const places = Object.keys(row).flatMap((name) => (/^R_\d+_\d+$/.test(name) ? [name.split("_").map(Number)] : []));
  const [K, M] = [1, 2].map((index) => highest(places.map((place) => place[index])));
  const excess = matrixExcess(K, M);
  if (excess) throw new InputError(`init: ${excess}`);
  if ("R_0_0" in row) throw new InputError("init: has R_0_0, but units are counted from 1.");
  const entry = (...names: string[]): number => {
    const found = names.find((name) => name in row);
    if (found) return row[found] as number;
    throw new InputError(`init: lacks ${names[0]}.`);
  };
  const list = (name: string): unknown =>
    `${name}_1` in row ? tabulate(K, (i) => entry(`${name}_${i + 1}`)) : row[name];
  return {
    Q: matrix(K, K, (i, k) => entry(`Q_${i + 1}_${k + 1}`, `Q_${k + 1}_${i + 1}`)),
    R: matrix(K, M, (i, n) => entry(`R_${i + 1}_${n + 1}`)),
    v: list("v"),
    bias: list("bias"),
  };
}

/** A point with only its state, in the form of `init`, and its time and ε_g. */
export function canonicalPoint(point: Keyed): Keyed {
  const state = "R_1_1" in point ? gathered(point) : point;
  if (state.R === undefined) throw new InputError("init: this point has no overlaps R and Q to start from.");
  const entries = [
    ...Object.keys(KEYS.init.parts).map((key) => [key, state[key]]),
    ...MARKS.map((key) => [key, point[key]]),
  ];
  // The ε_g that marks it as a point is there even if it is unknown.
  return { epsilon: null, ...Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}

/** A start without what made it a point. */
export function startOf(init: unknown, { spectrum }: Keyed): unknown {
  if (!isPoint(init)) return init;
  const { time, epsilon: _epsilon, ...start } = canonicalPoint(init);
  if (spectrum === undefined || start.parts || !(Number(time) > 0)) return start;
  throw new InputError(
    "init: under a spectrum, Q and R are not the whole state, and this point has no parts. Take a result's last point, or name its JSON file and a time.",
  );
}
