import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import t from "tap";
import { MAIN } from "../commands/cli/testing.js";
import { isLongRun } from "../lib/testing.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const env = { ...process.env, NODE: process.execPath, MAIN };
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d -]/gu, "")
    .replaceAll(" ", "-");

// Running every page's examples takes a minute, which `npm test` does not have. It runs these, and checks all links.
const FIRST_PAGES = ["README.md", "docs/python.md"];

t.jobs = 2;
t.setTimeout(240_000);
for (const page of pages) {
  const isRun = isLongRun || FIRST_PAGES.includes(page);
  t.test(
    `the links of ${page} lead somewhere${isRun ? ", and its examples run" : ""}`,
    { timeout: 200_000 },
    async (t) => {
      const text = readFileSync(join(root, page), "utf8");
      const folder = t.testdir();
      cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
      mkdirSync(join(folder, "node_modules"));
      symlinkSync(root, join(folder, "node_modules", "soft-committee"));
      writeFileSync(join(folder, "package.json"), "{}");
      const run = (file, args) => promisify(execFile)(file, args, { cwd: folder, env, maxBuffer: 2 ** 28 });
      const blocks = [...text.matchAll(/^```(sh|js|yaml)\n(.*?)^```\s*(?:^```output\n(.*?)^```)?/gms)];
      for (const [, language, code, shown = ""] of isRun ? blocks : []) {
        const title = code.split("\n")[0];
        if (language === "sh") {
          const printed = await run("bash", ["-ec", `committee() { "$NODE" "$MAIN" "$@"; }\n${code}`]);
          const missing = shown.split("\n").filter((line) => !printed.stdout.includes(line));
          t.same(missing, [], title);
        }
        if (language === "js") await t.resolves(run(process.execPath, ["--input-type=module", "-e", code]), title);
        if (language === "yaml") {
          writeFileSync(join(folder, "example.yaml"), code);
          await t.resolves(run(process.execPath, [MAIN, "dynamics", "example.yaml"]), title);
        }
      }
      // A page's Python is one script, as the cells of a notebook are.
      const script = [...text.matchAll(/^```python\n(.*?)^```/gms)].map(([, code]) => code).join("\n");
      if (script && isRun) {
        writeFileSync(join(folder, "committee"), '#!/bin/sh\nexec "$NODE" "$MAIN" "$@"\n', { mode: 0o755 });
        const skip = !process.env.PYTHON && "set PYTHON to a Python with NumPy and pandas";
        const python = ["-ec", 'PATH="$PWD:$PATH" "$PYTHON" -c "$0"', script];
        await t.test("its Python", { skip }, (t) => t.resolves(run("bash", python)));
      }
      for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)) {
        const target = path ? join(root, dirname(page), path) : join(root, page);
        const headings =
          existsSync(target) &&
          [...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)].map((match) => anchorOf(match[1]));
        t.ok(headings && (!anchor || headings.includes(anchor)), `${path}#${anchor}`);
      }
    },
  );
}
