import { InputError } from "../../lib/errors.js";
import { changesInTime } from "./access.js";
import { isMapping } from "./names.js";

/** The keys that make other networks or other data. A theory that lacks one would answer for another problem. */
const PROBLEM_KEYS = {
  teacherBias: "biases",
  "init.bias": "biases",
  etaBias: "biases",
  spectrum: "an input spectrum",
  drift: "a drifting teacher",
};

/** Whether a value, read or as typed, is more than zeros. */
const isSet = (value: unknown): boolean => [value ?? []].flat(3).some((each) => Number(each) !== 0);

/** Refuses those keys, and stages, unless the computation called `name` `covers` them. */
export function checkPlainModel(input: object, name: string, covers = (_key: string): boolean => false): void {
  const keyed = input as Record<string, unknown>;
  if (isSet(keyed.stages) && !covers("stages")) throw changesInTime("stages");
  for (const [key, subject] of Object.entries(PROBLEM_KEYS)) {
    const [outer, inner] = key.split(".");
    const value = inner ? isMapping(keyed[outer]) && keyed[outer][inner] : keyed[outer];
    if (isSet(value) && !covers(outer)) throw new InputError(`${key}: ${name} does not cover ${subject}.`);
  }
}
