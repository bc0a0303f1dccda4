import { InputError } from "../lib/errors.js";
import {
  type Axis,
  colourBy,
  type Encoding,
  type Figure,
  figure,
  layer,
  linearAxis,
  logAxis,
  type Panel,
  panel,
} from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import type { Row } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { ActivationSurvey, SurveyTransition } from "../theory/survey/survey.js";

const LINES = { alphaS: "α_s", alphaD: "α_d", alphaC: "α_c" } as const;
const COLOUR = colourBy("line", ["α_s", "α_c", "α_d"]);
const SHAPE = {
  field: "order",
  title: null,
  scale: { domain: ["first order", "continuous"], range: ["circle", "diamond"] },
};
const DOTS = { type: "point", filled: true, opacity: 1, size: 60 } as const;

const column = (rows: readonly Row[], field: string): number[] => rows.map((row) => row[field] as number);

/** A row for each of α_s, α_d and α_c. α_c goes last, to lie on top where the three are close. */
function criticalRows(place: Row, transition: SurveyTransition): Row[] {
  const order = transition.order === "first" ? "first order" : "continuous";
  return (Object.keys(LINES) as (keyof typeof LINES)[])
    .filter((key) => transition[key] !== null)
    .map((key) => ({ ...place, order, line: LINES[key], alpha: transition[key] }));
}

function activationPanels({ activations, experiment, alphaDefinition }: ActivationSurvey): Panel[] {
  const domain = activations.map(({ activation }) => activation);
  const y: Axis = {
    field: "activation",
    type: "nominal",
    title: null,
    scale: { domain },
    axis: { grid: true, labelLimit: 200 },
  };
  const size = { width: 260, height: Math.max(120, 24 * domain.length) };
  const dots = (rows: Row[], field: string, title: string, more: Encoding = {}): Panel[] => {
    const values = column(rows, field);
    const x = values.every((value) => value > 0)
      ? logAxis(field, title, values)
      : linearAxis(field, title, { padding: 10 });
    return rows.length ? [panel([layer(rows, DOTS, { x, y, ...more })], size)] : [];
  };
  const plateaus = activations.filter(({ epsilon }) => epsilon !== null).map((row) => ({ ...row }));
  const critical = activations.flatMap((row) => criticalRows({ activation: row.activation }, row));
  return [
    ...dots(plateaus, "epsilon", "plateau error ε_pl"),
    ...dots(plateaus, "escapeRate", experiment.eta === undefined ? "escape rate / η" : "escape rate"),
    ...dots(critical, "alpha", `transition, ${alphaDefinition}`, { color: COLOUR, shape: SHAPE }),
  ];
}

function mixturePanels({ mixtures, alphaDefinition }: ActivationSurvey): Panel[] {
  const rows = mixtures.flatMap((mixture) => criticalRows({ lambda: mixture.lambda }, mixture));
  if (!rows.length) return [];
  const x = linearAxis("lambda", "λ in (1 − λ) erf(x/√2) + λ max(x, 0)", { domain: [0, 1] });
  const size = { width: 420, height: 220 };
  const y = logAxis("alpha", alphaDefinition, column(rows, "alpha"));
  const lines = panel([layer(rows, "line", { x, y, color: COLOUR })], size);
  // A continuous transition has no window, and leaves a gap in the line.
  const windows = mixtures.map(({ lambda, window }) => ({ lambda, window: window || null }));
  if (windows.every(({ window }) => window === null)) return [lines];
  const width = logAxis("window", "first-order window (α_c − α_s)/α_c", column(windows, "window"));
  return [lines, panel([layer(windows, { type: "line", point: { size: 16 } }, { x, y: width })], size)];
}

/** One line that names what was compared. */
export function describeSurvey({ experiment, activations }: ActivationSurvey): string {
  if (activations.every(({ epsilon }) => epsilon === null))
    return `Activations, K = ${formatNumber(experiment.K as number)}`;
  const eta = experiment.eta === undefined ? "; rates per unit η" : "";
  return `${describeModel({ ...experiment, activation: "Activations" }).replace("Activations student", "Students")}${eta}`;
}

/** The plateau, the escape rate and the transition of each activation, above the mixtures from erf to ReLU. */
export function activationFigure(survey: ActivationSurvey): Figure {
  const rows = [activationPanels(survey), mixturePanels(survey)].filter((panels) => panels.length);
  if (!rows.length) throw new InputError("plot: there is no plateau or transition to draw.");
  const resolve = { scale: { color: "independent", shape: "independent" } } as const;
  return figure(
    describeSurvey(survey),
    rows.map((panels) => ({ hconcat: panels, resolve })),
    1,
  );
}
