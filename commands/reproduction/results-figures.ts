import { lastOf, tabulate } from "../../lib/arrays.js";
import { quantile } from "../../lib/statistics.js";
import type { RunPoint } from "../../verification/runs/index.js";
import {
  BLACK,
  BLUE,
  ERROR,
  type Exhibit,
  type ExhibitAxis,
  type ExhibitPanel,
  type ExhibitPoint,
  type ExhibitSeries,
  fromFixedSet,
  fromOdes,
  GREEN,
  GREY,
  LOG_ERROR,
  OVERLAP,
  overRuns,
  PINK,
  RED,
  RESOLVED_ERROR,
  simulated,
} from "./exhibit.js";
import { describeSetting, nameOf } from "./settings.js";
import { LEARNT, onlineState, type StateName, type Studies, type Study, strayRuns, theoryState } from "./study.js";
import { BRANCH_COLOURS, equilibriumErrors, equilibriumOverlaps, onlineOverlaps } from "./theory-panels.js";

const ALPHA: ExhibitAxis = { name: "alpha", title: "α = P/(KN)" };
const OFF_DIAGONAL = [BLUE, RED, GREEN, PINK];

function overAlpha(
  { alphas }: Study,
  state: StateName,
  value: (point: RunPoint) => number,
  summary = overRuns,
): ExhibitPoint[] {
  return alphas.filter((at) => at[state].length).map((at) => summary(at.alpha, at[state].map(value)));
}

/** Where errors scatter over decades, their mean is that of the slowest run alone. */
function medianOfRuns(x: number, values: readonly number[]): ExhibitPoint {
  return { x, value: quantile(values, 0.5), runs: values.length };
}

/** A value of the on-line theory, drawn across all α. */
function level({ setting: { alpha } }: Study, name: string, colour: string, value: number): ExhibitSeries {
  return fromOdes(
    name,
    colour,
    [alpha[0], lastOf(alpha)].map((x) => ({ x, value })),
  );
}

/** The fixed-set theory against α, if it was solved, and as far as its errors are above rounding. */
function theoryLine(
  study: Study,
  state: StateName,
  quantity: "epsilon" | "R" | "S",
  name: string,
  colour: string,
): ExhibitSeries[] {
  const points = study.fixedSet.flatMap((curve) => {
    const point = theoryState(curve, state);
    if (quantity === "epsilon" && point.epsilon < RESOLVED_ERROR) return [];
    return { x: curve.alpha, value: point[quantity], std: point.standardError[quantity] };
  });
  return points.length > 1 ? [fromFixedSet(name, colour, points)] : [];
}

function errorSeries(studies: readonly Study[], summary: typeof overRuns): ExhibitSeries[] {
  const series = studies.flatMap((study, index) => {
    const [prefix, colour] = [index ? "anti: " : "", BRANCH_COLOURS[study.setting.branch]];
    const errors = (state: StateName): ExhibitPoint[] => overAlpha(study, state, ({ epsilon }) => epsilon, summary);
    const end = lastOf(study.online).epsilon;
    return [
      simulated(`${prefix}plateau`, index ? PINK : RED, errors("plateau")),
      ...theoryLine(study, "plateau", "epsilon", `${prefix}plateau, theory`, index ? PINK : RED),
      simulated(`${prefix}final`, colour, errors("final")),
      ...theoryLine(study, "final", "epsilon", `${prefix}final, theory`, colour),
      ...(end > RESOLVED_ERROR ? [level(study, `${prefix}ODE at end`, colour, end)] : []),
    ];
  });
  return [...series, level(studies[0], "ODE at R = S", GREY, studies[0].symmetric.epsilon)];
}

/** ε_g against α on a linear and a log axis, and in equilibrium. The studies differ only in their start. */
function errorPanels(studies: readonly Study[]): ExhibitPanel[] {
  const title = `${nameOf(studies[0].setting)}: SGD`;
  return [
    { title: `${title}, mean of the runs`, x: ALPHA, y: ERROR, series: errorSeries(studies, overRuns) },
    { title: `${title}, median of the runs`, x: ALPHA, y: LOG_ERROR, series: errorSeries(studies, medianOfRuns) },
    equilibriumErrors(studies),
  ];
}

/** The entries of some rows of R against α, with the diagonal in black or grey. */
function overlapPanel(title: string, study: Study, state: StateName, rows: readonly number[]): ExhibitPanel {
  const { K } = study.setting;
  const [on, off] = [[BLACK, GREY], [...OFF_DIAGONAL]];
  const entries = rows.flatMap((i) =>
    tabulate(K, (n) => {
      const colour = (i === n ? on : off).shift() as string;
      return simulated(
        `R_${i + 1}${n + 1}`,
        colour,
        overAlpha(study, state, ({ R }) => R[i][n]),
      );
    }),
  );
  const { R, S } = onlineState(study, state);

  const theory = [
    ...theoryLine(study, state, "R", "theory R", BLACK),
    ...theoryLine(study, state, "S", "theory S", GREY),
  ];
  const series = [...entries, ...theory, level(study, "ODE R", BLACK, R), level(study, "ODE S", GREY, S)];
  return { title, x: ALPHA, y: OVERLAP, series };
}

function exhibit(id: string, subject: string, caption: string, studies: Study[], panels: ExhibitPanel[]): Exhibit {
  const settings = new Set(studies.map(({ setting }) => describeSetting(setting)));
  return {
    ...{ id, section: "report", title: `Figure ${id}: ${subject}`, panels },
    caption: `${THEORY} ${caption} Settings: ${[...settings].join("; ")}.`,
    simulations: studies.map(({ experiment }) => experiment),
  };
}

const THEORY =
  "Solid lines are the fixed-set theory (N → ∞) from the same start: at the end, or in the middle of its own longest stay within 10% of one ε_g, before the students have specialized.";
const ERRORS = `The dashed levels are the on-line ODEs (α = ∞): their fixed point with R = S, and their ε_g after the same number of steps, where it is above ${RESOLVED_ERROR}. The start already has R ≠ S, so the runs pass beside that fixed point and not through it. The panel marked β → 0 is the equilibrium theory, with its transition marked.`;
const OVERLAPS = {
  final:
    "The dashed levels are the on-line ODEs (α = ∞) after the same number of steps. The last panel is the equilibrium theory, with its transition marked.",
  plateau:
    "The dashed levels are the on-line ODEs (α = ∞) at the mean time of the plateau states of the largest α. The last panel marks that time: R and S drift apart all along the plateau.",
};

function rowWise(id: string, study: Study, state: StateName): Exhibit {
  const { K, branch } = study.setting;
  const panels = tabulate(K, (i) => overlapPanel(`Student ${i + 1}`, study, state, [i]));
  const theory = state === "final" ? equilibriumOverlaps(study) : onlineOverlaps(study);
  const subject = `${state} overlaps, ${nameOf(study.setting)}, K = ${K}, ${branch} start`;
  const strays =
    branch === "anti-specialized" && state === "final"
      ? ` At finite N some units can specialize positively instead, which both theories leave out, since their start is exactly site-symmetric: at the largest α, ${strayRuns(lastOf(study.alphas))} end with an overlap above ${LEARNT}.`
      : "";
  const caption = `Each panel is a row of R, with the student's own teacher in black. ${OVERLAPS[state]}${strays}`;
  return exhibit(id, subject, caption, [study], [...panels, theory]);
}

/** Figures 3.1 to 3.10. */
export function resultsExhibits({ relu2, sigmoid2, relu5, anti5, sigmoid5 }: Studies): Exhibit[] {
  const two = [relu2, sigmoid2];
  const overlaps = two.flatMap((study) => [
    ...(["final", "plateau"] as const).map((state) =>
      overlapPanel(`${nameOf(study.setting)}: ${state} states`, study, state, [0, 1]),
    ),
    equilibriumOverlaps(study),
  ]);
  const twoCaption =
    "The dashed levels are the on-line ODEs (α = ∞) at the end, and at the mean time of the plateau states of the largest α. The panels marked β → 0 are the equilibrium theory, with its transitions marked.";
  const antiCaption = `“Anti” marks the runs from the anti-specialized start. ${ERRORS} At large α the specialized runs end above the theory, by an amount that falls as 1/N: noise breaks their site symmetry, and that part of the error decays more slowly than the rest.`;
  return [
    exhibit(
      "3.1",
      "generalization error, K = 2",
      ERRORS,
      two,
      two.flatMap((study) => errorPanels([study])),
    ),
    exhibit("3.2", "overlaps, K = 2", twoCaption, two, overlaps),
    rowWise("3.3", relu5, "final"),
    rowWise("3.4", relu5, "plateau"),
    rowWise("3.5", anti5, "final"),
    rowWise("3.6", anti5, "plateau"),
    exhibit("3.7", "generalization error, ReLU, K = 5", antiCaption, [relu5, anti5], errorPanels([relu5, anti5])),
    rowWise("3.8", sigmoid5, "final"),
    rowWise("3.9", sigmoid5, "plateau"),
    exhibit("3.10", "generalization error, sigmoid, K = 5", ERRORS, [sigmoid5], errorPanels([sigmoid5])),
  ];
}
