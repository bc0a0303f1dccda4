// Compiles each AssemblyScript kernel NAME.as.ts to NAME.wasm.ts, a module that holds its bytes.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// Warning 112 is about v128 values that pass to JavaScript, but is also given for those between the parts of a kernel.
const FLAGS =
  "-O3 --enable simd --runtime stub --noAssert --importMemory --zeroFilledMemory --disableWarning 112 --outFile kernel.wasm";

// A string loads far faster than a list of numbers.
const moduleOf = (bytes) => `const text = atob("${Buffer.from(bytes).toString("base64")}");
const bytes = new Uint8Array(text.length);
for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
export default bytes;
`;

const sources = ["lib", "theory", "verification"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".as.ts"));

const importsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/from "(\.[^"]+)"/g)].map(([, name]) => join(dirname(path), `${name}.ts`));
const withImports = (path) => [path, ...importsOf(path).flatMap(withImports)];
// In a folder with an index.as.ts, the other files are its parts. Generic functions too are only parts of a kernel.
const isPart = (path) =>
  sources.includes(join(dirname(path), "index.as.ts")) || /^export function \w+</m.test(readFileSync(path, "utf8"));
const isEntry = (path) => basename(path) === "index.as.ts" || !isPart(path);

for (const source of sources.filter(isEntry)) {
  const target = source.replace(/\.as\.ts$/, ".wasm.ts");
  // A stale kernel would give wrong numbers, and file times do not survive a copy.
  const hash = createHash("sha256").update(FLAGS + moduleOf([]));
  for (const path of withImports(source)) hash.update(readFileSync(path));
  const heading = `// Built from sources with the hash ${hash.digest("hex")}.\n`;
  if (existsSync(target) && readFileSync(target, "utf8").startsWith(heading)) continue;
  const { default: asc } = await import("assemblyscript/asc");
  const { error } = await asc.main([source, ...FLAGS.split(" ")], {
    stderr: process.stderr,
    writeFile: (_name, bytes) => writeFileSync(target, heading + moduleOf(bytes)),
  });
  if (error) process.exit(1);
}
