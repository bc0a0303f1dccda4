import { type Command, Option } from "commander";
import { InputError } from "../../lib/errors.js";
import { readText } from "../../lib/files.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { mapRuleKeys } from "../../theory/experiment/rule-keys.js";
import { type ExperimentInput, type ExperimentKey, INIT_KEYS, mergeInputs } from "../../theory/experiment/schema.js";

const FLAGS: Record<ExperimentKey, [flags: string, help: string]> = {
  activation: ["--activation <g>", "erf (default), relu, another name, or a formula in x"],
  teacherActivation: ["--teacher-activation <g>", "the teacher's activation (default: the student's)"],
  K: ["-K, --K <units>", "student hidden units"],
  M: ["-M, --M <units>", "teacher hidden units (default: K)"],
  T: ["-T, --T <matrix>", "teacher overlaps: [[…]], a diagonal […] or {diagonal: 1, offDiagonal: 0.3}"],
  a: ["-a, --a <list>", "teacher output weights (default: from the scaling)"],
  scaling: ["--scaling <name>", "output weights: unit (default), sqrt or mean"],
  eta: ["--eta <rate>", "learning rate η"],
  ...mapRuleKeys<[string, string]>(({ flag, help }) => [flag, help]),
  init: ["--init <mapping>", "the start, also as --init.R, .S, .Q, .C, .v (default: random weights at N)"],
  time: ["--time <t>", "end time, in steps/N"],
  times: ["--times <list>", "output times: 1,10,100 or a range such as 0:100:5 or 1:1e6:x2"],
  points: ["--points <count>", "number of output points"],
  N: ["-N, --N <dimension>", "input dimension"],
  runs: ["--runs <count>", "independent runs"],
  seed: ["--seed <integer>", "random seed (default: 0)"],
  alpha: ["--alpha <values>", "training-set size α"],
  beta: ["--beta <values>", "inverse temperature β"],
};

/** Adds a flag for every key, and shows those of `keys` in the help. */
export function addExperimentFlags(command: Command, keys: readonly ExperimentKey[]): void {
  for (const [key, [flags, help]] of Object.entries(FLAGS)) {
    command.addOption(new Option(flags, help).hideHelp(!keys.includes(key as ExperimentKey)));
  }
  command.addOption(new Option("--no-spherical").hideHelp());
  for (const key of INIT_KEYS) command.addOption(new Option(`--init.${key} <value>`).hideHelp());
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
  const init = await given(INIT_KEYS, "init.");
  // A result saved from --json repeats its run.
  const { experiment = base } = base as { experiment?: unknown };
  const merged = mergeInputs("version" in (base as object) ? experiment : base, await given(Object.keys(FLAGS)));
  return mergeInputs(merged, Object.keys(init).length ? { init } : {});
}
