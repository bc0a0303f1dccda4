// Redraws docs/figures/, by running each command with --plot in docs/start.md and in the comments of examples/*.yaml.
// Arguments name the figures to draw, as in `node scripts/draw-manual.js plateau.png`.
import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const examples = readdirSync("examples").filter((name) => name.endsWith(".yaml"));
const wanted = process.argv.slice(2);
for (const file of ["docs/start.md", ...examples.map((name) => `examples/${name}`)]) {
  const commands = readFileSync(file, "utf8").matchAll(/^[# ]*committee (.*) --plot (\S+\.png)(.*)$/gm);
  for (const [, words, figure, rest] of commands) {
    if (wanted.length && !wanted.includes(figure)) continue;
    execSync(`node dist/bin/committee.js ${words} --plot docs/figures/${figure}${rest}`, { stdio: "inherit" });
  }
}
