import { z } from "zod";
import { sum } from "../../lib/arrays.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { byForm, number, refuse, series } from "./values.js";

/** The input's variances with the share of directions that has each, or λ_j ∝ j^(−exponent) for j = 1 … count. */
export type SpectrumInput = { values: number[]; fractions?: number[] } | { exponent: number; count: number };

/** Fractions that were rounded to six digits, such as thirds, miss a sum of 1 by less than this. */
const ROUNDING = 1e-5;

const asList = (item: z.ZodType<number | number[]>): z.ZodType<number[]> => item.transform((value) => [value].flat());

const values = asList(series({ min: 0 }))
  .refine((list) => list.length <= LIMITS.eigenvalues, `has more than the limit of ${LIMITS.eigenvalues} values`)
  .refine((list) => list.some(Boolean), "are all 0, so there is no input");

const listed = z
  .object({ values, fractions: asList(series({ above: 0 })).optional() })
  .superRefine((given, context) => {
    const { fractions } = given;
    if (!fractions) return;
    const fail = (message: string): void => context.addIssue({ code: "custom", path: ["fractions"], message });
    const total = Number(sum(fractions).toPrecision(12));
    if (fractions.length !== given.values.length) {
      fail(`has ${fractions.length} entries, but values has ${given.values.length}`);
    } else if (Math.abs(total - 1) > ROUNDING) fail(`must sum to 1, not ${total}`);
  });

const powerLaw = z.object({
  exponent: number({ min: 0, max: 20 }),
  count: number({ whole: true, min: 1, max: LIMITS.eigenvalues }).default(100),
});

export const spectrumInput = byForm<SpectrumInput>((value) => {
  if (!isMapping(value)) return values.transform((list) => ({ values: list }));
  if (!("exponent" in value || "count" in value)) return listed;
  const isMixed = "values" in value || "fractions" in value;
  return isMixed ? refuse("is either {values, fractions} or a power law {exponent, count}, not both") : powerLaw;
});
