import { linspace } from "../../lib/arrays.js";
import { resolveActivation } from "../../theory/activations/index.js";
import {
  BLACK,
  BLUE,
  type Exhibit,
  type ExhibitPanel,
  type ExhibitPoint,
  type ExhibitSeries,
  fromFixedSet,
  fromFormula,
  fromOdes,
  GREEN,
  GREY,
  LOG_ERROR,
  OVERLAP,
  PINK,
  RED,
  RESOLVED_ERROR,
  simulated,
} from "./exhibit.js";
import { describeSetting } from "./settings.js";
import type { Quantity, Study } from "./study.js";

function activationExhibit(id: string, activation: string, name: string, caption: string): Exhibit {
  const g = resolveActivation(activation);
  // A point just left of each kink keeps the jump of g' upright.
  const places = [...linspace(-4, 4, 161), ...g.kinks.map((x) => x - 1e-9)].sort((a, b) => a - b);
  const panelOf = (title: string, symbol: string, part: "value" | "slope"): ExhibitPanel => ({
    title,
    x: { name: "x", title: "local potential x" },
    y: { name: symbol, title: symbol },
    series: [
      fromFormula(
        symbol,
        BLUE,
        places.map((x) => ({ x, value: g[part](x) })),
      ),
    ],
  });
  const panels = [panelOf("Activation", "g(x)", "value"), panelOf("Derivative", "g′(x)", "slope")];
  return { id, section: "report", title: `Figure ${id}: ${name}`, caption, simulations: [], panels };
}

/** The first run at one α, step by step. */
function runExhibit(id: string, { setting, experiment, alphas, online, fixedSet }: Study, alpha: number): Exhibit {
  const [{ points }] = alphas[setting.alpha.indexOf(alpha)].runs;
  const along = <Point extends { time: number }>(curve: Point[], value: (point: Point) => number): ExhibitPoint[] =>
    curve.map((point) => ({ x: Math.round(point.time * setting.N), value: value(point) }));
  const x = { name: "steps", title: "training steps" };
  const resolved = online.filter(({ epsilon }) => epsilon > RESOLVED_ERROR);
  const curve = fixedSet.find((each) => each.alpha === alpha)?.points;
  const theoryLine = (quantity: Quantity, name: string, colour: string): ExhibitSeries[] =>
    curve
      ? [
          fromFixedSet(
            name,
            colour,
            along(curve, (point) => point[quantity]),
          ),
        ]
      : [];
  const errors = [
    simulated(
      "this run",
      BLUE,
      along(points, ({ epsilon }) => epsilon),
      "line",
    ),
    ...theoryLine("epsilon", "fixed-set theory", BLACK),
    fromOdes(
      "on-line ODEs",
      BLACK,
      along(resolved, ({ epsilon }) => epsilon),
    ),
  ];
  const overlaps = [BLUE, RED, PINK, GREEN].map((colour, entry) => {
    const [i, n] = [entry >> 1, entry & 1];
    return simulated(
      `R_${i + 1}${n + 1}`,
      colour,
      along(points, ({ R }) => R[i][n]),
      "line",
    );
  });
  const theory = [
    ...theoryLine("R", "theory R", BLACK),
    ...theoryLine("S", "theory S", GREY),
    fromOdes(
      "ODE R",
      BLACK,
      along(online, ({ R }) => R),
    ),
    fromOdes(
      "ODE S",
      GREY,
      along(online, ({ S }) => S),
    ),
  ];
  const training = simulated(
    "this run",
    BLUE,
    along(points, ({ trainingError }) => trainingError as number),
    "line",
  );
  return {
    ...{ id, section: "report", title: `Figure ${id}: one run at α = ${alpha}, ReLU, K = 2` },
    caption: `The first run at α = ${alpha} (${describeSetting(setting)}). The solid black and grey curves are the fixed-set theory (N → ∞), and the dashed ones the on-line ODEs, from the same start. The ODEs never see an example twice, while this run has only ${alpha * setting.K * setting.N} examples. E is the mean over the set.`,
    simulations: [{ ...experiment, alpha, runs: 1 }],
    panels: [
      { title: "Generalization error", x, y: LOG_ERROR, series: errors },
      { title: "Student–teacher overlaps", x, y: OVERLAP, series: [...overlaps, ...theory] },
      {
        title: "Training error",
        x,
        y: { name: "trainingError", title: "E", log: true },
        series: [training, ...theoryLine("trainingError", "fixed-set theory", BLACK)],
      },
    ],
  };
}

/** Figures 2.2 to 2.5. `traced` has the runs at α = 1 and 8, with many output points. */
export function methodsExhibits(traced: Study): Exhibit[] {
  return [
    activationExhibit("2.2", "relu", "ReLU", "g(x) = max(0, x), with g′(0) = 1."),
    activationExhibit(
      "2.3",
      "shifted-erf",
      "the shifted sigmoid",
      "g(x) = 1 + erf(x/√2). The shift cancels between student and teacher, so this learns exactly as erf does.",
    ),
    runExhibit("2.4", traced, 8),
    runExhibit("2.5", traced, 1),
  ];
}
