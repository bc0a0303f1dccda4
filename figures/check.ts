import { type Axis, type Encoding, type Figure, figure, layer, PALETTE, panel } from "../lib/figure.js";
import { summaryOf, titleOf, verdictOf } from "../verification/derivations/report.js";
import { type CheckResult, claimsOf } from "../verification/derivations/result.js";

const MOST_DIGITS = 60;
const MOST_CLAIMS = 150;

/** To how many digits the two sides of each claim agree. */
export function checkFigure(result: CheckResult): Figure {
  const claims = claimsOf(result.lines);
  const cut = claims.length > MOST_CLAIMS ? ` The first ${MOST_CLAIMS} are shown.` : "";
  const rows = claims.slice(0, MOST_CLAIMS).map((claim) => ({
    claim: `${claim.line}: ${claim.reading.length > 48 ? `${claim.reading.slice(0, 47)}…` : claim.reading}`,
    digits: claim.residual === null ? null : Math.max(0, Math.min(MOST_DIGITS, -Math.log10(claim.residual))),
    verdict: verdictOf(claim),
  }));
  const colours = {
    "Verified numerically": 0,
    "Holds at the fixed point": 2,
    "Holds at the saddle point": 5,
    Fails: 1,
    "Fails, as expected": 4,
    Undecided: 7,
    "Verified numerically, but marked wrong": 3,
  };
  const present = Object.entries(colours).filter(([verdict]) => rows.some((row) => row.verdict === verdict));
  const scale = { domain: present.map(([verdict]) => verdict), range: present.map(([, index]) => PALETTE[index]) };
  const shared: Encoding = {
    y: {
      field: "claim",
      type: "nominal",
      title: null,
      scale: { domain: rows.map(({ claim }) => claim) },
      axis: { labelLimit: 420 },
    },
    color: { field: "verdict", type: "nominal", title: null, scale },
  };
  const x: Axis = {
    field: "digits",
    type: "quantitative",
    title: `digits of agreement (${MOST_DIGITS} or more at right)`,
    scale: { domain: [0, MOST_DIGITS] },
  };
  const layers = [
    layer(
      rows.filter(({ digits }) => digits !== null),
      { type: "circle", size: 70, opacity: 1 },
      { ...shared, x },
    ),
    layer(
      rows.filter(({ digits }) => digits === null),
      { type: "text", text: "no residual", x: { expr: "width / 2" } },
      shared,
    ),
  ];
  return figure(
    { text: titleOf(result), subtitle: summaryOf(result) + cut },
    [panel(layers, { height: 16 * rows.length + 8 })],
    1,
  );
}
