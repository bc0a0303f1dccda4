// How the on-line ODEs are asked about a run. A search among matrices can cost far more than the run itself, so the
// site-symmetric points, whose cost does not depend on K, come first.
import { cached } from "../../lib/cache.js";
import { mean } from "../../lib/statistics.js";
import { siteMeans } from "../../theory/model/matching.js";
import type { Model } from "../../theory/model/model.js";
import { type Overlaps, type SymmetricOverlaps, withBias } from "../../theory/model/overlaps.js";
import { hasUniformTeacher } from "../../theory/model/start.js";
import type { CurveOptions } from "../../theory/online/curve-plateaus.js";
import { distance } from "../../theory/online/distance.js";
import { tradesNorms } from "../../theory/online/plateau-state.js";
import { restingPoint } from "../../theory/online/resting-point.js";
import { hasSymmetricForm, isStationary, moves } from "../../theory/rule/rule.js";
import type { Plan } from "../simulation/plan.js";

/** At smaller N a run scatters as far as fixed points lie apart, so the ODEs cannot say where it rests. */
const LEAST_N = 30;
/** The largest K + M at which a search among matrices takes only some tens of milliseconds. */
const MOST_FIELDS = 8;
/** With more kinks than this, one value of the η² term takes seconds or is refused. */
const MOST_KINKS = 30;
/** A state whose R is this near to site symmetry has no other point to rest by. */
const NEARLY_SYMMETRIC = 0.2;

const affordsMatrices = ({ K, M }: Model): boolean => K + M <= MOST_FIELDS;

/** Students whose biases are held at different values are never alike. */
function hasSites(model: Model, { bias = [] }: Overlaps): boolean {
  const areAlike = moves(model, "bias") || bias.every((each) => each === bias[0]);
  return model.K > 1 && areAlike && hasUniformTeacher(model) && hasSymmetricForm(model);
}

/** The site-symmetric part of a matched state. With K ≠ M that has R = S. */
function symmetricPart({ K, M }: Model, state: Overlaps): SymmetricOverlaps {
  const { R, S, Q, C } = siteMeans(state);
  const whole = mean(state.R.flat());
  return {
    ...(K === M ? { R, S: Number(S) } : { R: whole, S: whole }),
    Q,
    C: Number(C),
    v: mean(state.v),
    ...withBias(state.bias && mean(state.bias)),
  };
}

const search: typeof restingPoint = (model, state, isNear) => {
  if (hasSites(model, state as Overlaps)) {
    const sites = { ...symmetricPart(model, state as Overlaps), epsilon: state.epsilon };
    const zero = isNear(sites) ? restingPoint(model, sites, isNear) : undefined;
    if (zero || distance(model, sites, state).whole < NEARLY_SYMMETRIC) return zero;
  }
  return affordsMatrices(model) ? restingPoint(model, state, isNear) : undefined;
};

/** A run takes real steps, so it has the η² term whatever the theory beside it drops. */
const withRealSteps = cached(4, (model: Model): Model => ({ ...model, order: "full" }));

/**
 * The model by whose fixed points a run rests, and how to find them. A fixed set has no such flow, a model that trades
 * norms against output weights drifts along its plateau, and a large graded teacher, the parts of a spectrum or many kinks
 * cost too much.
 */
export function flowOf({ mode, model, start, N }: Plan): (CurveOptions & { model: Model }) | undefined {
  const hasFlow =
    mode === "online" &&
    N >= LEAST_N &&
    isStationary(model) &&
    model.eta > 0 &&
    !model.spectrum &&
    model.student.kinks.length <= MOST_KINKS &&
    !tradesNorms(model, start) &&
    (hasSites(model, start) || affordsMatrices(model));
  return hasFlow ? { model: withRealSteps(model), N, search } : undefined;
}
