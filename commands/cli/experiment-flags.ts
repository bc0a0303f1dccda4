import { type Command, Option } from "commander";
import { InputError } from "../../lib/errors.js";
import type { Figure } from "../../lib/figure.js";
import { readRecord } from "../../lib/figure-file.js";
import { metaOf } from "../../lib/figure-record.js";
import { readText } from "../../lib/files.js";
import { KEYS } from "../../theory/experiment/keys.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import {
  EXPERIMENT_KEYS,
  type ExperimentInput,
  type ExperimentKey,
  keyOf,
  mergeInputs,
} from "../../theory/experiment/schema.js";
import { splitSection } from "./figure-flags.js";
import type { SavedResult } from "./saved-result.js";

type Keyed = Record<string, unknown>;

/** The keys whose parts have flags of their own, such as `--init.Q`. */
const DOTTED = ["init", "spectrum"] as const;

/** Adds a flag for every key, and shows those of `keys` in the help. */
export function addExperimentFlags(command: Command, keys: readonly ExperimentKey[]): void {
  for (const key of EXPERIMENT_KEYS) {
    const { flag, help, form } = keyOf(key);
    command.addOption(new Option(flag, help).hideHelp(!keys.includes(key)));
    if (form === "switch") command.addOption(new Option(flag.replace("--", "--no-")).hideHelp());
  }
  for (const key of DOTTED) {
    for (const part of Object.keys(KEYS[key].parts))
      command.addOption(new Option(`--${key}.${part} <value>`).hideHelp());
  }
  if (keys.includes("stages"))
    command.option("--continue", "carry the saved result on to a later --time, with any new settings");
}

async function readYaml(text: string, source: string): Promise<unknown> {
  return (await import("../../theory/experiment/text.js")).readExperimentText(text, source);
}

/** The keys among `flags`, as an experiment. */
async function flagInput(flags: Keyed): Promise<Keyed> {
  const given = async (keys: readonly string[], prefix = ""): Promise<Keyed> => {
    const values: Keyed = {};
    for (const key of keys) {
      const value = flags[prefix + key];
      if (value === undefined) continue;
      values[key] =
        typeof value === "string" && /^\s*[[{]/.test(value) ? await readYaml(value, `--${prefix}${key}`) : value;
    }
    return values;
  };
  const dotted: Keyed = {};
  for (const key of DOTTED) {
    const parts = await given(Object.keys(KEYS[key].parts), `${key}.`);
    if (Object.keys(parts).length) dotted[key] = parts;
  }
  return mergeInputs(await given(EXPERIMENT_KEYS), dotted);
}

/** The mapping in a file. A long one can only be a saved result, for which the YAML reader would be too slow. */
async function readMapping(file: string): Promise<object> {
  const text = readRecord(file) ?? readText(file, LIMITS.resultBytes);
  // A command that failed leaves an empty file or pipe, which must not stand for the defaults.
  if (!text.trim()) throw new InputError(`${file}: is empty.`);
  let mapping: unknown;
  try {
    mapping = text.length > LIMITS.fileBytes ? JSON.parse(text) : await readYaml(text, file);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new InputError(`${file}: is above the limit of ${LIMITS.fileBytes} characters, and is not whole JSON.`);
  }
  if (mapping instanceof Object) return metaOf(mapping as Figure).record ?? mapping;
  throw new InputError(`${file}: must hold lines of the form "key: value", such as "K: 3".`);
}

async function continuedFrom(file: string | undefined, changes: Keyed): Promise<ExperimentInput> {
  const saved = file === undefined ? undefined : await readMapping(file);
  if (!(await import("./saved-result.js")).isSavedResult(saved) || !("notes" in saved)) {
    throw new InputError("--continue: needs a file with a result that --json saved.");
  }
  return (await import("../../theory/experiment/continued.js")).continued(saved as SavedResult, changes);
}

/** The experiment of a file, if there is one, with the flags on top. A saved result may add flags of its command. */
export async function readExperiment(
  file: string | undefined,
  flags: Keyed,
): Promise<{ input: ExperimentInput; flags: Keyed }> {
  const overrides = await flagInput(flags);
  if (flags.continue) return { input: await continuedFrom(file, overrides), flags };
  if (file === undefined) return { input: overrides, flags };
  const { section, rest: base } = splitSection(await readMapping(file), file);
  const { isSavedResult, originalExperiment, originalFlags } = await import("./saved-result.js");
  if (!isSavedResult(base)) return { input: mergeInputs(base, overrides), flags: { ...flags, section } };
  const original = await originalExperiment(base, { isChanged: Object.keys(overrides).length > 0 });
  return { input: mergeInputs(original, overrides), flags: { ...originalFlags(base, overrides), ...flags, section } };
}
