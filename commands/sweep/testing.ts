import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of the one sweep in `parent`. */
export const sweepFolder = (parent) => join(parent, readdirSync(parent)[0]);

/** The paths of a sweep's files of results. */
export const resultFiles = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(folder, name));

/** The whole lines of those files. */
export const savedLines = (folder) =>
  resultFiles(folder).flatMap((path) => readFileSync(path, "utf8").split("\n").slice(0, -1));
