import { spawnSync } from "node:child_process";
import fc from "fast-check";
import t from "tap";
import { commandWords } from "./command.js";

t.test("a shell hands on any typed text unchanged", async (t) => {
  const unit = fc.constantFrom(..."'\"$`\\ \n*?~!#&;|<>(){}[]=%-xε");
  const texts = ["", "$(echo x)", ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 200 })];
  const script = texts.map((activation) => commandWords("equilibrium", { activation }).join(" "));
  const { stdout } = spawnSync("sh", ["-c", `committee() { printf '%s\\0' "$3"; }\n${script.join("\n")}`]);
  t.same(String(stdout).split("\0").slice(0, -1), texts);
});
