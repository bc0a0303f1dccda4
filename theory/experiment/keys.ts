import { z } from "zod";
import type { Matrix } from "../../lib/arrays.js";
import type { Key } from "./key.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { RULE_OPTIONS } from "./rule-keys.js";
import { scheduledOrSeries } from "./schedule-input.js";
import { spectrumInput } from "./spectrum-input.js";
import { activationInput as activation, stagesInput } from "./stage-input.js";
import { byForm, choice, list, number, refuse, series, show } from "./values.js";

/** Teacher overlaps with one value on the diagonal and another off it. */
export interface UniformOverlaps {
  diagonal: number;
  offDiagonal: number;
}

/** A site-symmetric state: R_in = R or S, and Q_ik = Q or C, on or off the diagonal. */
/** What a point under an input spectrum adds. It is read where the spectrum is known. */
interface SpreadInit {
  parts?: unknown;
  weighted?: unknown;
}

export interface SymmetricInit extends SpreadInit {
  R: number;
  S: number;
  Q: number;
  C: number;
  v?: number;
  bias?: number | number[];
}

export interface MatrixInit extends SpreadInit {
  Q: Matrix;
  R: Matrix;
  v?: number | number[];
  bias?: number | number[];
}

/** Random weights, with the norm `Q` if that is given. */
export interface RandomInit {
  R?: undefined;
  Q?: number;
  v?: number | number[];
  bias?: number | number[];
}

const real = number();
const notNegative = number({ min: 0 });
const reals = list(real);
const rows = list(reals);
const units = series({ whole: true, min: 1, max: LIMITS.units, infinite: true });
const uniformTeacher = z.object({ diagonal: notNegative.default(1), offDiagonal: real.default(0) });
const perUnit = series({}).optional();
const randomInit = z.object({ Q: notNegative.optional(), v: perUnit, bias: perUnit });
const spread = { parts: z.unknown().optional(), weighted: z.unknown().optional() };
const symmetricInit = z.object({
  R: real,
  S: real,
  Q: notNegative,
  C: real,
  v: real.optional(),
  bias: perUnit,
  ...spread,
});
const offDiagonal = refuse("belongs to a site-symmetric start, where Q and R are numbers").optional();
const matrixInit = z.object({ Q: rows, R: rows, S: offDiagonal, C: offDiagonal, v: perUnit, bias: perUnit, ...spread });
const notATime = refuse(
  "is the teacher's overlap matrix or its diagonal, as in [1, 2], not a number; for the end time, use the key time",
);
const positiveBeta = number({ above: 0, max: 1e12, infinite: true });
/** 0 stands for the limit β → 0, which is written "0+". */
const beta = byForm<number>((value) => (value === "0+" ? z.unknown().transform(() => 0) : positiveBeta));

const teacher = byForm<Matrix | number[] | UniformOverlaps>((value) => {
  if (Array.isArray(value)) return value.some(Array.isArray) ? rows : reals;
  return isMapping(value) ? uniformTeacher : notATime;
});
const init = byForm<SymmetricInit | MatrixInit | RandomInit>((value) => {
  if (!isMapping(value)) return refuse(`must be a mapping of keys (R, S, Q, C, …) to values, not ${show(value)}`);
  const { Q, R } = value;
  const hasMatrices = Array.isArray(Q) || Array.isArray(R);
  if (!hasMatrices && ["R", "S", "C", "parts", "weighted"].every((part) => value[part] === undefined))
    return randomInit;
  const missing = (hasMatrices ? ["Q", "R"] : ["R", "S", "Q", "C"]).filter((part) => value[part] === undefined);
  if (missing.length)
    return refuse(
      `lacks ${missing.join(", ")}; give the numbers R, S, Q and C, the matrices Q and R, or a norm Q alone`,
    );
  return hasMatrices ? matrixInit : symmetricInit;
});
const risingTimes = series({ min: 0, max: LIMITS.time })
  .transform((times) => [times].flat())
  .refine((times) => times.every((time, i) => i === 0 || time > times[i - 1]), "must rise from each to the next");

/** The keys of an experiment, which `docs/experiments.md` explains. A saved sweep lists its keys in this order. */
export const KEYS = {
  activation: {
    value: activation.default("erf"),
    form: "word",
    flag: "--activation <g>",
    help: "erf (default), relu, another name, or a formula in x",
  },
  teacherActivation: {
    value: activation.optional(),
    form: "word",
    flag: "--teacher-activation <g>",
    help: "the teacher's activation (default: the student's)",
  },
  K: {
    value: units.optional(),
    form: "whole",
    flag: "-K, --K <units>",
    help: "student hidden units",
  },
  M: {
    value: units.optional(),
    form: "whole",
    flag: "-M, --M <units>",
    help: "teacher hidden units (default: K)",
  },
  T: {
    value: teacher.optional(),
    form: "mapping",
    parts: { diagonal: "real", offDiagonal: "real" },
    flag: "-T, --T <matrix>",
    help: "teacher overlaps: [[…]], a diagonal […] or {diagonal: 1, offDiagonal: 0.3}",
  },
  a: {
    value: series({}).optional(),
    form: "list",
    flag: "-a, --a <list>",
    help: "teacher output weights (default: from the scaling)",
  },
  teacherBias: {
    value: series({}).default(0),
    form: "list",
    flag: "--teacher-bias <list>",
    help: "teacher biases (default: 0)",
  },
  spectrum: {
    value: spectrumInput.optional(),
    form: "mapping",
    parts: { values: "list", fractions: "list", exponent: "real", count: "whole" },
    flag: "--spectrum <mapping>",
    help: "input variances: {values: […], fractions: […]} or a power law {exponent: 1, count: 100}",
  },
  scaling: {
    value: choice(["unit", "sqrt", "mean"]).default("unit"),
    form: "word",
    flag: "--scaling <name>",
    help: "output weights: unit (default), sqrt or mean",
  },
  eta: {
    value: scheduledOrSeries({ above: 0 }).optional(),
    form: "schedule",
    flag: "--eta <rate>",
    help: "learning rate η, or a formula in t",
  },
  ...RULE_OPTIONS,
  stages: {
    value: stagesInput.optional(),
    form: "stages",
    flag: "--stages <list>",
    help: "settings that change at given times: [{from: 100, eta: 0.1}, …]",
  },
  taskOverlap: {
    value: number({ min: -1, max: 1 }).optional(),
    form: "real",
    flag: "--task-overlap <cosine>",
    help: "overlap between the teachers of different tasks, as in stages: [{from: 100, task: 2}]",
  },
  init: {
    value: init.optional(),
    form: "mapping",
    parts: {
      R: "matrix",
      S: "real",
      Q: "matrix",
      C: "real",
      v: "perUnit",
      bias: "list",
      parts: "stages",
      weighted: "mapping",
    },
    flag: "--init <mapping>",
    help: "the start, also as --init.R, .S, .Q, .C, .v, .bias (default: random weights at N)",
  },
  time: {
    value: number({ above: 0, max: LIMITS.time }).optional(),
    form: "real",
    flag: "--time <t>",
    help: "end time, in steps/N",
  },
  times: {
    value: risingTimes.optional(),
    form: "list",
    flag: "--times <list>",
    help: "output times: 1,10,100 or a range such as 0:100:5 or 1:1e6:x2",
  },
  points: {
    value: number({ whole: true, min: 2, max: LIMITS.points }).optional(),
    form: "whole",
    flag: "--points <count>",
    help: "number of output points",
  },
  N: {
    value: series({ whole: true, min: 2, max: LIMITS.N }).optional(),
    form: "whole",
    flag: "-N, --N <dimension>",
    help: "input dimension",
  },
  runs: {
    value: number({ whole: true, min: 1, max: LIMITS.runs }).optional(),
    form: "whole",
    flag: "--runs <count>",
    help: "independent runs",
  },
  seed: {
    value: number({ whole: true, min: 0, max: Number.MAX_SAFE_INTEGER }).default(0),
    form: "whole",
    flag: "--seed <integer>",
    help: "random seed (default: 0)",
  },
  alpha: {
    value: series({ above: 0, max: 1e15 }).optional(),
    form: "real",
    flag: "--alpha <values>",
    help: "training-set size α",
  },
  accuracy: {
    value: number({ min: 1e-3, max: 0.2 }).optional(),
    form: "real",
    flag: "--accuracy <share>",
    help: "as a share: two standard errors of ε_g on a fixed set, or one of a spread in fluctuations (default: 0.02)",
  },
  beta: {
    value: series({}, beta).optional(),
    form: "real",
    flag: "--beta <values>",
    help: "inverse temperature β",
  },
  symmetry: {
    value: choice(["any", "site"]).optional(),
    form: "word",
    flag: "--symmetry <name>",
    help: "equilibrium states: any (default), or site for the site-symmetric ones alone, without a search",
  },
  level: {
    value: number({ above: 0 }).optional(),
    form: "real",
    flag: "--level <epsilon>",
    help: "the ε_g whose first crossing counts as the escape (default: half of ε_pl)",
  },
} satisfies Record<string, Key>;
