import { dashed, jobOf } from "../worker/jobs.js";
import type { Input } from "../worker/protocol.js";

/** One word for a POSIX shell, in which nothing is expanded. */
const quote = (word: string): string => (/^[\w.,:+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function flags(input: Input, prefix = ""): string[] {
  return Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === "object" && !Array.isArray(value)) return flags(value as Input, `${key}.`);
    const name = prefix + dashed(key);
    const flag = `${name.length > 1 ? "--" : "-"}${name}`;
    if (typeof value === "boolean") return value ? [flag] : [];
    return [flag, String(value)];
  });
}

/** The words, quoted for a shell, of the command that computes the same result and draws the same figure. */
export function commandWords(job: string, { worksheet, ...input }: Input): string[] {
  const { command, flag } = jobOf(job);
  const plot = job === "check" ? [] : ["--plot", `${dashed(job)}.svg`];
  const claims = typeof worksheet !== "string" ? [] : worksheet.startsWith("-") ? ["--", worksheet] : [worksheet];
  return ["committee", command, ...flags({ ...(flag && { [flag]: true }), ...input }), ...plot, ...claims].map(quote);
}
