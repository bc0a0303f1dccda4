// How finely the averages are taken. Every grid follows from one number, so two values of it measure the error.

import { dot, highest, sum } from "../../../lib/arrays.js";
import { bivariateTail, upperTail } from "../../../lib/normal-tails.js";
import type { Reach } from "./grids.js";
import { type Controls, type Slice, slicesOf } from "./lattice.js";
import { conditionalFields, type Mode, type Modes, overlapsOf, type Setting } from "./setting.js";

/** The number of standard deviations, in each variable and in its frequency, that the grids cover. */
export type Resolution = number;

/** The finest feature, in a field, that the lattice follows at K = 1, 2, …. It steps a single field by 1/K of its spacing. */
const FINEST = [0.02, 0.13, 0.22, 0.32, 0.42, 0.52];
/** A label's density is blurred by this many thermal widths 1/√β, over the resolution, to fit the grid in τ; a cold one by more. */
const LABEL_BLUR = 3;

/** A Gaussian bound is least true of the inner fields, so their grids reach this much farther. */
const WIDER = 0.7;
/** However gently an activation bends, its averages are taken to change within this range of a field. */
const WIDEST = 0.8;
/** Slices are shifted against one another by this share of a field's step, so that together they fill its gaps. */
const STAGGER = (3 - Math.sqrt(5)) / 2;
/** Kinks are sharp beside the lattice once this many fit into a standard deviation. */
const SHARP = 2;

/** ln B of the theory at K → ∞: how much wider the output is on the plateau than the thermal noise. */
const coldness = ({ beta, shape }: Setting): number => Math.log1p(beta * shape.nonlinear);

/** ln(β·noise²) beyond the Bayes point, where the labels lie in the tails of Z. */
const strain = ({ beta, noise }: Setting): number => Math.log(Math.max(1, beta * noise ** 2));

/**
 * Whether two fields both lie above a kink: those of two students, of a student and its own teacher, and of a student
 * and another teacher. The lattice's largest errors are in these, and their means are known.
 */
function kinkControls(setting: Setting, modes: Modes): Controls {
  const { K, shape } = setting;
  const { R, S, p } = overlapsOf(setting, modes);
  const [student, teacher] = (["student", "teacher"] as const).map((network) => {
    const [along, across] = [modes.along, modes.across].map((mode) => conditionalFields(mode)[network]);
    const deviation = Math.sqrt((along.variance + (K - 1) * across.variance) / K);
    return (cut: number, t: number, level: number): number =>
      upperTail((cut - (along.amplitude * t) / Math.sqrt(K) - across.amplitude * level) / deviation) - upperTail(cut);
  });
  const covariance = (overlap: number): number =>
    sum(shape.cuts.map((cut) => bivariateTail(cut, cut, overlap) - upperTail(cut) ** 2));
  const means = [K * (K - 1) * covariance(p), K * covariance(R), K * (K - 1) * covariance(S)];
  return ({ t, levels }) => {
    const tables = shape.cuts.map((cut) =>
      [student, teacher].map((side) => levels.map((level) => side(cut, t, level))),
    );
    return (units) => {
      const values = means.map((mean) => -mean);
      for (const table of tables) {
        const [x, y] = table.map((sides) => units.map((j) => sides[j]));
        values[0] += sum(x) ** 2 - dot(x, x);
        values[1] += dot(x, y);
        values[2] += sum(x) * sum(y) - dot(x, y);
      }
      return values;
    };
  };
}

function outerRule(setting: Setting, modes: Modes, T: Resolution): Slice[] {
  const { K, shape } = setting;
  // An even activation has no narrowest feature either: ln Z chooses between ±x within √V.
  const narrowest = shape.cuts.length || shape.parity === "even" ? 0 : Math.min(WIDEST, 1 / (2 * shape.sharpness));
  // ln Z is sharper than the fields' own averages: the more so the colder and noisier, and the fewer the units that share it.
  const cold = coldness(setting);
  const sharpening = 1 + (2 + cold) / K ** 2 + (4 * strain(setting)) / K;
  /** How many features of the averages pass as a standard normal variable moves by 1. */
  const featuresOf = (mode: Mode): number =>
    highest(
      Object.values(conditionalFields(mode)).map(
        ({ amplitude, variance }) =>
          Math.abs(amplitude) / Math.max(FINEST[K - 1], Math.sqrt(variance + narrowest ** 2) / sharpening),
      ),
    );
  const stepFor = (features: number): number => (2 * Math.PI) / (T * Math.hypot(1, features));
  const hasAcross = K > 1 && modes.across.excess > 0;
  const features = K > 1 ? featuresOf(modes.across) : Math.max(2 * sharpening, featuresOf(modes.along));
  const across = hasAcross ? Math.SQRT2 * stepFor(features) : Number.POSITIVE_INFINITY;
  // Along (1, …, 1) the average across has smoothed the features, and the more so the more units there are.
  let along = stepFor(
    K > 1 ? Math.hypot((hasAcross ? 1.5 : 2.2) + cold / K, features / K) / Math.sqrt(K - 1) : features,
  );
  const isSharp = hasAcross && features > SHARP;
  if (isSharp) {
    const shift = (along * Math.sqrt(K)) / across;
    along *= (Math.round(shift - 0.5) + (shift % 1 > 0.5 ? 1 - STAGGER : STAGGER)) / shift;
  }
  const spacing = { along, across, radius: Math.sqrt(T * T + 2 * (hasAcross ? K : 1)) };
  const controls = isSharp && shape.cuts.length ? kinkControls(setting, modes) : undefined;
  return slicesOf(K, spacing, shape.parity !== "neither", controls);
}

/** The outer rule, and what the inner grids are sized by. */
export function rulesAt(setting: Setting, modes: Modes, T: Resolution) {
  const { beta, noise, shape } = setting;
  // ln Z and the training error are of this size, beside terms of order 1 that cancel.
  const signal = beta * (2 * overlapsOf(setting, modes).epsilon + noise ** 2);
  const reach: Reach = {
    output: Math.sqrt(T * T + 2 * Math.log1p(10 / Math.abs(signal))) + Math.min(1, 2 * strain(setting)),
    fields: T + WIDER + strain(setting) / 2,
  };
  // A jump leaves the label only a few values, which the blur must keep apart.
  const widths = shape.hasJumps ? LABEL_BLUR / 1.3 : LABEL_BLUR + coldness(setting) / 2;
  const labelBlur = Math.max(noise ** 2, (widths / T) ** 2 / beta);
  const spacing = (2 * Math.PI) / (reach.output + 2) / Math.max(Math.sqrt(beta), 1 / Math.sqrt(labelBlur));

  return { slices: outerRule(setting, modes, T), reach, spacing, labelBlur };
}
