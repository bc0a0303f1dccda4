import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { parseExperiment } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import { compute } from "./compute.js";
import { FILE_NAMES, reproductionFiles } from "./files.js";
import type { ReproductionResult } from "./result.js";
import { FULL, QUICK } from "./settings.js";

export interface ReproductionInput {
  /** Fewer runs and fewer α. */
  quick?: boolean;
  seed?: number | string;
}

export interface ReproductionOptions extends RunOptions {
  /** Where the page, the figures and their data go. Without it, nothing is written. */
  folder?: string;
}

const QUICK_NOTE = "This is the quick version, with few runs and few α, so its error bars and verdicts are rough.";

/**
 * Repeats the report's experiments, and sets the theory beside them.
 * @example const { numbers } = await reproduce({ quick: true }, { folder: "reproduction" });
 */
export async function reproduce(
  input: ReproductionInput = {},
  options: ReproductionOptions = {},
): Promise<ReproductionResult> {
  const { quick = false, seed: givenSeed, ...others } = input;
  const [unknown] = Object.keys(others);
  if (unknown) throw new InputError(`${unknown}: is not a key of reproduce, which takes quick and seed.`);
  if (typeof quick !== "boolean") throw new InputError("quick: must be true or false.");
  const { seed } = parseExperiment({ seed: givenSeed });
  const { folder } = options;
  const { claimFolder, fillFolder } = await import("./folder.js");
  if (folder !== undefined) claimFolder(folder, FILE_NAMES);

  const parts = await compute(quick ? QUICK : FULL, seed, options);
  const result = { experiment: { quick, seed }, version, notes: quick ? [QUICK_NOTE] : [], ...parts };
  if (folder !== undefined) await fillFolder(folder, await reproductionFiles(result));
  return result;
}
