// Where an experiment names files in place of numbers, their contents.
import { isAbsolute, join } from "node:path";
import type { Matrix } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { Shape } from "../../lib/read-matrix.js";
import { isMapping } from "../../theory/experiment/names.js";
import { canonicalInput, mergeInputs } from "../../theory/experiment/schema.js";
import { fold } from "../../theory/experiment/values.js";

type Keyed = Record<string, unknown>;

/** A path has an extension or a slash, and a formula or a number such as 1.e5 has neither. */
const isPath = (value: unknown): value is string =>
  typeof value === "string" && /\.(?!inf$|e[+-]?\d+$)[a-z]\w*$|[/\\][^\d]/i.test(value.trim());

const pathIn = (folder: string, path: string): string => (isAbsolute(path) ? path : join(folder, path));

const isVector = (A: Matrix): boolean => A.length === 1 || A[0].length === 1;
const asMatrix = (A: Matrix): Matrix => A;
const asListIfVector = (A: Matrix): Matrix | number[] => (isVector(A) ? A.flat() : A);

function asList(A: Matrix, path: string): number[] {
  if (isVector(A)) return A.flat();
  throw new InputError(`${path}: is ${A.length} × ${A[0].length}, but it must be one row or one column.`);
}

/** The keys that a file can give, with the form that each takes. Q comes before R, whose rows it counts. */
const ARRAY_KEYS: Record<string, (A: Matrix, path: string) => unknown> = {
  T: asListIfVector,
  a: asList,
  teacherBias: asList,
  "init.Q": asMatrix,
  "init.R": asMatrix,
  "init.v": asList,
  "init.bias": asList,
  "spectrum.values": asList,
  "spectrum.fractions": asList,
  "weights.student": asListIfVector,
  "weights.teacher": asListIfVector,
};

function knownShape(key: string, { init }: Keyed): Shape {
  const { Q } = (init ?? {}) as Keyed;
  if (key === "init.R") return { rows: Array.isArray(Q) ? Q.length : undefined };
  if (key === "init.Q") return { isSquare: true, rows: 1 };
  return { isSquare: key === "T" };
}

/** The input with arrays in place of their paths, which are relative to `folder`. `onRead` is told of each. */
async function withArrays(typed: unknown, folder: string, onRead: (path: string) => void): Promise<Keyed> {
  const input = canonicalInput(typed);
  for (const [key, formed] of Object.entries(ARRAY_KEYS)) {
    const [outer, inner] = key.split(".");
    const holder = inner ? input[outer] : input;
    const name = inner ?? outer;
    if (!isMapping(holder) || ![holder[name]].flat().some(isPath)) continue;
    const { readMatrix } = await import("../../lib/read-matrix.js");
    const read = async (value: unknown): Promise<unknown> => {
      if (Array.isArray(value)) return Promise.all(value.map(read));
      if (!isPath(value)) return value;
      const path = pathIn(folder, value);
      onRead(path);
      return formed(await readMatrix(path, knownShape(key, input)), path);
    };
    holder[name] = await read(holder[name]);
  }
  return input;
}

/** Keys from a file or from flags, and the folder that their paths are relative to. */
export interface Layer {
  keys: object;
  folder: string;
}

export interface FileOptions {
  /** The time of the point to start from, in place of the one that a layer gives. */
  time?: unknown;
  onRead(path: string): void;
  readMapping(path: string): Promise<object>;
}

/** A layer's `init` as `{file, time, …}`, if it names a file, and its other keys. */
function splitSavedStart(keys: object): { saved?: Keyed & { file: string }; rest: object } {
  const name = Object.keys(keys).find((key) => fold(key) === "init") ?? "init";
  const { [name]: init, ...rest } = keys as Keyed;
  const saved = isPath(init) ? { file: init } : init;
  if (!isMapping(saved) || saved.file === undefined) return { rest: keys };
  return { saved: { ...saved, file: String(saved.file) }, rest };
}

/** The layers, each on top of the one before, with what their files hold. Under all lie the networks of a saved point. */
export async function readLayers(layers: readonly Layer[], { time, onRead, readMapping }: FileOptions): Promise<Keyed> {
  let input: Keyed = {};
  let networks: Keyed | undefined;
  for (const { keys, folder } of layers) {
    const { saved, rest } = splitSavedStart(keys);
    input = mergeInputs(input, await withArrays(rest, folder, onRead));
    if (!saved) continue;
    const { file, time: ownTime, ...changes } = saved;
    const path = pathIn(folder, file);
    onRead(path);
    const { init, ...others } = await (await import("./saved-point.js")).readSavedPoint(
      path,
      time ?? ownTime,
      readMapping,
    );
    input = mergeInputs(mergeInputs(input, { init }), await withArrays({ init: changes }, folder, onRead));
    networks = others;
  }
  if (networks) return mergeInputs(networks, input);
  if (time === undefined) return input;
  throw new InputError("init.time: needs the file of a result, as in --init run.json.");
}
