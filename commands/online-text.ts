import { formatNumber } from "../lib/format.js";
import { type Row, thin, toText } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type {
  DynamicsResult,
  FixedPoint,
  FixedPointsResult,
  PlateauResult,
  PlateauScan,
  RatesResult,
} from "../theory/online/index.js";

const paragraphs = (...parts: (string | false | undefined | null)[]): string => parts.filter(Boolean).join("\n\n");
const matrixText = (name: string, rows: number[][]): string =>
  toText(rows.map((row, i) => ({ [name]: i + 1, ...Object.fromEntries(row.map((value, n) => [`${n + 1} `, value])) })));

export function plateauText(result: PlateauResult | PlateauScan): string {
  const { experiment } = result;
  const heading = `Plateau: ${describeModel(experiment)}`;
  const rate = experiment.eta === undefined ? "escape rate/η" : "escape rate";
  const named = ({ R, S, Q, C, epsilon, escapeRate, v }: Partial<PlateauResult>): Row => ({
    R_pl: R,
    S_pl: S,
    Q_pl: Q,
    C_pl: C,
    ...(Number(experiment.etaOutput) > 0 && { v_pl: v }),
    ε_pl: epsilon,
    [rate]: escapeRate,
  });
  if ("points" in result) {
    const rows = result.points.map(({ K, M, eta, reason, ...state }) => {
      const { S_pl, ...values } = named(state);
      return { K, ...(K !== M && { M }), ...(eta !== null && { η: eta }), ...values, ...(reason && { "": reason }) };
    });
    return paragraphs(heading, toText(rows, 7));
  }
  const closed = result.closedForm && named(result.closedForm);
  const rows = Object.entries(named(result)).map(([name, value]) => ({
    "": name,
    "from the flow": value,
    ...(closed && { "closed form": closed[name] }),
  }));
  const length = result.predictedLength;
  const unit = experiment.eta === undefined ? "/η" : "";
  return paragraphs(
    heading,
    toText(rows, 10),
    length !== undefined &&
      `At N = ${experiment.N} a symmetric start stays for ln N/(2·rate) = ${formatNumber(length, 4)}${unit}, plus a constant.`,
  );
}

function stayText({ plateau }: DynamicsResult): string | null {
  if (!plateau) return null;
  const { R, Q, epsilon, entry, exit, length } = plateau;
  const values = `Plateau: R_pl = ${formatNumber(R)}, Q_pl = ${formatNumber(Q)}, ε_pl = ${formatNumber(epsilon)}.`;
  if (entry === null) return `${values} This curve does not come within 10% of it.`;
  const from = `from t = ${formatNumber(entry, 5)}`;
  if (exit === null) return `${values}\nThe curve is on it ${from}, and has not fallen below it by the end.`;
  return `${values}\nThe curve is on it ${from} to t = ${formatNumber(exit, 5)}, a length of ${formatNumber(length ?? 0, 5)}.`;
}

export function dynamicsText(result: DynamicsResult): string {
  const rows = thin(result.points, result.experiment.times ? 21 : 11).map((point) => {
    const row = { time: point.time, ε_g: point.epsilon };
    if ("S" in point) return { ...row, R: point.R, S: point.S, Q: point.Q, C: point.C };
    const [overlaps, norms] = [point.R.flat(), point.Q.map((line, i) => line[i])];
    return {
      ...row,
      "least R_in": Math.min(...overlaps),
      "largest R_in": Math.max(...overlaps),
      "least Q_ii": Math.min(...norms),
      "largest Q_ii": Math.max(...norms),
    };
  });
  const hidden =
    rows.length < result.points.length &&
    `${rows.length} of ${result.points.length} times are shown; --csv and --json have all.`;
  return paragraphs(`On-line ODEs: ${describeModel(result.experiment)}`, toText(rows), stayText(result), hidden);
}

function eigenvalueText({ eigenvalues }: FixedPoint<unknown>): string {
  const text = ({ real, imaginary }: { real: number; imaginary: number }): string =>
    formatNumber(real, 5) + (imaginary ? `${imaginary > 0 ? "+" : ""}${formatNumber(imaginary, 3)}i` : "");
  return eigenvalues
    ? eigenvalues.slice(0, 8).map(text).join(", ") + (eigenvalues.length > 8 ? ", …" : "")
    : "none: the flow has no derivative here";
}

export function fixedPointsText({ experiment, points, nearest }: FixedPointsResult): string {
  const heading = `Fixed points: ${describeModel(experiment)}${experiment.eta === undefined ? "; eigenvalues per unit η" : ""}`;
  const clean = (value: number): number => (Math.abs(value) < 1e-13 ? 0 : value);
  if (nearest && !("S" in nearest)) {
    const summary = `Nearest to init: ${nearest.label}, ${nearest.stable ? "stable" : "unstable"}, ε_g = ${formatNumber(clean(nearest.epsilon))}`;
    const matrices = (["R", "Q"] as const).map((name) =>
      matrixText(
        name,
        nearest[name].map((row) => row.map(clean)),
      ),
    );
    return paragraphs(heading, summary, ...matrices, `Eigenvalues: ${eigenvalueText(nearest)}`);
  }
  const rows = points.map((point) => ({
    "": point === nearest ? `${point.label} (nearest)` : point.label,
    ...Object.fromEntries((["R", "S", "Q", "C"] as const).map((key) => [key, clean(point[key])])),
    ...(Number(experiment.etaOutput) > 0 && { v: point.v }),
    ε_g: clean(point.epsilon),
    stable: point.stable ? "yes" : "no",
    eigenvalues: eigenvalueText(point),
  }));
  return paragraphs(heading, toText(rows), "Stability is within the site-symmetric system.");
}

export function ratesText({ experiment, criticalEta, optimalEta, optimalDecayRate, points }: RatesResult): string {
  const shown = experiment.eta === undefined ? points.filter((_, i) => i % 5 === 4) : points;
  return paragraphs(
    `Final convergence: ${describeModel(experiment)}`,
    `critical η  ${formatNumber(criticalEta)}\nfastest η   ${formatNumber(optimalEta)}, at which ε_g ∝ exp(−${formatNumber(optimalDecayRate)} t)`,
    toText(
      shown.map(({ eta, decayRate, residualError }) => ({
        η: eta,
        "decay rate": decayRate,
        "residual ε_g": residualError,
      })),
    ),
  );
}
