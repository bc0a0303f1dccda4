import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ComputationError, InputError } from "../../lib/errors.js";
import { checkWritable, readText, systemReason, writeWhole } from "../../lib/files.js";
import { toJson } from "../../lib/format.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { fromJson, type Outcome, type Plan } from "./outcome.js";

// docs/sweeps.md specifies this format. A change to it needs a new version, and older ones must still be read.
const FORMAT = "soft-committee sweep";
/** Version 2 adds `pair`, without which a reader would give the points other values. */
const formatOf = ({ pair }: Plan) => ({ format: FORMAT, formatVersion: pair ? 2 : 1 });
const MANIFEST = "sweep.json";
const RESULTS = /^results-.*\.jsonl$/;
const TASKS = /^sweep-[0-9a-f]{16}-[0-9a-f]{8}\.json$/;
const LINE = /^\{"check":"([0-9a-f]{16})","outcome":(.*)\}$/s;

/** The folder of one sweep. Its `id` is a digest of the manifest, so it differs for any other experiment or version. */
export interface Store {
  folder: string;
  id: string;
}

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** One of the JSON files in a sweep's folder. */
export function readJson<Value>(path: string): Value {
  const text = readText(path, LIMITS.resultBytes);
  try {
    return fromJson(text);
  } catch {
    throw new InputError(`${path}: is cut short or damaged, and is no longer JSON.`);
  }
}

/** The result of an operation on a sweep's folder, whose failure is put in a user's words. */
function inFolder<Value>(folder: string, operation: () => Value): Value {
  try {
    return operation();
  } catch (error) {
    const isFull = ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "");
    throw new (isFull ? ComputationError : InputError)(`Cannot use ${folder} for a sweep: ${systemReason(error)}.`);
  }
}

/** A saved sweep's folder, with the plan that it was made for. */
export function openStore(folder: string): { store: Store; plan: Plan } {
  const manifest = readJson<Plan & ReturnType<typeof formatOf>>(join(folder, MANIFEST));
  const { format, formatVersion, ...plan } = { ...manifest };
  if (format !== FORMAT || formatVersion !== formatOf(plan).formatVersion) {
    throw new InputError(`${folder}: is not a saved sweep in version 1 or 2 of the format.`);
  }
  return { store: { folder, id: digest(toJson(manifest)) }, plan };
}

/** Whether a file is the manifest, the results or a list of Slurm tasks of a saved sweep. */
export function isSweepFile(folder: string, name: string): boolean {
  if (name !== MANIFEST && !RESULTS.test(name) && !TASKS.test(name)) return false;
  try {
    return Boolean(openStore(folder));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The plan's own folder inside `parent`, made if it is new. */
export async function createStore(parent: string, plan: Plan): Promise<Store> {
  const manifest = toJson({ ...formatOf(plan), ...plan });
  const id = digest(manifest);
  const folder = join(parent, `${plan.command}-${id}`);
  const names = inFolder(folder, () => {
    mkdirSync(folder, { recursive: true });
    return readdirSync(folder);
  });
  const path = join(folder, MANIFEST);
  // A manifest is written under a longer name first, which a kill or a second copy of the sweep may leave in sight.
  const isNew = names.every((name) => name.startsWith(`${MANIFEST}.`));
  // One that was cut short, as by a copy to a full disk, is mended. Each result's own check shows that it belongs here.
  const isCut = names.includes(MANIFEST) && manifest.startsWith(readText(path, LIMITS.resultBytes));
  if (isNew || isCut) await writeWhole(path, `${manifest}\n`);
  else if (!names.includes(MANIFEST) || openStore(folder).store.id !== id) {
    throw new InputError(`save: ${folder} holds something other than this sweep. Move it, or save elsewhere.`);
  }
  return { folder, id };
}

/** The saved outcomes by point. A line that is torn, damaged or from another sweep fails its check and is passed over. */
export function readOutcomes({ folder, id }: Store): Map<number, Outcome> {
  const outcomes = new Map<number, Outcome>();
  const names = inFolder(folder, () => readdirSync(folder)).filter((name) => RESULTS.test(name));
  for (const name of names.sort()) {
    for (const line of inFolder(folder, () => readFileSync(join(folder, name), "utf8")).split(/\r?\n/)) {
      const [, check, text] = LINE.exec(line) ?? [];
      if (check !== digest(id + text)) continue;
      const outcome = fromJson<Outcome>(text);
      outcomes.set(outcome.point, outcome);
    }
  }
  return outcomes;
}

/**
 * A function that saves outcomes, given as JSON. Each writer appends to a new file of its own, so that writers need no
 * lock, even over NFS. There is no fsync: a line that a power cut loses is computed again.
 */
export function createWriter({ folder, id }: Store): (outcomes: readonly string[]) => void {
  const path = join(folder, `results-${randomUUID()}.jsonl`);
  checkWritable(path);
  return (outcomes) => {
    try {
      appendFileSync(path, outcomes.map((text) => `{"check":"${digest(id + text)}","outcome":${text}}\n`).join(""));
    } catch (error) {
      throw new ComputationError(
        `Cannot save in ${folder}: ${systemReason(error)}. Once that is mended, the same command resumes the sweep.`,
      );
    }
  };
}
