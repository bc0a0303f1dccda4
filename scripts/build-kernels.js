// Compiles each AssemblyScript kernel NAME.as.ts to NAME.wasm.ts, a module that holds its bytes.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = ["lib", "theory", "verification"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".as.ts"));

const newest = Math.max(...[...sources, new URL(import.meta.url)].map(modified));
// In a folder with an index.as.ts, the other files are its parts.
const isEntry = (path) => basename(path) === "index.as.ts" || !sources.includes(join(dirname(path), "index.as.ts"));

for (const source of sources.filter(isEntry)) {
  const target = source.replace(/\.as\.ts$/, ".wasm.ts");
  if (modified(target) > newest) continue;
  const { default: asc } = await import("assemblyscript/asc");
  const flags = [
    "-O3",
    "--enable",
    "simd",
    "--runtime",
    "stub",
    "--noAssert",
    "--importMemory",
    "--zeroFilledMemory",
    "--outFile",
    "kernel.wasm",
  ];
  const { error } = await asc.main([source, ...flags], {
    stderr: process.stderr,
    writeFile: (_name, bytes) => writeFileSync(target, `export default new Uint8Array([${bytes}]);\n`),
  });
  if (error) process.exit(1);
}
