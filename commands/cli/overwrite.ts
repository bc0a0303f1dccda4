import { existsSync, fstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../lib/errors.js";

/** The flags that name a file to write. */
const OUTPUTS = ["plot", "out"];

/** What two names of one file have in common, through any link. Terminals and pipes have nothing to lose. */
const identity = (stats: Stats): string | undefined => (stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined);

function identityAt(path: string): string | undefined {
  try {
    return identity(statSync(path));
  } catch {
    // A word such as a claim need not be a path at all.
    return undefined;
  }
}

const sameFileError = (output: string, other: string | undefined): InputError =>
  new InputError(`Will not write ${output}: it is the same file as ${other}. Choose another name.`);

/** Refuses flags whose output would replace a file that the experiment names. */
export function checkInput(path: string, flags: Record<string, unknown>): void {
  const file = identityAt(path);
  const flag = OUTPUTS.find((flag) => file && flags[flag] !== undefined && identityAt(String(flags[flag])) === file);
  if (flag) throw sameFileError(`--${flag} ${flags[flag]}`, `the input ${path}`);
}

/** Refuses a command line on which an output would replace an input, another output or part of a saved sweep. */
export async function checkOutputs(command: Command): Promise<void> {
  const flags = command.opts();
  for (const flag of OUTPUTS.filter((flag) => flags[flag] !== undefined && existsSync(flags[flag]))) {
    const path = realpathSync(flags[flag]);
    if ((await import("../sweep/store.js")).isSweepFile(dirname(path), basename(path))) {
      throw new InputError(
        `Will not write --${flag} ${flags[flag]}: it is part of a saved sweep. Choose another name.`,
      );
    }
  }
  const taken = new Map<string | undefined, string>();
  for (const word of [command.processedArgs, flags.overlay ?? []].flat(2))
    taken.set(identityAt(word), `the input ${word}`);
  const outputs = [
    { name: "the standard output", file: identity(fstatSync(1)) },
    ...OUTPUTS.filter((flag) => flags[flag] !== undefined).map((flag) => ({
      name: `--${flag} ${flags[flag]}`,
      file: identityAt(flags[flag]) ?? resolve(flags[flag]),
    })),
  ];
  for (const { name, file } of outputs) {
    if (file && taken.has(file)) throw sameFileError(name, taken.get(file));
    taken.set(file, name);
  }
}
