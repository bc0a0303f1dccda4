import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The path of a file in bench/baselines. This module runs from dist/bench. */
export const baselineFile = (name: string): string =>
  fileURLToPath(new URL(`../../bench/baselines/${name}`, import.meta.url));

/** Compiles NAME.c as its heading says, and returns a function that runs it and gives what it prints. */
export function compileBaseline(name: string, libraries: string[] = []): (...args: unknown[]) => string {
  const program = fileURLToPath(new URL(`./${name}.out`, import.meta.url));
  const target = process.arch === "x64" ? "-march=x86-64-v3" : "-mcpu=native";
  const links = [...libraries, "m"].map((library) => `-l${library}`);
  execFileSync("cc", ["-O3", target, "-ffast-math", baselineFile(`${name}.c`), "-o", program, ...links]);
  return (...args) => execFileSync(program, args.map(String), { encoding: "utf8" });
}
