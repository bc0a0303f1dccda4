import { lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { BranchName, Transition } from "../../theory/equilibrium/index.js";
import {
  BLACK,
  BLUE,
  type ExhibitPanel,
  type ExhibitSeries,
  fromEquilibrium,
  fromOdes,
  GREEN,
  GREY,
  LOG_ERROR,
  OVERLAP,
  RED,
} from "./exhibit.js";
import { nameOf } from "./settings.js";
import { onlineState, type Study } from "./study.js";

export const BRANCH_COLOURS = { unspecialized: RED, specialized: BLUE, "anti-specialized": GREEN };

export const criticalAlpha = ({ equilibrium }: Study): number => (equilibrium.transition as Transition).alphaC;

/**
 * A quantity on a branch, where that is a minimum of the free energy. A branch that is nowhere one, as the report's
 * anti-specialized branch, is drawn all the same: dashed, and named a saddle.
 */
function branchSeries(
  study: Study,
  name: string,
  colour: string,
  branch: BranchName,
  quantity: "epsilon" | "R" | "S",
): ExhibitSeries {
  const states = study.equilibrium.states.filter((state) => state.branch === branch);
  const minima = states.filter(({ stability }) => stability !== "unstable");
  const points = (minima.length ? minima : states).map((state) => ({ x: state.alpha, value: state[quantity] }));
  return minima.length
    ? fromEquilibrium(name, colour, points)
    : fromEquilibrium(`${name} (saddle)`, colour, points, "dashes");
}

function equilibriumFrame(study: Study): Pick<ExhibitPanel, "title" | "x" | "marker"> {
  return {
    title: `${nameOf(study.setting)}: equilibrium at β → 0`,
    x: { name: "betaAlpha", title: "βP/(KN), not the α of SGD" },
    marker: { x: criticalAlpha(study), label: formatNumber(criticalAlpha(study), 4) },
  };
}

/** ε_g on the unspecialized branch and on the branches of the studies, which share their activation and K. */
export function equilibriumErrors(studies: readonly Study[]): ExhibitPanel {
  const series = (["unspecialized", ...studies.map(({ setting }) => setting.branch)] as const).map((branch) =>
    branchSeries(studies[0], branch, BRANCH_COLOURS[branch], branch, "epsilon"),
  );
  return { ...equilibriumFrame(studies[0]), y: LOG_ERROR, series };
}

export function equilibriumOverlaps(study: Study): ExhibitPanel {
  const series = [
    branchSeries(study, "R", BLACK, study.setting.branch, "R"),
    branchSeries(study, "S", BLUE, study.setting.branch, "S"),
    branchSeries(study, "R = S", RED, "unspecialized", "R"),
  ];
  return { ...equilibriumFrame(study), y: OVERLAP, series };
}

/** How R and S drift apart along the plateau, and where on it the simulation's states were read. */
export function onlineOverlaps(study: Study): ExhibitPanel {
  const { online, symmetric, setting } = study;
  const steps = ({ time }: { time: number }): number => Math.round(time * setting.N);
  const series = [
    fromOdes(
      "R",
      BLACK,
      online.map((point) => ({ x: steps(point), value: point.R })),
      "line",
    ),
    fromOdes(
      "S",
      BLUE,
      online.map((point) => ({ x: steps(point), value: point.S })),
      "line",
    ),
    fromOdes(
      "fixed point R = S",
      GREY,
      [0, steps(lastOf(online))].map((x) => ({ x, value: symmetric.R })),
    ),
  ];
  const marker = { x: steps(onlineState(study, "plateau")), label: "" };
  return { title: "On-line ODEs (α = ∞)", x: { name: "steps", title: "training steps" }, y: OVERLAP, series, marker };
}
