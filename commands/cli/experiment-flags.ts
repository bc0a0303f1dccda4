import { dirname } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../lib/errors.js";
import type { Figure } from "../../lib/figure.js";
import { metaOf } from "../../lib/figure-record.js";
import { experimentText } from "../../lib/file-text.js";
import { readBytes } from "../../lib/files.js";
import { KEYS } from "../../theory/experiment/keys.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import {
  EXPERIMENT_KEYS,
  type ExperimentInput,
  type ExperimentKey,
  INPUT_KEYS,
  keyOf,
} from "../../theory/experiment/schema.js";
import { WEIGHTS_PARTS } from "../../theory/experiment/weights.js";
import { type Layer, readLayers } from "./data-files.js";
import { splitSection } from "./figure-flags.js";
import type { SavedResult } from "./saved-result.js";

type Keyed = Record<string, unknown>;

/** The keys whose parts have flags of their own, such as `--init.Q`. */
const DOTTED = {
  init: Object.keys(KEYS.init.parts),
  spectrum: Object.keys(KEYS.spectrum.parts),
  weights: WEIGHTS_PARTS,
};

/** Adds a flag for every key, and shows those of `keys` in the help. */
export function addExperimentFlags(command: Command, keys: readonly ExperimentKey[]): void {
  for (const key of EXPERIMENT_KEYS) {
    const { flag, help, form } = keyOf(key);
    command.addOption(command.createOption(flag, help).hideHelp(!keys.includes(key)));
    if (form === "switch") command.addOption(command.createOption(flag.replace("--", "--no-")).hideHelp());
  }
  for (const [key, parts] of Object.entries(DOTTED)) {
    for (const part of parts) command.addOption(command.createOption(`--${key}.${part} <value>`).hideHelp());
  }
  const starts = {
    "--init.time <t>": "with --init run.json or run.csv: the point to start from (default: the last)",
    "--weights <mapping>": "weight files, also as --weights.student, .teacher and .normalization (sqrtN or none)",
  };
  for (const [flag, help] of Object.entries(starts))
    command.addOption(command.createOption(flag, help).hideHelp(!keys.includes("init")));
  const added = (group: string, groups: string[] = []): string[] => [...groups, group];
  command.option("--pair <keys>", "listed keys that advance together, such as K,eta; repeat for more groups", added);
  if (keys.includes("stages"))
    command.option("--continue", "carry the saved result on to a later --time, with any new settings");
}

async function readYaml(text: string, source: string): Promise<unknown> {
  return (await import("../../theory/experiment/text.js")).readExperimentText(text, source);
}

/** The keys among `flags`: the whole ones, and on top of them the parts. */
async function flagLayers(flags: Keyed): Promise<Layer[]> {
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
  for (const [key, names] of Object.entries(DOTTED)) {
    const parts = await given(names, `${key}.`);
    if (Object.keys(parts).length) dotted[key] = parts;
  }
  return [await given(INPUT_KEYS), dotted].map((keys) => ({ keys, folder: "." }));
}

/** The mapping in a file. A long one can only be a saved result, for which the YAML reader would be too slow. */
async function readMapping(file: string): Promise<object> {
  const text = experimentText(readBytes(file, LIMITS.resultBytes), file);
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

/**
 * The experiment of a file, if there is one, with the flags on top. A saved result may add flags of its command.
 * `onRead` is told of each file that the experiment names.
 */
export async function readExperiment(
  file: string | undefined,
  flags: Keyed,
  onRead: (path: string) => void = () => {},
): Promise<{ input: ExperimentInput; flags: Keyed }> {
  const layers = await flagLayers(flags);
  const overrides: Keyed = Object.assign({}, ...layers.map(({ keys }) => keys));
  const options = { time: flags["init.time"], readMapping, onRead };
  const onTopOf = (keys: object) => readLayers([{ keys, folder: dirname(file ?? ".") }, ...layers], options);
  if (flags.continue) return { input: await continuedFrom(file, await onTopOf({})), flags };
  if (file === undefined) return { input: await onTopOf({}), flags };
  const { section, rest: base } = splitSection(await readMapping(file), file);
  const { isSavedResult, originalExperiment, originalFlags } = await import("./saved-result.js");
  if (!isSavedResult(base)) return { input: await onTopOf(base), flags: { ...flags, section } };
  const original = await originalExperiment(base, { isChanged: Object.keys(overrides).length > 0 });
  return { input: await onTopOf(original), flags: { ...originalFlags(base, overrides), ...flags, section } };
}
