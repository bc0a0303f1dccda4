import { type Command, Option } from "commander";
import { InputError } from "../../lib/errors.js";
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

const INIT_PARTS = Object.keys(KEYS.init.parts);

/** Adds a flag for every key, and shows those of `keys` in the help. */
export function addExperimentFlags(command: Command, keys: readonly ExperimentKey[]): void {
  for (const key of EXPERIMENT_KEYS) {
    const { flag, help, form } = keyOf(key);
    command.addOption(new Option(flag, help).hideHelp(!keys.includes(key)));
    if (form === "switch") command.addOption(new Option(flag.replace("--", "--no-")).hideHelp());
  }
  for (const part of INIT_PARTS) command.addOption(new Option(`--init.${part} <value>`).hideHelp());
}

async function readYaml(text: string, source: string): Promise<unknown> {
  return (await import("../../theory/experiment/text.js")).readExperimentText(text, source);
}

/** The experiment of a file, if there is one, with the flags on top. */
export async function readExperiment(
  file: string | undefined,
  flags: Record<string, unknown>,
): Promise<ExperimentInput> {
  const given = async (keys: readonly string[], prefix = ""): Promise<Record<string, unknown>> => {
    const values: Record<string, unknown> = {};
    for (const key of keys) {
      const value = flags[prefix + key];
      if (value === undefined) continue;
      values[key] =
        typeof value === "string" && /^\s*[[{]/.test(value) ? await readYaml(value, `--${prefix}${key}`) : value;
    }
    return values;
  };
  const base = file === undefined ? {} : await readYaml(readText(file, LIMITS.fileBytes), file);
  if (typeof base !== "object")
    throw new InputError(`${file}: must hold lines of the form "key: value", such as "K: 3".`);
  // A result saved from --json repeats its run.
  const { experiment = base } = base as { experiment?: unknown };
  const merged = mergeInputs("version" in (base as object) ? experiment : base, await given(EXPERIMENT_KEYS));
  const init = await given(INIT_PARTS, "init.");
  return mergeInputs(merged, Object.keys(init).length ? { init } : {});
}
