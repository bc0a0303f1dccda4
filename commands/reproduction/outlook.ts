import { lastOf, tabulate } from "../../lib/arrays.js";

import { mean } from "../../lib/statistics.js";
import { type SiteEquilibriumState, siteStates } from "../../theory/equilibrium/equilibrium.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import { fixedPoints } from "../../theory/online/index.js";
import { matchRuns, type SimulationResult, simulationRows } from "../../verification/runs/index.js";
import {
  BLACK,
  BLUE,
  ERROR,
  type Exhibit,
  type ExhibitAxis,
  type ExhibitPanel,
  type ExhibitPoint,
  fromEquilibrium,
  fromFormula,
  fromOdes,
  GREEN,
  GREY,
  OVERLAP,
  overRuns,
  PINK,
  RED,
  simulated,
} from "./exhibit.js";
import type { Size } from "./settings.js";
import { odeCurve, type Quantity, valuesIn } from "./study.js";
import { brief } from "./verdict.js";

/** The anti-specialized state at one K. Each gap is its ε_g minus that of the specialized state. */
export interface OutlookRow {
  K: number;
  /** −1 + 2/K. */
  limitR: number;
  /** The fixed point of the on-line ODEs as η → 0. */
  smallEtaR: number;
  smallEtaGap: number;
  /** The same at the simulation's η. */
  theoryR: number;
  theoryGap: number;
  /** Whether that point is stable against every perturbation. */
  stable: boolean;
  simulatedR: number;
  simulatedGap: number;
  /** At βP/(KN) = 17. */
  equilibriumGap: number;
}

const ETA = 1;
/** The report's largest α at K = 5. */
export const BETA_ALPHA = 17;
const UNITS: ExhibitAxis = { name: "K", title: "hidden units K", log: true };

const modelAt = (K: number): ExperimentInput => ({ activation: "relu", K, scaling: "sqrt", spherical: true });

/** Under `sqrt` scaling a unit moves at a rate η/K, so the time grows as K. */
function onlineAt(K: number, R: number): ExperimentInput {
  return { ...modelAt(K), eta: ETA, init: { R, S: 0, Q: 1, C: 0 }, time: 32 * K };
}

/** For each K, an anti-specialized start and then a specialized one. */
export function outlookExperiments({ outlook: { K, N, runs } }: Size): ExperimentInput[] {
  return K.flatMap((K) => [-0.5, 0.5].map((R) => ({ ...onlineAt(K, R), N, runs, points: 17 })));
}

/** The anti-specialized fixed point of the on-line ODEs; without η, as η → 0. The specialized one has ε_g = 0. */
export function antiFixedPoint(K: number, eta?: number): SymmetricOverlaps & { epsilon: number; stable: boolean } {
  const { points } = fixedPoints({ ...modelAt(K), eta });
  return points.filter(({ label }) => label === "anti-specialized")[0];
}

/** The anti-specialized and the specialized ReLU state in equilibrium. */
export function equilibriumPair(K: number, alpha: number): SiteEquilibriumState[] {
  const { states } = siteStates({ activation: "relu", K, alpha });
  return ["anti-specialized", "specialized"].flatMap((name) => states.filter(({ branch }) => branch === name));
}

function equilibriumGap(K: number): number {
  const [anti, specialized] = equilibriumPair(K, BETA_ALPHA);
  return anti.epsilon - specialized.epsilon;
}

const ends = (result: SimulationResult, quantity: Quantity): number[] =>
  valuesIn(matchRuns(result).map(lastOf), quantity);

function approachPanel(Ks: readonly number[], anti: readonly SimulationResult[]): ExhibitPanel {
  const series = Ks.flatMap((K, i) => {
    const colour = [BLUE, RED, GREEN, PINK][i];
    const runs = simulationRows(anti[i]).map(({ time, R }) => ({ x: (time as number) / K, value: R as number }));
    const theory = odeCurve(onlineAt(K, -0.5)).map(({ time, R }) => ({ x: time / K, value: R }));
    return [simulated(`K = ${K}`, colour, runs), fromOdes(`ODE, K = ${K}`, colour, theory, "line")];
  });
  const x = { name: "timePerUnit", title: "t/K = steps/(KN)" };
  return { title: "The approach to the anti-specialized state", x, y: { ...OVERLAP, title: "R" }, series };
}

function stabilityText(rows: readonly OutlookRow[]): string {
  const [saddles, stable] = [false, true].map((kind) => rows.filter((row) => row.stable === kind).map(({ K }) => K));
  return [
    saddles.length &&
      `At η = ${ETA} and K = ${saddles.join(", ")} the anti-specialized point is a saddle, which a long run leaves.`,
    stable.length && `At K = ${stable.join(", ")} it is stable against every perturbation.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The report's open questions: whether R reaches −1, and whether the gap closes as K grows. */
export function outlookOf({ outlook }: Size, results: SimulationResult[]): { rows: OutlookRow[]; exhibit: Exhibit } {
  const [anti, specialized] = [0, 1].map((start) => results.filter((_, i) => i % 2 === start));
  const rows = outlook.K.map((K, i): OutlookRow => {
    const [small, finite] = [antiFixedPoint(K), antiFixedPoint(K, ETA)];
    return {
      ...{ K, limitR: -1 + 2 / K, smallEtaR: small.R, theoryR: finite.R, simulatedR: mean(ends(anti[i], "R")) },
      ...{ smallEtaGap: small.epsilon, theoryGap: finite.epsilon, stable: finite.stable },
      simulatedGap: mean(ends(anti[i], "epsilon")) - mean(ends(specialized[i], "epsilon")),
      equilibriumGap: equilibriumGap(K),
    };
  });
  const column = (key: Exclude<keyof OutlookRow, "stable">): ExhibitPoint[] =>
    rows.map((row) => ({ x: row.K, value: row[key] }));
  const measured = (runs: SimulationResult[], quantity: Quantity): ExhibitPoint[] =>
    outlook.K.map((K, i) => overRuns(K, ends(runs[i], quantity)));
  const curve = (value: (K: number) => number): ExhibitPoint[] =>
    tabulate(lastOf(outlook.K) - outlook.K[0] + 1, (i) => ({ x: outlook.K[0] + i, value: value(outlook.K[0] + i) }));
  const overlaps = [
    fromFormula(
      "−1 + 2/K",
      GREY,
      curve((K) => -1 + 2 / K),
    ),
    fromOdes(`fixed point, η = ${ETA}`, BLACK, column("theoryR"), "rings"),
    simulated("simulation", GREEN, measured(anti, "R")),
  ];
  const errors = [
    fromOdes(`anti: fixed point, η = ${ETA}`, BLACK, column("theoryGap"), "rings"),
    fromOdes("anti: fixed point, η → 0", GREY, column("smallEtaGap")),
    simulated("anti: simulation", GREEN, measured(anti, "epsilon")),
    simulated("specialized: simulation", BLUE, measured(specialized, "epsilon")),
  ];
  const gap = fromEquilibrium("anti-specialized minus specialized", GREEN, curve(equilibriumGap));
  const [first, final] = [rows[0], lastOf(rows)];
  const at = ({ K, smallEtaR, smallEtaGap }: OutlookRow): string =>
    `R = ${brief(smallEtaR, 4)} and ε_g = ${brief(smallEtaGap, 4)} at K = ${K}`;
  return {
    rows,
    exhibit: {
      ...{ id: "outlook", section: "outlook", title: "Anti-specialization of ReLU units as K grows" },
      caption: `On-line SGD (α = ∞) on the sphere at η = ${ETA} and N = ${outlook.N}, from R = −0.5 and from R = 0.5, with ${outlook.runs === 1 ? "one run" : `${outlook.runs} runs`} of each. The ODEs hold at N → ∞, and the runs depart from them where K/N is not small. As η → 0 their anti-specialized fixed point has ${at(first)}, and ${at(final)}. The specialized one has ε_g = 0, so these errors are the gap. ${stabilityText(rows)} The last panel is the gap in the equilibrium theory, whether the state is a minimum or a saddle.`,
      simulations: results.map(({ experiment }) => experiment),
      panels: [
        approachPanel(outlook.K, anti),
        { title: "Its overlap", x: UNITS, y: { ...OVERLAP, title: "R" }, series: overlaps },
        { title: "The gap in on-line learning", x: UNITS, y: ERROR, series: errors },
        {
          title: `The gap in equilibrium, βP/(KN) = ${BETA_ALPHA}`,
          x: UNITS,
          y: { name: "gap", title: "difference in ε_g" },
          series: [gap],
        },
      ],
    },
  };
}
