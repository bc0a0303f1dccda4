// The inner loops of the numerical averages. Lists and objects are passed as their addresses.
import { Blocks } from "./blocks.as";
import { Conditional } from "./conditional.as";
import { Couplings } from "./couplings.as";
import { FADED } from "./fade.as";
import { Fields, Terms } from "./fields.as";
import { SLOT } from "./hermite.as";
import { List, list } from "./memory.as";
import { begin, beginProgram, Step, taper } from "./program.as";
import { RAMP_ORDER } from "./ramps.as";
import { run } from "./run.as";

export { blocksOf } from "./blocks.as";
export { fieldsOf, termsOf, unitOf } from "./fields.as";
export { gate, slopeOf } from "./gate.as";
export { project } from "./hermite.as";
export { allocate, lacking, release } from "./memory.as";
export { seriesOf } from "./series.as";

/** Whole nodes fade out so much later, since the errors of all at the rim have one sign. */
const RIM_MARGIN = 5.0;
/** The rows of polynomials are continued once in so many terms. */
const TERMS_PER_STRETCH = 8;
/** The cells of a step that is no sum over a series, with room to spare. */
const SPARE_CELLS = 32;

/** Writes the steps for Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ at a node. */
function addSquaredError(all: List<Couplings>, size: i32, terms: Terms): void {
  const accuracy = terms.accuracy;
  // The first terms fade out together, since in them the ramps' closed forms cancel against the rest.
  taper(RIM_MARGIN / accuracy);
  let openCorrelation = 0.0;
  for (let a = 0; a < size; a++) {
    all[a].field.begin();
    all[a].addClosedForms();
    openCorrelation = max(openCorrelation, all[a].openCorrelation);
  }
  let correlation = 1.0;
  for (let j = 0, goesOn = true; goesOn && j < terms.count; j++) {
    const l = i32(terms.sampled[3 * j]);
    const gap = i32(terms.sampled[3 * j + 2]);
    // Ramps that have no closed form count at their strongest correlation.
    const tail = max(terms.missed[l], terms.partners[l] * terms.partners[l] * correlation);
    // While the tail outweighs the whole sum, a node keeps all its terms or none.
    const share = l <= RAMP_ORDER ? RIM_MARGIN : min(RIM_MARGIN, tail);
    if (!(share > FADED * accuracy)) break;
    if (l > RAMP_ORDER) taper(share / accuracy);
    goesOn = false;
    for (let a = 0; a < size; a++) {
      const field = all[a].field;
      if (!field.goesOn) continue;
      if (j && j % TERMS_PER_STRETCH === 0) field.resume();
      all[a].addTerms(l, terms.sampled[3 * j + 1], gap);
      goesOn = goesOn || field.goesOn;
    }
    for (let step = 0; step < gap; step++) correlation *= openCorrelation;
  }
  begin(Step.End, 0, 0);
}

/**
 * The weighted sum of Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ over the nodes of a plane, in which each field is α u + β v and a residual.
 * The fields i and k have none, unless those are −1.
 */
export function sumOverNodes(
  blocks: Blocks,
  fields: Fields,
  alpha: List<f64>,
  beta: List<f64>,
  residuals: List<f64>,
  i: i32,
  k: i32,
): f64 {
  const size = fields.size;
  const all = list<Couplings>(size);
  let longest = 0;
  for (let a = 0; a < size; a++) {
    const unit = fields.units[a];
    longest = max(longest, unit.rest.length + RAMP_ORDER * unit.rampCount);
    const field = Conditional.of(unit, fields.terms, alpha[a], beta[a], residuals[a * size + a], a === i || a === k);
    all[a] = Couplings.of(field, a + 1, fields.tolerance);
    for (let b = 0; b <= a; b++)
      all[a].join(all[b].field, (b < a ? 2 : 1) * fields.weights[a * size + b], residuals[a * size + b]);
  }
  const program = beginProgram(longest + size + SPARE_CELLS);
  addSquaredError(all, size, fields.terms);
  let sum = 0.0;
  for (let block = blocks.first; block < blocks.end; block += 4 * SLOT) sum += run(program, block);
  return sum;
}
