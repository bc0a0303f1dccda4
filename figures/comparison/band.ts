import { type Encoding, type Layer, layer, type Mark } from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";

export const BAND_CAPTION = "Dashed: the predicted band of 10% to 90% of runs.";

/** The edges of predicted bands, from rows with a `low` and a `high`, as dashed lines of their `value`. */
export function bandEdges(rows: readonly Row[], encoding: Encoding): Layer {
  const edges = rows.flatMap((row) => ["low", "high"].map((edge) => ({ ...row, edge, value: row[edge] })));
  const mark: Mark = { type: "line", strokeWidth: 1, strokeDash: [4, 2], clip: true };
  return layer(edges, mark, { ...encoding, detail: { field: "edge" } });
}
