// A saved file says where it came from, in its name and in its content.

import { type Cell, type Row, toCsv } from "../../lib/table.js";
import { version } from "../../lib/version.js";
import { dashed } from "../worker/jobs.js";
import type { Frame, Request } from "../worker/protocol.js";
import { flatEntries, valueText } from "./command.js";

/** Leaves room for a folder within the 260 characters of a path on Windows. */
const LONGEST_NAME = 120;

/** The 32-bit FNV-1a hash. */
export function hash(text: string): string {
  const mix = (state: number, byte: number): number => Math.imul(state ^ byte, 0x01000193) >>> 0;
  return new TextEncoder().encode(text).reduce(mix, 0x811c9dc5).toString(36);
}

/** Such as `fixed-points_K=3_eta=0.5`. A setting that a name cannot hold whole is told apart by a hash. */
export function fileName({ job, input }: Request): string {
  const whole = [dashed(job), ...flatEntries(input).map(([key, value]) => `${key}=${valueText(value)}`)].join("_");
  const name = whole.replace(/[^\w.,=+()-]+/g, "-").slice(0, LONGEST_NAME);
  return name === whole ? name : `${name}_${hash(whole)}`;
}

/** The command's CSV, and then a column for each key of the setting. A list may be long, and is in the first row only. */
export function csvWithSetting({ job, input }: Request, { result, rows }: Frame): string {
  const { experiment = input } = result as { experiment?: object };
  const entries = flatEntries({ job: dashed(job), ...experiment, version }, "setting.");
  const cell = (value: unknown): Cell => (typeof value === "object" ? valueText(value) : (value as Cell));
  const columns = (chosen: typeof entries): Row => Object.fromEntries(chosen.map(([key, value]) => [key, cell(value)]));
  const [first, later] = [columns(entries), columns(entries.filter(([, value]) => !Array.isArray(value)))];
  const blank = Object.fromEntries(rows.flatMap(Object.keys).map((key) => [key, undefined]));
  return toCsv([{ ...blank, ...rows[0], ...first }, ...rows.slice(1).map((row) => ({ ...row, ...later }))]);
}
