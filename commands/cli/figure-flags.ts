import { dirname, relative, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../lib/errors.js";
import { canonicalOptions, type FigureOptions, readOptions } from "../../lib/restyle/options.js";

const FLAGS: Record<keyof FigureOptions, [usage: string, help: string]> = {
  preset: [
    "--preset <name>",
    "for a journal: one-column (86 mm) or two-column (178 mm), in 8 pt and without a heading",
  ],
  width: ["--width <length>", "of the whole figure, such as 8.6cm or 3.4in"],
  height: ["--height <length>", "of the whole figure"],
  fontSize: ["--font-size <points>", "of tick labels and legends"],
  title: ["--title <text>", 'the heading, or "" for none'],
  panels: ["--panels <names>", "the panels to draw, by symbol or number, such as epsilon,R or 1,3"],
  columns: ["--columns <count>", "panels in a row"],
  log: ["--log <axes>", "logarithmic axes, such as x,y, or R.y for the panel of R"],
  linear: ["--linear <axes>", "linear axes"],
  range: ["--range <ends>", "ends of axes, such as x=1:500,y=1e-4:"],
  overlay: ["--overlay <file>", "your own points, from a table with columns such as t, epsilon and error"],
};
/** The flags that may be repeated. */
const LISTS = ["panels", "log", "linear", "range", "overlay"];

export function addFigureFlags(command: Command): void {
  for (const [key, [usage, help]] of Object.entries(FLAGS)) {
    const option = command.createOption(usage, help).helpGroup("The figure of --plot:");
    command.addOption(LISTS.includes(key) ? option.argParser((text, all: string[] = []) => [...all, text]) : option);
  }
}

function mapOverlays(options: FigureOptions, change: (path: string) => string): FigureOptions {
  const { overlay } = readOptions(options);
  return overlay ? { ...options, overlay: overlay.map(change) } : options;
}

/** Parts the mapping in a file from its `figure` section, whose overlays lie relative to that file. */
export function splitSection(mapping: object, file: string): { section?: FigureOptions; rest: object } {
  const [key, twin] = Object.keys(mapping).filter((name) => name.toLowerCase() === "figure");
  if (!key) return { rest: mapping };
  if (twin) throw new InputError(`figure: is a duplicate key, given again as ${twin}.`);
  const { [key]: section, ...rest } = mapping as Record<string, unknown>;
  const located = (path: string): string => relative(".", resolve(dirname(file), path));
  return { section: mapOverlays(canonicalOptions(section ?? {}), located), rest };
}

/** The `figure` section that gives these options when it is read from `file`. */
export const sectionFor = (options: FigureOptions, file: string): FigureOptions =>
  mapOverlays(options, (path) => relative(dirname(file), path));

/** The flags of the figure on top of a file's `section`. All that needs no figure is checked, overlays too. */
export async function figureOptions(flags: { plot?: string; section?: FigureOptions }): Promise<FigureOptions> {
  const typed: FigureOptions = Object.fromEntries(
    Object.entries(flags).filter(([key, value]) => Object.hasOwn(FLAGS, key) && value !== undefined),
  );
  if (flags.plot === undefined) {
    const [key] = Object.keys(typed) as (keyof FigureOptions)[];
    if (key) throw new InputError(`${FLAGS[key][0].split(" ")[0]}: styles a figure, and so needs --plot.`);
    return {};
  }
  const section = { ...flags.section };
  // A preset as a flag replaces the file's size, and an axis as a flag replaces the file's other scale.
  if (typed.preset) for (const key of ["width", "height", "fontSize"] as const) delete section[key];
  const [saved, given] = [readOptions(section), readOptions(typed)];
  for (const [scale, other] of [["log", "linear"] as const, ["linear", "log"] as const]) {
    const left = saved[scale]?.filter((axis) => !given[other]?.includes(axis));
    section[scale] = left?.length ? left : undefined;
  }
  const options = canonicalOptions({ ...section, ...typed });
  for (const path of readOptions(options).overlay ?? [])
    (await import("../../lib/restyle/overlay.js")).readOverlay(path);
  return options;
}
