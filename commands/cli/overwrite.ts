import { fstatSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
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

/** Refuses a command line on which an output would replace an input, or another output. */
export function checkOutputs(command: Command): void {
  const flags = command.opts();
  const taken = new Map<string | undefined, string>();
  for (const word of command.processedArgs.flat()) taken.set(identityAt(word), `the input ${word}`);
  const outputs = [
    { name: "the standard output", file: identity(fstatSync(1)) },
    ...OUTPUTS.filter((flag) => flags[flag] !== undefined).map((flag) => ({
      name: `--${flag} ${flags[flag]}`,
      file: identityAt(flags[flag]) ?? resolve(flags[flag]),
    })),
  ];
  for (const { name, file } of outputs) {
    if (file && taken.has(file)) {
      throw new InputError(`Will not write ${name}: it is the same file as ${taken.get(file)}. Choose another name.`);
    }
    taken.set(file, name);
  }
}
