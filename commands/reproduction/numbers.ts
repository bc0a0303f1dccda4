import { withMinus } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { RESOLVED_ERROR } from "./exhibit.js";
import { onsetOf } from "./onsets.js";
import { equilibriumPair } from "./outlook.js";
import {
  antiSpecializedEnd,
  type Difference,
  driftOnPlateau,
  exponentialFall,
  slowerThanOnline,
  unsettledEnd,
} from "./reasons.js";
import { FULL, labelOf } from "./settings.js";
import {
  type AtAlpha,
  CONVERGED,
  largestWith,
  type Quantity,
  type StateName,
  type Studies,
  type Study,
  theoryState,
  valuesIn,
} from "./study.js";
import { LEFT } from "./theory-curves.js";
import { criticalAlpha } from "./theory-panels.js";
import { brief, judge, type ReproducedNumber } from "./verdict.js";

/** Where a number was printed, and which state of which runs it describes. Without α, the largest. */
interface Place {
  where: string;
  study: Study;
  state: StateName;
  alpha?: number;
  oneRun?: boolean;
}

const SYMBOLS: Record<Quantity, string> = { epsilon: "ε_g", trainingError: "E", R: "R", S: "S" };

/** Half of the last printed digit. An overlap printed as 0 or 1 is taken to one decimal, like the others. */
function roundingOf(printed: string): number {
  const [digits, power = "0"] = printed.split("e");
  return 0.5 * 10 ** (Number(power) - (digits.split(".")[1]?.length ?? 1));
}

function reasonFor(difference: Difference, state: StateName): string {
  if (state === "plateau") return driftOnPlateau(difference);
  if (difference.study.setting.branch === "anti-specialized") return antiSpecializedEnd(difference);
  return [0, 1].includes(difference.report) ? slowerThanOnline(difference) : unsettledEnd(difference);
}

function measured(
  { where, study, state, alpha, oneRun }: Place,
  quantity: Quantity,
  printed: string,
): ReproducedNumber {
  const { K, activation } = study.setting;
  const at = study.alphas.find((one) => one.alpha === alpha) ?? largestWith(study, state);
  const isError = quantity === "epsilon" || quantity === "trainingError";
  const factor = isError && activation === "shifted-erf" ? K : 1;
  const report = Number(printed) / factor;
  const values = valuesIn(at[state], quantity);
  const difference = { study, at, quantity, report };
  // Converged errors scatter over decades, so a standard error says nothing about them.
  const converged = isError && Math.max(report, mean(values)) < CONVERGED;
  const claim = { report, rounding: roundingOf(printed) / factor, reportRuns: oneRun ? 1 : FULL.runs[K] };
  const { reason, ...judgement } = {
    ...judge(values, claim, () => ({ verdict: "differs", reason: reasonFor(difference, state) })),
    ...(converged && { verdict: "both converged" as const, reason: exponentialFall(difference) }),
  };
  const erratum = factor > 1 ? `The report's (A.2) lacks a factor 1/K, so this is ${brief(report, 4)}. ` : "";
  const label = `${labelOf(study.setting)}: ${state} ${SYMBOLS[quantity]} at α = ${at.alpha}`;
  const curve = study.fixedSet.find((one) => one.alpha === at.alpha);
  const point = curve && theoryState(curve, state);
  const theory = point && (!isError || point.epsilon > RESOLVED_ERROR) ? point[quantity] : null;
  return {
    where,
    quantity: label,
    printed: withMinus(printed),
    report,
    theory,
    ...judgement,
    reason: erratum + reason,
  };
}

/** The first α at which the runs end below half of their plateau's ε_g, against the α that the report reads off. */
function onset(where: string, study: Study, from: number, to = from): ReproducedNumber {
  const error = (at: AtAlpha, state: StateName): number => mean(valuesIn(at[state], "epsilon"));
  const height = (at: AtAlpha): number => (at.plateau.length ? error(at, "plateau") : study.symmetric.epsilon);
  const share = (at: AtAlpha): number => error(at, "final") / height(at);
  const { alphas } = study;
  const found = alphas.findIndex((at) => share(at) < LEFT);
  const index = found < 0 ? alphas.length - 1 : found;
  const around = alphas.slice(Math.max(0, index - 1), index + 1);
  const agrees = found >= 0 && around[0].alpha <= to && alphas[index].alpha >= from;
  const percent = (at: AtAlpha): string => `${Math.round(100 * share(at))}% at α = ${at.alpha}`;
  const shares = around.map(percent).join(" and ");
  const rule = `We take the first α at which ε_g ends below half of the plateau's: it ends at ${shares}.`;
  return {
    ...{ where, quantity: `${labelOf(study.setting)}: α at which the plateau is left` },
    ...{ printed: from === to ? `≈ ${from}` : `${from} to ${to}`, report: (from + to) / 2 },
    theory: onsetOf(study).alpha,
    ...{ ours: alphas[index].alpha, std: null, verdict: agrees ? "agrees" : "differs" },
    reason: agrees
      ? `${rule} That interval meets the report's.`
      : `${rule} The fall is gradual at finite N and time, and the report reads its place by eye: ours ends at ${percent(alphas.find(({ alpha }) => alpha >= from) as AtAlpha)}.`,
  };
}

function quoted(quantity: string, printed: string, ours: number, remark: string): ReproducedNumber {
  const claim = { report: Number(printed), rounding: roundingOf(printed), reportRuns: 1 };
  const { reason, ...judgement } = judge([ours], claim, () => ({
    verdict: "differs",
    reason: "Outside the report's rounding.",
  }));
  return {
    where: "Ch. 4",
    quantity,
    printed: withMinus(printed),
    report: claim.report,
    theory: null,
    ...judgement,
    reason: `${reason} ${remark}`,
  };
}

/** The results of the equilibrium theory that the report quotes. */
function theoryNumbers({ relu2, sigmoid2 }: Studies): ReproducedNumber[] {
  const [anti] = equilibriumPair(Number.POSITIVE_INFINITY, 1e6);
  const [antiAt17, specializedAt17] = equilibriumPair(Number.POSITIVE_INFINITY, 17);
  const [antiOfFive] = equilibriumPair(5, 1e6);
  const axis = "This α is βP/(KN) at β → 0, and cannot be compared with the α of SGD.";
  return [
    quoted("Equilibrium, ReLU, K = 2: α_c", "6.1", criticalAlpha(relu2), axis),
    quoted("Equilibrium, sigmoid, K = 2: α_c", "23.7", criticalAlpha(sigmoid2), axis),
    quoted(
      "Equilibrium, ReLU, K = ∞: anti-specialized R at large α",
      "-1",
      anti.R,
      `It needs K → ∞, and not only N → ∞: at K = 5 the limit is ${brief(antiOfFive.R)}.`,
    ),
    quoted(
      "Equilibrium, ReLU, K = ∞: anti-specialized ε_g over specialized ε_g",
      "1",
      antiAt17.epsilon / specializedAt17.epsilon,
      "Taken at βP/(KN) = 17. The report says in words that they are equal.",
    ),
  ];
}

/** Every result that the report prints as a number, in its order. `traced` has the runs of figures 2.4 and 2.5. */
export function reproducedNumbers(studies: Studies, traced: Study): ReproducedNumber[] {
  const { relu2, sigmoid2, relu5, anti5, sigmoid5 } = studies;
  const of = (place: Place, printed: Partial<Record<Quantity, string>>): ReproducedNumber[] =>
    Object.entries(printed).map(([quantity, text]) => measured(place, quantity as Quantity, text));
  const end = (figure: string, study: Study, alpha?: number): Place => ({
    where: `Fig. ${figure}`,
    study,
    state: "final",
    alpha,
  });
  const flat = (figure: string, study: Study): Place => ({ ...end(figure, study), state: "plateau" });
  return [
    of({ ...end("2.4", traced, 8), oneRun: true }, { epsilon: "5.135e-6", trainingError: "2.8964e-6", R: "1", S: "0" }),
    of({ ...end("2.5", traced, 1), oneRun: true }, { epsilon: "0.1069", trainingError: "0.0052", R: "0.5", S: "0.2" }),
    of(end("3.1", relu2, 16), { epsilon: "7.845e-11" }),
    of(end("3.1", sigmoid2, 23), { epsilon: "1.4611e-4" }),
    onset("Fig. 3.2", relu2, 3, 4),
    onset("Fig. 3.2", sigmoid2, 5, 6),
    ...[relu2, sigmoid2].map((study) => of(end("3.2", study), { R: "1", S: "0" })),
    ...[relu2, sigmoid2].map((study) => of(flat("3.2", study), { R: "0.5", S: "0.5" })),
    onset("Fig. 3.3", relu5, 2),
    of(end("3.3", relu5), { R: "1", S: "0" }),
    of(flat("3.4", relu5), { R: "0.5", S: "0.1" }),
    onset("Fig. 3.5", anti5, 2),
    of(end("3.5, caption", anti5), { R: "-0.5", S: "0.1" }),
    of(end("3.5, text", anti5, 17), { R: "-0.4599", S: "0.3" }),
    of(flat("3.6", anti5), { R: "0", S: "0.2" }),
    of(end("3.7", anti5, 17), { epsilon: "0.0171" }),
    of(end("3.7", relu5, 17), { epsilon: "1.2189e-4" }),
    onset("Fig. 3.8", sigmoid5, 4, 6),
    of(end("3.8", sigmoid5), { R: "1", S: "0" }),
    of(flat("3.9", sigmoid5), { R: "0.4", S: "0.2" }),
    of(end("3.10", sigmoid5, 3), { epsilon: "0.07429" }),
    of(end("3.10", sigmoid5, 17), { epsilon: "6.969e-6" }),
    theoryNumbers(studies),
  ].flat();
}
