// The tests of lib/, theory/ and verification/ run in a few processes and not in one for each file, since loading and
// warming up the numerics would otherwise take a third of their time.
import { readdirSync } from "node:fs";
import t from "tap";

const dist = new URL("..", import.meta.url);

/** Runs each test file whose path in dist/ matches. */
export async function runTests(pattern) {
  const files = readdirSync(dist, { recursive: true }).filter(
    (path) => path.endsWith(".test.js") && pattern.test(path),
  );
  t.ok(files.length, `${pattern} matches ${files.length} files`);
  for (const path of files.sort()) await import(new URL(path, dist).href);
}
