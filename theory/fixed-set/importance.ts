// Examples that decide when a plateau is left are drawn more often, and count less.
import type { Model } from "../model/model.js";
import type { Symmetry } from "./sectors.js";
import type { Workspace } from "./workspace.js";

/**
 * A plateau is left by the drift ⟨F z⟩ along the d differences of the teacher's units. Most of its noise is from the few
 * examples with a large z there, and a density ∝ |z| has the variance 1 + `across`/d.
 */
const SMOOTH = { across: 1, along: 0 };
/**
 * Units like ReLU differ in their force only if the kink lies between their fields, so where z along the mean of the
 * units is small as well. Near 0, that gets the variance 1/(1 + `along`/d²). These gave the least scatter at d = 1.
 */
const KINKED = { across: 2, along: 2.3 };
/** The narrowed normal is left as it is at this square, and stretched beyond it. That bounds the weights. */
const UNMOVED = 7.5;

/** Changes the law of a cohort's normals at `z`, in rows of `size` words. Returns the address of the weights that restore it. */
export function importanceSampler(
  space: Workspace,
  { M, student }: Model,
  { breaksTeacherSymmetry }: Symmetry,
  size: number,
  floats: boolean,
): (z: number) => number {
  const { entries, inWord } = space.entriesOf(floats);
  const ones = space.reserve(size);
  entries.fill(1, inWord * ones, inWord * (ones + size));
  if (!breaksTeacherSymmetry) return () => ones;
  const d = M - 1;
  const { across, along } = student.homogeneous && !student.linear ? KINKED : SMOOTH;
  const narrowing = 1 / Math.sqrt(1 + along / d ** 2);
  return (z) => {
    const weights = space.reserve(size);
    space.heap.copyWithin(weights, ones, ones + size);
    space.stretch(weights, z, narrowing, (1 - narrowing) / UNMOVED, 1, size);
    space.stretch(weights, z + size, Math.sqrt(1 + across / d), 0, d, size);
    return weights;
  };
}
