import { lastOf, linspace } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { plateau } from "../../theory/online/index.js";
import { matchRuns, type SimulationResult } from "../../verification/runs/index.js";
import {
  BLACK,
  BLUE,
  ERROR,
  type Exhibit,
  type ExhibitPoint,
  type ExhibitSeries,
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
import type { Size } from "./settings.js";
import { odeCurve, valuesIn } from "./study.js";

const ETAS = [0.1, 0.3, 0.5, 0.7];
/** The values of ηt over which a run is averaged: late enough to have arrived, and early enough not to have left. */
const WINDOW = linspace(50, 70, 21);
const ACTIVATIONS = [
  { activation: "relu", name: "ReLU", colour: BLUE },
  { activation: "erf", name: "erf", colour: RED },
];
const RACE = { K: 2, eta: 0.5, init: { R: 0.1, S: 0, Q: 0.25, C: 0 }, time: 150 };

const heightStart = (R: number): ExperimentInput => ({ K: 3, init: { R, S: 0, Q: 0.5, C: 0 } });

function windowAt(eta: number): ExperimentInput {
  return { ...heightStart(0), eta, times: WINDOW.map((scaled) => Math.round(scaled / eta)) };
}

export function heightExperiments({ classics }: Size): ExperimentInput[] {
  return ETAS.map((eta) => ({ ...windowAt(eta), ...classics }));
}

export function raceExperiments({ classics }: Size): ExperimentInput[] {
  return ACTIVATIONS.map(({ activation }) => ({ activation, ...RACE, points: 26, ...classics }));
}

/** The plateau of three erf units rises with the learning rate. */
export function heightExhibit({ classics }: Size, results: SimulationResult[]): Exhibit {
  const height = (eta?: number): number => plateau({ K: 3, eta }).epsilon;
  const curves = ETAS.map((eta, i) => {
    const points = odeCurve({ ...heightStart(1e-4), eta, time: 320 / eta }).slice(3);
    const scaled = points.map(({ time, epsilon }) => ({ x: eta * time, value: epsilon }));
    return fromOdes(`η = ${eta}`, [BLUE, RED, GREEN, PINK][i], scaled, "line");
  });
  const averages = results.map(({ runs }, i) =>
    overRuns(
      ETAS[i],
      runs.map(({ points }) => mean(points.map(({ epsilon }) => epsilon))),
    ),
  );
  const windows = ETAS.map((eta) => mean(odeCurve(windowAt(eta)).map(({ epsilon }) => epsilon)));
  const heights = [
    fromOdes(
      "fixed point",
      BLACK,
      linspace(0.02, 0.8, 40).map((x) => ({ x, value: height(x) })),
      "line",
    ),
    fromOdes(
      "limit η → 0",
      GREY,
      [0, 0.8].map((x) => ({ x, value: height() })),
    ),
    simulated("simulation", BLUE, averages),
  ];
  const listed = (values: number[]): string => values.map((value) => formatNumber(value, 4)).join(", ");
  return {
    ...{ id: "plateau-height", section: "classics", title: "The plateau's height against η, erf, K = 3" },
    caption: `First: the ODEs from a start with R − S = 0.0001. Second: their fixed point with R = S, and the mean ε_g over ηt = ${WINDOW[0]} to ${lastOf(WINDOW)} of ${classics.runs} runs at N = ${classics.N} from R = S = 0. At η = ${listed(ETAS)} the fixed point has ${listed(ETAS.map(height))}. The runs give ${listed(averages.map(({ value }) => value))}, and the ODEs, which are still settling in that window, ${listed(windows)}. The rise above the limit ${listed([height()])} comes from the η² term, which is the noise of SGD.`,
    simulations: results.map(({ experiment }) => experiment),
    panels: [
      { title: "Learning curves", x: { name: "etaTime", title: "ηt" }, y: ERROR, series: curves },
      { title: "Plateau height", x: { name: "eta", title: "learning rate η" }, y: ERROR, series: heights },
    ],
  };
}

/** ReLU and erf units from the same start. */
export function raceExhibit({ classics }: Size, results: SimulationResult[]): Exhibit {
  const pairs = ACTIVATIONS.map(({ activation, name, colour }, i) => {
    const [theory, runs] = [odeCurve({ activation, ...RACE }), matchRuns(results[i])];
    return (quantity: "epsilon" | "R" | "S"): ExhibitSeries[] => {
      const shown = ({ value }: ExhibitPoint): boolean => quantity !== "epsilon" || value > RESOLVED_ERROR;
      const means = runs[0].map(({ time }, at) =>
        overRuns(
          time,
          valuesIn(
            runs.map((run) => run[at]),
            quantity,
          ),
        ),
      );
      const curve = theory.map((point) => ({ x: point.time, value: point[quantity] }));
      return [
        simulated(name, colour, means.filter(shown)),
        fromOdes(`${name} ODE`, colour, curve.filter(shown), "line"),
      ];
    };
  });
  const [relu, erf] = ACTIVATIONS.map(({ activation }) => plateau({ activation, K: RACE.K, eta: RACE.eta }));
  const x = { name: "time", title: "t = steps/N" };
  return {
    ...{ id: "relu-erf", section: "classics", title: "Learning curves of ReLU and erf units, K = 2" },
    caption: `The ODEs and ${classics.runs} runs at N = ${classics.N}, with η = ${RACE.eta}, from R = ${RACE.init.R}, S = 0. ReLU's plateau is the higher one (ε_g = ${formatNumber(relu.epsilon, 3)} against ${formatNumber(erf.epsilon, 3)}), but R − S grows on it ${formatNumber(Number(relu.specializationRate) / Number(erf.specializationRate), 2)} times as fast, so ReLU leaves it first. Close to the teacher, the ReLU runs fall more slowly than the ODEs: at finite N the two units differ slightly, and that difference, which a site-symmetric start lacks, decays last.`,
    simulations: results.map(({ experiment }) => experiment),
    panels: [
      { title: "Generalization error", x, y: LOG_ERROR, series: pairs.flatMap((pair) => pair("epsilon")) },
      {
        title: "Overlap with the own teacher",
        x,
        y: { ...OVERLAP, title: "R" },
        series: pairs.flatMap((pair) => pair("R")),
      },
      {
        title: "Overlap with the other teacher",
        x,
        y: { ...OVERLAP, title: "S" },
        series: pairs.flatMap((pair) => pair("S")),
      },
    ],
  };
}
