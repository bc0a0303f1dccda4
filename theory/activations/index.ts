import { InputError } from "../../lib/errors.js";
import type { Activation, Averages } from "./activation.js";
import { erf, shiftedErf } from "./erf.js";
import { linear } from "./linear.js";
import { relu } from "./relu.js";

/** A name, a formula in x, or a function. */
export type ActivationInput = string | ((x: number) => number);

const NAMED: readonly Activation[] = [erf, shiftedErf, relu, linear];

/** The activation that the experiment's `key` asks for. */
export function resolveActivation(input: ActivationInput, key = "activation"): Activation {
  const found = NAMED.find(({ name }) => name === String(input).trim().toLowerCase());
  if (!found) throw new InputError(`${key}: use one of ${NAMED.map(({ name }) => name).join(", ")}.`);
  return found;
}

/** The averages between a student's and a teacher's activation. */
export function averagesOf(student: Activation, teacher: Activation): Averages {
  if (student !== teacher) throw new InputError("teacherActivation: must be the student's activation.");
  return student.averages;
}
