import { z } from "zod";
import type { Matrix } from "../../lib/arrays.js";
import type { ActivationInput } from "../activations/index.js";
import type { Key } from "./key.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { RULE_OPTIONS } from "./rule-keys.js";
import { byForm, choice, list, number, refuse, series, show } from "./values.js";

/** Teacher overlaps with one value on the diagonal and another off it. */
export interface UniformOverlaps {
  diagonal: number;
  offDiagonal: number;
}

/** A site-symmetric state: R_in = R or S, and Q_ik = Q or C, on or off the diagonal. */
export interface SymmetricInit {
  R: number;
  S: number;
  Q: number;
  C: number;
  v?: number;
}

export interface MatrixInit {
  Q: Matrix;
  R: Matrix;
  v?: number | number[];
}

const real = number();
const notNegative = number({ min: 0 });
const reals = list(real);
const rows = list(reals);
const units = series({ whole: true, min: 1, max: LIMITS.units, infinite: true });
const activation = z.custom<ActivationInput>(
  (value) => typeof value === "function" || typeof value === "string",
  "must be a name such as erf or relu, or a formula in x",
);
const uniformTeacher = z.object({ diagonal: notNegative.default(1), offDiagonal: real.default(0) });
const symmetricInit = z.object({ R: real, S: real, Q: notNegative, C: real, v: real.optional() });
const offDiagonal = refuse("belongs to a site-symmetric start, where Q and R are numbers").optional();
const matrixInit = z.object({ Q: rows, R: rows, S: offDiagonal, C: offDiagonal, v: series({}).optional() });
const notATime = refuse("is the teacher's overlap matrix, not a number; for the end time, use the key time");
const positiveBeta = number({ above: 0, max: 1e12, infinite: true });
/** 0 stands for the limit β → 0, which is written "0+". */
const beta = byForm<number>((value) => (value === "0+" ? z.unknown().transform(() => 0) : positiveBeta));

const teacher = byForm<Matrix | number[] | UniformOverlaps>((value) => {
  if (Array.isArray(value)) return value.some(Array.isArray) ? rows : reals;
  return isMapping(value) ? uniformTeacher : notATime;
});
const init = byForm<SymmetricInit | MatrixInit>((value) => {
  if (!isMapping(value)) return refuse(`must be a mapping of keys (R, S, Q, C, …) to values, not ${show(value)}`);
  const { Q, R } = value;
  const hasMatrices = Array.isArray(Q) || Array.isArray(R);
  const missing = (hasMatrices ? ["Q", "R"] : ["R", "S", "Q", "C"]).filter((part) => value[part] === undefined);
  if (missing.length)
    return refuse(`lacks ${missing.join(", ")}; give the numbers R, S, Q and C, or the matrices Q and R`);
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
  scaling: {
    value: choice(["unit", "sqrt", "mean"]).default("unit"),
    form: "word",
    flag: "--scaling <name>",
    help: "output weights: unit (default), sqrt or mean",
  },
  eta: {
    value: series({ above: 0 }).optional(),
    form: "real",
    flag: "--eta <rate>",
    help: "learning rate η",
  },
  ...RULE_OPTIONS,
  init: {
    value: init.optional(),
    form: "mapping",
    parts: { R: "matrix", S: "real", Q: "matrix", C: "real", v: "perUnit" },
    flag: "--init <mapping>",
    help: "the start, also as --init.R, .S, .Q, .C, .v (default: random weights at N)",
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
  beta: {
    value: series({}, beta).optional(),
    form: "real",
    flag: "--beta <values>",
    help: "inverse temperature β",
  },
} satisfies Record<string, Key>;
