import { distinct } from "../../lib/arrays.js";
import {
  colourBy,
  type Figure,
  figure,
  GUIDE_STYLE,
  layer,
  linearAxis,
  logAxis,
  type Panel,
  panel,
} from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import {
  describeComparison,
  describeSetting,
  listedKeys,
  type SettingKey,
} from "../../verification/comparison/describe.js";
import type { GibbsComparison, GibbsSample } from "../../verification/comparison/gibbs.js";
import { stabilityDash } from "../branch-curves.js";
import { brokenShade } from "../broken-shade.js";
import { barColumns, errorAxis, errorBars, heading, settingAxis, spanOf, THEORY_COLOUR } from "./marks.js";

/** How a theory is drawn: it has one curve for each value of its `keys`, along its own α. */
interface Theory {
  name: keyof GibbsComparison["curves"];
  title: string;
  keys: ("K" | "beta")[];
  along: "alpha" | "alphaBeta";
  alphaTitle: string;
}

const FINITE: Theory = {
  ...{ name: "finiteReplica", title: "Replica theory at this K" },
  ...{ keys: ["K", "beta"], along: "alpha", alphaTitle: "α = P/(KN)" },
};
const HIGH_TEMPERATURE: Theory = {
  ...{ name: "highTemperature", title: "High-temperature theory, β → 0" },
  ...{ keys: ["K"], along: "alphaBeta", alphaTitle: "αβ = βP/(KN)" },
};
const REPLICA: Theory = {
  ...{ name: "replica", title: "Replica theory, K → ∞" },
  ...{ keys: ["beta"], along: "alpha", alphaTitle: "α = P/(KN)" },
};

const namesIn = (rows: readonly Row[], field: string): string[] => distinct(rows.map((row) => String(row[field])));

/** The samples on a theory's minima: ε_g, or R − S. */
function overlayPanel(result: GibbsComparison, theory: Theory, field: "epsilon" | "Delta"): Panel {
  const { samples } = result;
  const { along } = theory;
  const listed = listedKeys(result, ["K", "beta", "N"]);
  const family = theory.keys.filter((key) => listed.includes(key));
  const [isFamily, others] = [family.length > 0, listed.filter((other) => !family.some((key) => key === other))];
  const rows = samples.map((sample) => ({
    alpha: sample[along],
    series: describeSetting(sample, isFamily ? family : others) || "samples",
    kind: describeSetting(sample, others),
    ...barColumns(sample[field]),
  }));
  const lines = result.curves[theory.name].flatMap((curve, line) => {
    const [{ stability }, series] = [curve, describeSetting(curve, isFamily ? family : theory.keys)];
    return curve.points.map((point) => ({
      line,
      stability,
      series,
      alpha: point.alpha,
      value: point[field],
      replicaSymmetry: point.replicaSymmetry,
    }));
  });
  const x = logAxis("alpha", theory.alphaTitle, spanOf([...rows, ...lines], "alpha"));
  const y =
    field === "epsilon"
      ? errorAxis(spanOf([...rows, ...lines], "value", "high"))
      : linearAxis("value", "R − S", { nice: false, padding: 10 });
  const color = colourBy("series", namesIn(rows, "series"));
  const shape = isFamily && others.length ? colourBy("kind", namesIn(rows, "kind")) : undefined;
  const strokeDash = stabilityDash(lines, null);
  const drawn = lines.filter(({ value }) => field === "Delta" || Number(value) > 0);
  const curve = { x, y, strokeDash, detail: { field: "line" }, ...(isFamily && { color }) };
  return panel(
    [
      ...brokenShade(drawn, { x, y }),
      layer(drawn, { type: "line", color: THEORY_COLOUR, strokeWidth: 1.2 }, curve),
      ...errorBars(rows, { x, y, color, shape }),
    ],
    { title: heading(theory.title) },
  );
}

/** Each gap closes along its own key: that of a limit as K or 1/β grows, and that of the theory at this K as N does. */
const GAPS = {
  beta: {
    title: "temperature 1/β",
    theory: "highTemperature",
    name: "high-temperature",
    held: ["K", "N", "alphaBeta"],
  },
  K: { title: "hidden units K", theory: "replica", name: "K → ∞ replica", held: ["beta", "N", "alpha"] },
  N: { title: "input dimension N", theory: "finiteReplica", name: "finite-K replica", held: ["K", "beta", "alpha"] },
} as const;

/** The gap against one key, with a line through the samples that share the other keys and their branch. */
function gapPanel({ samples }: GibbsComparison, key: keyof typeof GAPS): Panel[] {
  const { title, theory, name, held } = GAPS[key];
  const varies = (other: SettingKey): boolean =>
    distinct(samples.map((sample) => describeSetting(sample, [other]))).length > 1;
  const keys = held.some(varies) ? held.filter(varies) : held;
  const rowOf = (sample: GibbsSample): Row[] => {
    const [state, at] = [sample[theory], key === "beta" ? 1 / sample.beta : sample[key]];
    return state ? [{ at, series: describeSetting(sample, keys), branch: state.branch, ...barColumns(state.gap) }] : [];
  };
  const all = samples.flatMap(rowOf);
  const joined = all.filter((row) => all.some(({ series, at }) => series === row.series && at !== row.at));
  const rows = joined.length ? joined : all;
  if (!rows.length) return [];
  const x = settingAxis("at", title, spanOf(rows, "at"));
  const y = {
    ...linearAxis("value", "ε_g/theory − 1", { zero: true, padding: 10 }),
    axis: { format: "~%", tickCount: 6 },
  };
  const color = colourBy("series", namesIn(rows, "series"));
  const layers = [
    layer([{ value: 0 }], { type: "rule", ...GUIDE_STYLE }, { y }),
    layer(rows, { type: "line", strokeWidth: 1 }, { x, y, color, detail: { field: "branch" } }),
    ...errorBars(rows, { x, y, color }),
  ];
  return [panel(layers, { title: heading(`Gap to the ${name} theory`) })];
}

/** The samples on each theory's curves, and the gap against each of 1/β, K and N that has several values. */
export function gibbsFigure(result: GibbsComparison): Figure {
  const theories = [FINITE, HIGH_TEMPERATURE, REPLICA].filter(({ name }) => result.curves[name].length);
  const panels = [
    ...theories.map((theory) => overlayPanel(result, theory, "epsilon")),
    overlayPanel(result, theories[0] ?? FINITE, "Delta"),
    ...listedKeys(result, ["beta", "K", "N"]).flatMap((key) => gapPanel(result, key)),
  ];
  const listed = listedKeys(result, ["beta", "N"]);
  const fixed = describeSetting(
    result.samples[0],
    (["beta", "N"] as const).filter((key) => !listed.includes(key)),
  );
  const isBroken = result.curves.finiteReplica.some(({ points }) =>
    points.some((point) => point.replicaSymmetry === "broken"),
  );
  const subtitle = `Lines: the theory, dashed where metastable${isBroken ? ", shaded where replica symmetry is broken" : ""}. Dots: thermal averages${fixed && ` at ${fixed}`}, with standard errors over the runs.`;
  return figure({ text: describeComparison(result), subtitle, offset: 14 }, panels, panels.length === 4 ? 2 : 3);
}
