import {
  colourBy,
  type Encoding,
  type Figure,
  figure,
  layer,
  linearAxis,
  type Panel,
  panel,
  type Style,
} from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import { describeModel } from "../theory/model/model.js";
import type { FixedPointsResult } from "../theory/online/fixed-points.js";
import type { Place } from "../theory/online/streamlines.js";

const LABELS = ["plateau", "specialized", "anti-specialized", "other"];
const SIDE = 320;
const ARROW = "M0,-1L0.65,0.9L0,0.45L-0.65,0.9Z";

/** Arrowheads at even distances along a path, in a square panel whose axes span `width` and `height`. */
function arrowsOn(path: Place[], width: number, height: number): Row[] {
  let travelled = 0.1;
  return path.slice(1).flatMap((place, i) => {
    const [dx, dy] = [
      (place.specialization - path[i].specialization) / width,
      (place.alignment - path[i].alignment) / height,
    ];
    travelled += Math.hypot(dx, dy);
    if (travelled < 0.2) return [];
    travelled = 0;
    return [{ ...place, angle: (Math.atan2(dx, dy) * 180) / Math.PI }];
  });
}

function portrait(result: FixedPointsResult, style: Encoding): Panel {
  const { streamlines: paths, experiment } = result;
  const K = Number(experiment.K);
  const dots = result.points.map(({ R, S, label, stable }) => ({
    specialization: R - S,
    alignment: R + (K - 1) * S,
    label,
    stability: stable ? "stable" : "unstable",
  }));
  // With two units the mirror image of a fixed point is one too.
  if (K === 2) dots.push(...dots.map((dot) => ({ ...dot, specialization: -dot.specialization })));
  const extent = (key: keyof Place): number[] => {
    const values = [...paths.flat(), ...dots].map((place) => place[key]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [low - 0.05 * (high - low), high + 0.05 * (high - low)];
  };
  const [across, up] = [extent("specialization"), extent("alignment")];
  const x = linearAxis("specialization", "specialization R − S", { domain: across, nice: false });
  const y = linearAxis("alignment", "total overlap R + (K − 1)S", { domain: up, nice: false });
  const lines = paths.flatMap((path, line) => path.map((place, order) => ({ ...place, line, order })));
  const arrows = paths.flatMap((path) => arrowsOn(path, across[1] - across[0], up[1] - up[0]));
  return panel(
    [
      layer(
        lines,
        { type: "line", color: "#999", strokeWidth: 0.8 },
        { x, y, detail: { field: "line" }, order: { field: "order" } },
      ),
      layer(
        arrows,
        { type: "point", shape: ARROW, filled: true, color: "#777", size: 70, opacity: 1 },
        { x, y, angle: { field: "angle", type: "quantitative", scale: null } },
      ),
      layer(dots, { type: "point", filled: true, size: 110, opacity: 1 }, { x, y, ...style }),
    ],
    { width: SIDE, height: SIDE },
  );
}

/** The site-symmetric flow, projected on a plane, with its fixed points; or, where there is no such plane, the eigenvalues. */
export function fixedPointsFigure(result: FixedPointsResult): Figure {
  const { experiment, points, nearest } = result;
  const shape: Style = {
    field: "stability",
    type: "nominal",
    title: null,
    scale: { domain: ["stable", "unstable"], range: ["circle", "diamond"] },
  };
  const style = { color: colourBy("label", LABELS), shape };
  const title = `Fixed points: ${describeModel(experiment)}`;
  if (result.streamlines.length) return figure(title, [portrait(result, style)]);
  const rows = (points.length || !nearest ? points : [nearest]).flatMap(
    ({ label, stable, eigenvalues, escapeRate }) => {
      const rates = (eigenvalues ?? []).map(({ real }) => real);
      // The fastest mode may be one that breaks the symmetry, which the eigenvalues leave out.
      if (escapeRate > rates[0]) rates.unshift(escapeRate);
      return rates.map((real, i) => ({ rank: i + 1, real, label, stability: stable ? "stable" : "unstable" }));
    },
  );
  const x = { ...linearAxis("rank", "mode", { padding: 12 }), axis: { tickMinStep: 1 } };
  const y = linearAxis("real", "real part of the eigenvalue", { zero: true, padding: 12 });
  const zero = layer([{ real: 0 }], { type: "rule", color: "#999" }, { y });
  return figure(title, [
    panel([zero, layer(rows, { type: "point", filled: true, size: 50, opacity: 1 }, { x, y, ...style })]),
  ]);
}
