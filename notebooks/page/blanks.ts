// Why the lessons on plateaus and activations have no value for a number.

import { lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { EquilibriumResult } from "../../theory/equilibrium/index.js";
import type { DynamicsResult, SymmetricPoint } from "../../theory/online/dynamics.js";
import { ask } from "./ask.js";
import { inPageWords } from "./settings.js";

type Curve = DynamicsResult<SymmetricPoint>;

/** Units with a larger R − S have chosen their teachers. */
const SPECIALIZED = 0.2;

const rounded = (value: number): string => formatNumber(value, 3);

/** The curve alone cannot tell a model without a plateau from a run that ends too soon, so this asks the model. */
async function whyNoPlateau({ experiment: { K, eta }, points, changing }: Curve): Promise<string> {
  if (changing?.length) return "A plateau is a rest by a fixed point, and there is none while η changes.";
  if (K === 1) return "A single unit has no plateau, since there are no units to share out the work.";
  const { time, epsilon, R, S, Q } = lastOf(points);
  const answer = await ask("plateau", { K, eta });
  if ("error" in answer)
    return `By the end time, Q has gone from ${points[0].Q} to ${rounded(Q)}. ${inPageWords(answer.error)}`;
  const height = (answer.result as unknown as { epsilon: number }).epsilon;
  const plateau = `the plateau at ε_g = ${rounded(height)}`;
  return epsilon < height && R - S > SPECIALIZED
    ? `This student does not rest on ${plateau}: its units differ too early. Lower Δ_0 to see it.`
    : `The end time is too short: by t = ${formatNumber(time)} the student has not come to rest on ${plateau}.`;
}

/** The reason for the blanks among the numbers of a curve's plateau. */
export function whyPlateauIsBlank(curve: Curve): string | Promise<string> | undefined {
  const { plateau, experiment, points } = curve;
  if (!plateau) return whyNoPlateau(curve);
  if (plateau.specializationRate === null) {
    const length = plateau.exit === null ? " It is still there at the end time, so the length is not known." : "";
    return `The curve rests at a point with R ≠ S, so it has no rate λ for R − S.${length}`;
  }
  if (plateau.exit !== null) return undefined;
  if (points[0].R === points[0].S) return "The plateau has no length: with Δ_0 = 0 the student never leaves.";
  if (plateau.specializationRate <= 0) {
    return `The plateau has no length: at η = ${experiment.eta} the asymmetry R − S does not grow, so the student never leaves. Lower η.`;
  }
  return `The end time is too short for the length: at t = ${formatNumber(lastOf(points).time)} the student is still on the plateau.`;
}

/** The reason for the blanks among α_s, α_c and α_d. */
export function whyTransitionIsBlank({ experiment, transition }: EquilibriumResult): string {
  if (Array.isArray(experiment.K))
    return "These numbers need a single K. For several, the figure is the phase diagram.";
  return transition
    ? "There is no α_d: the unspecialized state stays locally stable at every α."
    : "There is no transition: at no α does a specialized state take over.";
}
