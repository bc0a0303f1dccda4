import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../lib/errors.js";
import { checkWritable, readText, systemReason, writeWhole } from "../../lib/files.js";

/** The SHA-256 of each file that we wrote. A file with any other content is the user's. */
const RECORD = ".committee-reproduce";

const hashOf = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

/** Makes the folder, and fails if writing `names` there would replace a file that is not ours. Returns our files' hashes. */
export function claimFolder(folder: string, names: readonly string[]): string[] {
  const record = join(folder, RECORD);
  let present: { name: string; hash: string | null }[];
  try {
    mkdirSync(folder, { recursive: true });
    present = names.flatMap((name) => {
      const entry = lstatSync(join(folder, name), { throwIfNoEntry: false });
      return entry ? [{ name, hash: entry.isFile() ? hashOf(readFileSync(join(folder, name))) : null }] : [];
    });
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === "EEXIST" ? "it is a file" : systemReason(error);
    throw new InputError(`Cannot use the folder ${JSON.stringify(folder)}: ${reason}.`);
  }
  checkWritable(record);
  const ours = existsSync(record) ? readText(record, 1e6).split(/\s+/) : [];
  const foreign = present.filter(({ hash }) => hash === null || !ours.includes(hash)).map(({ name }) => name);
  if (foreign.length) {
    throw new InputError(
      `Will not overwrite ${foreign.join(", ")} in ${folder}: not written by committee reproduce, or changed since. Choose another folder, or move what is there.`,
    );
  }
  return present.map(({ hash }) => hash as string);
}

/** Writes each file whole. The record comes first and keeps the old hashes, so a run that is stopped can be repeated. */
export async function fillFolder(folder: string, files: Record<string, string>): Promise<void> {
  const hashes = new Set([...claimFolder(folder, Object.keys(files)), ...Object.values(files).map(hashOf)]);
  await writeWhole(join(folder, RECORD), `${[...hashes].join("\n")}\n`);
  for (const [name, content] of Object.entries(files)) await writeWhole(join(folder, name), content);
}
