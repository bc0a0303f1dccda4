// The ODEs with η as a free parameter. Their variables are those in which a run starts, so that equal overlaps stay
// equal and a tiny asymmetry has a derivative.
import { createRateGauge } from "../../lib/ode/stiffness.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { hasKinks, isRough } from "../online/chart.js";
import { frameOf } from "../online/frame.js";
import type { State } from "../online/route.js";
import { modelWithin, type Problem } from "./trial.js";

/** Up to this size the η² term of erf costs too little to be worth a stand-in. */
const FEW_VARIABLES = 60;

export interface Variables {
  system: OdeSystem;
  /** The rate that the system's flow uses. */
  control: { eta: number };
  encode(state: State): Float64Array;
  error(y: Float64Array): number;
  /** ε_g of the start's students without their overlaps. */
  unlearnt: number;
}

export function variablesOf({ model, start, end }: Problem): Variables {
  const control = { eta: 1 };
  const schedules = { ...model.schedules, eta: { at: () => control.eta, breaks: [], peak: 1 } };
  const { chart, encode, reduced, magnified } = frameOf({ ...modelWithin(model), eta: 1, schedules }, start, 0, end);
  const toVariables = (state: State): Float64Array => {
    const z = reduced.toInner(encode(state));
    return magnified?.toInner(z) ?? z;
  };
  const toState = (y: Float64Array): State => chart.decode(reduced.toOuter(magnified?.toOuter(y) ?? y));
  const { system } = magnified ?? reduced;
  return {
    system: {
      ...system,
      cheapFlow: isRough(model) || hasKinks(model) || system.size > FEW_VARIABLES ? system.cheapFlow : undefined,
      // A run ends at the edge of the valid covariances, beyond which ε_g is cut off at 0.
      centre: (y) => toVariables(chart.centre(toState(y))),
    },
    control,
    encode: toVariables,
    error: (y) => chart.error(toState(y)),
    unlearnt: chart.error(chart.centre(start)),
  };
}

/** The rate of the fastest mode at a state, per unit of a small η. It is 1 where nothing moves. */
export function paceAt({ system, control, encode }: Variables, state: State): number {
  const opposite = new Float64Array(system.size);
  const linearPart: Flow = (y, out, time) => {
    control.eta = -0.5;
    system.flow(y, opposite, time);
    control.eta = 0.5;
    system.flow(y, out, time);
    for (let i = 0; i < out.length; i++) out[i] -= opposite[i];
  };
  return createRateGauge({ ...system, flow: linearPart, cheapFlow: undefined })(encode(state), 0) || 1;
}
