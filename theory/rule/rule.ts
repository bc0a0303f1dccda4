// The learning rule as a list of terms, and what other code may ask of it without knowing its options.
import { distinct } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { symbolOf } from "../experiment/rule-keys.js";
import type { BlockName } from "../model/blocks.js";
import { bias } from "./bias.js";
import { decay } from "./decay.js";
import { teacherDrift } from "./drift.js";
import { gradient } from "./gradient.js";
import { gradientNoise } from "./gradient-noise.js";
import { scheduled } from "./scheduled.js";
import { secondLayer } from "./second-layer.js";
import { sphere } from "./sphere.js";
import type { Rule, Term } from "./term.js";

const TERMS = [gradient, gradientNoise, decay, teacherDrift, secondLayer, bias];

/** The terms that a rule has, in the order in which they are added. The sphere acts on the sum of the others. */
export function termsOf(rule: Rule): Term[] {
  const terms = [...TERMS, ...(rule.ownTerms ?? []), sphere].filter((term) => term.isIn(rule));
  return "schedules" in rule ? terms.map(scheduled) : terms;
}

/** The blocks that are variables of the ODEs. The others keep their starting values. */
export const movingBlocks = (rule: Rule): BlockName[] =>
  distinct(([] as BlockName[]).concat(...termsOf(rule).map((term) => term.moves)));

export const moves = (rule: Rule, block: BlockName): boolean =>
  termsOf(rule).some((term) => term.moves.includes(block));

/** Whether each Q_ii keeps its starting value. */
export const holdsNorms = (rule: Rule): boolean => termsOf(rule).some((term) => term.holdsNorms);

/** Whether the flow is the same at all times, so that it can have fixed points. */
export const isStationary = (rule: Rule): boolean => !termsOf(rule).some((term) => term.dependsOnTime?.(rule));

/** Whether a student that equals the teacher stays there. */
export const restsAtTeacher = (rule: Rule): boolean => termsOf(rule).every((term) => term.restsAtTeacher(rule));

/** Whether each part of the input moves at a pace in proportion to its eigenvalue, so that all rest at the same overlaps. */
export const restsEvenly = (rule: Rule): boolean => !termsOf(rule).some((term) => term.isIsotropic);

/** Whether a site-symmetric start can be followed without matrices. */
export const hasSymmetricForm = (rule: Rule): boolean => termsOf(rule).every((term) => term.symmetric);

/** The learning rates, for a message that one of them is too large: "η = 1 or η_v = 0.3". */
export function describeRates(rule: Rule): string {
  const others = termsOf(rule).flatMap(({ learningRate: key }) =>
    key ? [`${symbolOf(key)} = ${formatNumber(Number(rule[key]))}`] : [],
  );
  return [`η = ${formatNumber(Number(rule.eta))}`, ...others, ...(rule.ownTerms ? ["an added term"] : [])].join(" or ");
}
