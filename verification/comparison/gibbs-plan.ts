import { InputError } from "../../lib/errors.js";
import { resolveActivation } from "../../theory/activations/index.js";
import { type SiteEquilibriumState, siteStates } from "../../theory/equilibrium/equilibrium.js";
import { hasLinearPart } from "../../theory/equilibrium/kernel.js";
import { checkMatchedTeacher } from "../../theory/equilibrium/setting.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import { finiteSetting } from "../../theory/replica/finite/model.js";
import type { ReplicaState } from "../../theory/replica/infinite.js";
import { replicaStates } from "../../theory/replica/replica.js";
import type { Plan } from "../simulation/plan.js";
import { echoSettings, planSettings } from "./settings.js";

/** The theories' minima, and the simulations to set beside them. */
export interface GibbsPlan {
  experiment: ExperimentInput;
  simulations: Plan[];
  /** The minima of each limit, for each simulation. Neither has K = 1 or an activation with no linear part, and K → ∞ has no label noise. */
  minima: { highTemperature: SiteEquilibriumState[]; replica: ReplicaState[] }[];
  notes: string[];
}

const KEYS = ["K", "beta", "N", "alpha"] as const;

/** A start this near to the theory's norms and output weights has them. */
const ROUNDING = 1e-9;

function checkStart({ start: { Q, v }, model }: Plan): void {
  if (Q.some((row, i) => Math.abs(row[i] - 1) > ROUNDING)) {
    throw new InputError("init.Q: the equilibrium theory needs students on the unit sphere, with Q_ii = 1.");
  }
  if (v.some((weight) => Math.abs(weight / model.v - 1) > ROUNDING)) {
    throw new InputError("init.v: the equilibrium theory needs the output weights 1/√K; leave v out.");
  }
}

/** α = P/(KN) for the whole number of examples that is really stored. */
export const storedAlpha = ({ jobs, model, N }: Plan): number => jobs[0].P / (model.K * N);

/** Validates a comparison with Gibbs samples, and solves both limits. */
export function planGibbs(input: ExperimentInput): GibbsPlan {
  const given = parseExperiment(input);
  const { activation, noise } = given;
  checkMatchedTeacher(given);
  const simulations = planSettings(given, KEYS, { scaling: "sqrt", M: undefined, T: undefined, a: undefined });
  simulations.forEach(checkStart);
  const notes = [
    "alpha is P/(KN), as in the replica theory, which is replica symmetric. The high-temperature theory (β → 0) is taken at αβ.",
  ];
  const stable = <State extends { stability: string }>({ states }: { states: State[] }): State[] =>
    states.filter(({ stability }) => stability !== "unstable");
  const minima = simulations.map((plan) => {
    const [alpha, beta] = [storedAlpha(plan), plan.beta as number];
    const { K } = plan.model;
    if (K === 1 || !hasLinearPart(resolveActivation(activation).averages)) {
      // Only the theory at this K is left, so what is past its limits is refused.
      finiteSetting(parseExperiment({ activation, noise, K, alpha }), beta);
      notes.push("The limits β → 0 and K → ∞ are left out at K = 1, and for an activation with no linear part.");
      return { highTemperature: [], replica: [] };
    }
    const hot = siteStates({ activation, K, alpha: alpha * beta });
    notes.push(...hot.notes);
    return { highTemperature: stable(hot), replica: noise ? [] : stable(replicaStates({ activation, beta, alpha })) };
  });
  return { experiment: echoSettings(given, KEYS, simulations), simulations, minima, notes };
}
