import { distance } from "fastest-levenshtein";
import { leastBy, linspace } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { compileFormula } from "../../lib/formula/compile.js";
import { FormulaError } from "../../lib/formula/expression.js";
import { functionNamed } from "../../lib/formula/functions.js";
import { readFormula } from "../../lib/formula/read.js";
import { fold } from "../experiment/values.js";
import type { Activation, Averages } from "./activation.js";
import { COMMON } from "./common.js";
import { erf, shiftedErf } from "./erf.js";
import { fromFunction, shapeOf } from "./fitted.js";
import { linear } from "./linear.js";
import { numericAverages } from "./numeric/averages.js";
import { blindProbes, formulaProbes } from "./probes.js";
import { relu } from "./relu.js";

/** A name, a formula in x, or a function. */
export type ActivationInput = string | ((x: number) => number);

const NAMED: readonly Activation[] = [erf, shiftedErf, relu, linear, ...COMMON];
const REMEMBERED = 64;

/** The refusal of a word that is neither a name nor a formula. */
function unknownName(word: string): InputError {
  const gap = ({ name }: Activation): number => distance(fold(name), fold(word));
  const nearest = leastBy(NAMED, gap);
  const guess = functionNamed(word) ? `${functionNamed(word)}(x)` : gap(nearest) <= 3 && nearest.name;
  const choices = `Use ${NAMED.map(({ name }) => name).join(", ")}, or a formula in x`;
  return new InputError(`is not a known name. ${guess ? `Did you mean ${guess}? ` : ""}${choices}`);
}

const fromText = cached(REMEMBERED, (text: string): Activation => {
  const named = NAMED.find(({ name }) => fold(name) === fold(text) && !text.startsWith("-"));
  if (named) return named;
  try {
    const formula = readFormula(text);
    return fromFunction(text, compileFormula(formula, "x"), formulaProbes(formula));
  } catch (error) {
    if (/^[a-z][\w-]{0,30}$/i.test(text)) throw unknownName(text);
    if (!(error instanceof FormulaError)) throw error;
    throw new InputError(`cannot be read at column ${error.column}: ${error.reason}`);
  }
});

const FINGERPRINT = linspace(-7.3, 7.9, 64);
const functions = new WeakMap<(x: number) => number, { samples: string; activation: Activation }>();

/** A function may read a variable that changes between calls, so its fit is reused only while its values stay the same. */
function fromCode(g: (x: number) => number): Activation {
  const samples = FINGERPRINT.map((x) => g(x)).join();
  const known = functions.get(g);
  const activation = known?.samples === samples ? known.activation : fromFunction(g.name || "g(x)", g, blindProbes());
  functions.set(g, { samples, activation });
  return activation;
}

/** The activation that the experiment's `key` asks for. */
export function resolveActivation(input: ActivationInput, key = "activation"): Activation {
  try {
    return typeof input === "function" ? fromCode(input) : fromText(input.trim());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const subject = typeof input === "function" ? "the function" : JSON.stringify(input.slice(0, 80));
    throw new InputError(`${key}: ${subject} ${error.message}.`);
  }
}

const numeric = (areBiased: boolean) =>
  cached(8, (student: Activation) =>
    cached(8, (teacher: Activation) => numericAverages(shapeOf(student.value), shapeOf(teacher.value), areBiased)),
  );
const [between, betweenBiased] = [numeric(false), numeric(true)];

/** The averages between a student's and a teacher's activation, at centred fields. */
export function averagesOf(student: Activation, teacher: Activation): Averages {
  return student === teacher ? student.averages : between(student)(teacher);
}

/** The same at fields with means. */
export function biasedAveragesOf(student: Activation, teacher: Activation): Averages {
  return (student === teacher && student.biasedAverages) || betweenBiased(student)(teacher);
}
