import { tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { countOf } from "../../lib/format.js";
import { paragraphs, toText } from "../../lib/table.js";
import { gridSize } from "../../theory/experiment/grid.js";
import type { Output } from "../cli/output.js";
import { describeFixed } from "./figure.js";
import { assess } from "./needs.js";
import type { SweepInput } from "./options.js";
import { makePlan } from "./plan.js";
import { assemble, sweepRows } from "./result.js";

/** A sweep's points, checked as for a run. Nothing is computed or saved. */
export async function listOutput(command: string, input: SweepInput): Promise<Output> {
  const { plan, notes } = makePlan(command, input);
  const size = gridSize(plan);
  await assess(
    plan,
    tabulate(size, (point) => point),
  );
  const result = { ...assemble(plan, new Map()), notes };
  const rows = sweepRows(result).map(({ status: _status, reason: _reason, ...keys }, point) => ({ point, ...keys }));
  const heading = [`Sweep of ${plan.command} at ${countOf(size, "point")}, not run`, describeFixed(result)];
  return {
    result,
    text: () => paragraphs(heading.filter(Boolean).join(": "), toText(rows)),
    rows: () => rows,
    figure() {
      throw new InputError("--list: has no figure.");
    },
  };
}
