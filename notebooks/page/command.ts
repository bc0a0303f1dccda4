import type { JobName } from "../worker/jobs.js";
import type { Input } from "../worker/protocol.js";

const COMMANDS: Partial<Record<JobName, string[]>> = {
  fixedPoints: ["fixed-points"],
  landscape: ["equilibrium", "--landscape"],
  replicaPhases: ["replica"],
};

/** One word for a POSIX shell, in which nothing is expanded. */
const quote = (word: string): string => (/^[\w.,:+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function flags(input: Input, prefix = ""): string[] {
  return Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === "object" && !Array.isArray(value)) return flags(value as Input, `${key}.`);
    const name = prefix + key.replace(/(?<=.)[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const flag = `${name.length > 1 ? "--" : "-"}${name}`;
    if (typeof value === "boolean") return value ? [flag] : [];
    return [flag, String(value)];
  });
}

/** The name of the files that a job's figure and data are saved to, without the ending. */
export const fileName = (job: JobName): string => job.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The command line that computes the same result, and draws the same figure. */
export function commandLine(job: JobName, { worksheet, ...input }: Input): string {
  const plot = job === "check" ? [] : ["--plot", `${fileName(job)}.svg`];
  const claims = typeof worksheet !== "string" ? [] : worksheet.startsWith("-") ? ["--", worksheet] : [worksheet];
  return ["committee", ...(COMMANDS[job] ?? [job]), ...flags(input), ...plot, ...claims].map(quote).join(" ");
}
