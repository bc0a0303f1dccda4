// The averages over examples of L = ln Z and its derivatives in the mean fields ω. Given ω, the label τ has a density
// of the same form as Z, so the average is one over ω, on a lattice, and one over τ.

import { leastBy } from "../../../lib/arrays.js";
import { addCurvatures, CURVATURES, type Curvatures } from "./curvatures.js";
import { type Blur, type Fields, type Grids, gridsFor, type Reach } from "./grids.js";
import type { Slice } from "./lattice.js";
import { OutputDensity, ROWS, releaseDensities } from "./output-density.js";
import { type Resolution, rulesAt } from "./resolution.js";
import { conditionalFields, type Modes, type Setting } from "./setting.js";

/** m̂, q̂ and V̂ over κ = αK, in one direction: ⟨∂²L/∂ω∂y⟩, ⟨(∂L/∂ω)²⟩ and −⟨∂²L/∂ω²⟩. */
export interface Forces {
  m: number;
  q: number;
  V: number;
}

export interface Averages extends Modes<Forces> {
  logZ: number;
  trainingError: number;
  /** Only if they were asked for, or where q vanishes in a direction. */
  curvatures?: Curvatures;
}

function fieldsOf({ K, shape }: Setting, modes: Modes, { t, levels }: Slice, network: "student" | "teacher"): Fields {
  const along = conditionalFields(modes.along)[network];
  const across = K > 1 ? conditionalFields(modes.across)[network] : along;
  const means = levels.map((level) => (along.amplitude * t) / Math.sqrt(K) + across.amplitude * level);
  return { K, shape, means, v: across.variance, rho: along.variance / across.variance };
}

/** Tilts lie this many of the output's deviations apart, so that each is read near its peak. */
const TILT_STEP = 3.5;
const MOST_TILTS = 12;

/** Sums over the examples, with derivatives in units of the fields' deviations across (1, …, 1). */
class Sums {
  logZ = 0;
  bend = 0;
  /** ⟨∇L·∇ln P(τ)⟩, ⟨|∇L|²⟩ and ⟨ξ·∇L⟩, where ξ is ω in standard units. */
  readonly along = { mixed: 0, square: 0, radial: 0 };
  readonly across = { mixed: 0, square: 0, radial: 0 };
  readonly curvatures = { ...CURVATURES };
}

/** Adds one ω. `tilted(i)` is the student's density at the tilt i. */
function addOrbit(
  sums: Sums,
  slice: Slice,
  index: number,
  teacher: OutputDensity,
  tilted: (i: number) => OutputDensity,
  { spacing, reach, noise, withCurvatures }: { spacing: number; reach: Reach; noise: number; withCurvatures: boolean },
): void {
  const { units, weight } = slice.orbits[index];
  const K = units.length;
  const centre = teacher.centre(units);
  teacher.evaluate(units);
  const students = [tilted(0)];
  const centres = [students[0].centre(units)];
  const { period, width } = students[0].grids;
  for (const side of noise ? [-1, 1] : []) {
    const needed = side * centre + reach.fields * noise;
    for (let i = 1, last = centres[0]; i <= MOST_TILTS && side * last + reach.fields * width < needed; i++) {
      students.push(tilted(side * i));
      last = tilted(side * i).centre(units);
      centres.push(last);
    }
  }
  for (const student of students) student.evaluate(units);

  const { values } = teacher;
  // Z is read only where it stands above the error of its transform.
  const floor = Math.exp(-(reach.output ** 2) / 2) / width;
  const scale = (weight * spacing) / teacher.mass;
  const labels = teacher.grids.period;
  const first = Math.round(centre / spacing - (labels - 1) / 2);
  const indices = students.map((_, i) => i);
  for (let j = first; j < first + labels; j++) {
    const tau = j * spacing;
    const nearest = students.length > 1 ? leastBy(indices, (i) => Math.abs(tau - centres[i])) : 0;
    const student = students[nearest];
    const at = student.start + j - period * Math.floor(j / period);
    const Z = values[at];
    if (!(Z > floor * student.mass) || Math.abs(tau - centres[nearest]) > (period * spacing) / 2) continue;
    const from = teacher.start + j - labels * Math.floor(j / labels);
    const P = scale * values[from];
    let total = 0;
    let pull = 0;
    let mixed = 0;
    let square = 0;
    let radial = 0;
    for (let i = 0; i < K; i++) {
      const m = values[at + (ROWS.slopes + i) * student.stride] / Z;
      const dP = scale * values[from + (ROWS.slopes + i) * teacher.stride];
      total += m;
      pull += dP;
      mixed += m * dP;
      square += m * m;
      radial += m * slice.levels[units[i]];
    }
    sums.logZ += P * (Math.log(Z) + student.logScale - student.tilt * tau);
    sums.bend += (P * values[at + ROWS.bend * student.stride]) / Z;
    sums.along.mixed += (total * pull) / K;
    sums.along.square += (P * total * total) / K;
    sums.along.radial += (P * slice.t * total) / Math.sqrt(K);
    sums.across.mixed += mixed - (total * pull) / K;
    sums.across.square += P * (square - (total * total) / K);
    sums.across.radial += P * radial;
    if (withCurvatures)
      addCurvatures(
        sums.curvatures,
        K,
        values,
        at,
        student.stride,
        from,
        teacher.order === 2 ? teacher.stride : 0,
        scale,
      );
  }
}

/**
 * The averages as a function of the overlaps. The grids are chosen at `reference` and then kept, so that the function
 * is smooth near it.
 */
export function averagesNear(setting: Setting, reference: Modes, resolution: Resolution) {
  const { K, beta, noise } = setting;
  const { slices, reach, spacing, labelBlur } = rulesAt(setting, reference, resolution);
  const blurs: Record<"student" | "teacher", Blur> = {
    student: { blur: 1 / beta, undone: 0 },
    teacher: { blur: labelBlur, undone: labelBlur - noise ** 2 },
  };
  const grids = slices.map((slice): Grids[] =>
    (["student", "teacher"] as const).map((network) =>
      gridsFor(fieldsOf(setting, reference, slice, network), slice.orbits, blurs[network], spacing, reach),
    ),
  );

  return (modes: Modes, wantsCurvatures = false): Averages => {
    const withCurvatures = wantsCurvatures || modes.across.excess === 0;
    const withRotation = wantsCurvatures && K > 2 && modes.across.R !== 0;
    const order = withCurvatures ? 2 : 1;
    const sums = new Sums();
    const options = { spacing, reach, noise: beta * noise ** 2 > 1 ? noise : 0, withCurvatures };
    for (const [s, slice] of slices.entries()) {
      releaseDensities();
      const [own, labels] = grids[s];
      const teacher = new OutputDensity(
        fieldsOf(setting, modes, slice, "teacher"),
        blurs.teacher,
        labels,
        spacing,
        withRotation ? 2 : 1,
      );
      const fields = fieldsOf(setting, modes, slice, "student");
      const students: OutputDensity[] = [];
      const tilted = (i: number): OutputDensity =>
        (students[i + MOST_TILTS] ??= new OutputDensity(
          fields,
          blurs.student,
          own,
          spacing,
          order,
          (i * TILT_STEP) / own.width,
        ));
      for (let index = 0; index < slice.orbits.length; index++) addOrbit(sums, slice, index, teacher, tilted, options);
    }

    const units = conditionalFields(K > 1 ? modes.across : modes.along);
    const [v, v0] = [units.student.variance, units.teacher.variance];
    const forces = (direction: keyof Modes, count: number): Forces => {
      const { mixed, square, radial } = sums[direction];
      const { student, teacher } = conditionalFields(modes[direction]);
      const m = mixed / (count * Math.sqrt(v * v0));
      // By Stein's lemma ⟨ξ ∂L/∂ω⟩ holds ⟨∂²L/∂ω²⟩, and is the smoother integrand.
      const V = student.amplitude
        ? (teacher.amplitude * m - radial / (count * Math.sqrt(v))) / student.amplitude
        : -sums.curvatures[direction] / (count * v);
      return { m, q: square / (count * v), V };
    };
    return {
      along: forces("along", 1),
      across: K > 1 ? forces("across", K - 1) : { m: 0, q: 0, V: 0 },
      logZ: sums.logZ + Math.log((2 * Math.PI) / beta) / 2,
      trainingError: (sums.bend + beta) / (2 * beta * beta),
      ...(withCurvatures && { curvatures: sums.curvatures }),
    };
  };
}
