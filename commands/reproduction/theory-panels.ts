import { lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { BranchName, Transition } from "../../theory/equilibrium/index.js";
import {
  BLACK,
  BLUE,
  type ExhibitPanel,
  type ExhibitPoint,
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

/** The stable and metastable part of a branch. The report's anti-specialized branch is drawn although it is a saddle. */
function branchPoints({ equilibrium }: Study, name: BranchName, quantity: "epsilon" | "R" | "S"): ExhibitPoint[] {
  return equilibrium.states
    .filter(({ branch, stability }) => branch === name && (stability !== "unstable" || name === "anti-specialized"))
    .map((state) => ({ x: state.alpha, value: state[quantity] }));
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
    fromEquilibrium(branch, BRANCH_COLOURS[branch], branchPoints(studies[0], branch, "epsilon")),
  );
  return { ...equilibriumFrame(studies[0]), y: LOG_ERROR, series };
}

export function equilibriumOverlaps(study: Study): ExhibitPanel {
  const series = [
    fromEquilibrium("R", BLACK, branchPoints(study, study.setting.branch, "R")),
    fromEquilibrium("S", BLUE, branchPoints(study, study.setting.branch, "S")),
    fromEquilibrium("R = S", RED, branchPoints(study, "unspecialized", "R")),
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
