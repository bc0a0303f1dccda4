import { spawnSync } from "node:child_process";
import fc from "fast-check";
import t from "tap";
import { shell } from "../tests/testing.js";
import { commandWords } from "./command.js";

t.test("a shell hands on any typed text unchanged", async (t) => {
  const unit = fc.constantFrom(..."'\"$`\\ \n*?~!#&;|<>(){}[]=%-xε");
  const texts = ["", "$(echo x)", ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 200 })];
  const script = texts.map((activation) => commandWords("equilibrium", { activation }).join(" "));
  const { stdout } = spawnSync("sh", ["-c", `committee() { printf '%s\\0' "$3"; }\n${script.join("\n")}`]);
  t.same(String(stdout).split("\0").slice(0, -1), texts);
});

t.test("claims that start with a minus sign are not taken for flags", async (t) => {
  const line = commandWords("check", { topic: "online", worksheet: "-Q_pl = 1/(1 - 2K)\nS_pl = R_pl" }).join(" ");
  t.match(shell(line), { status: 0, stdout: "2 verified" });
});
