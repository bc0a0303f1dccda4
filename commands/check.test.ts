import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { committee } from "./cli/testing.js";

t.test("the exit status is 0, 1 or 2 for a claim that holds, fails or cannot be read", async (t) => {
  const online = (claim) => committee(["check", "--topic", "online", claim]);
  t.match(online("Q_pl = 1/(2K-1)"), { status: 0, stdout: /Verified numerically/ });
  t.match(online("Q_pl = 1/(2K+1)"), { status: 1, stdout: /At K = 2/ });
  t.match(online("Q_pl = 1/2K"), { status: 2, stderr: /line 1, column 11: .*\n {2}Q_pl = 1\/2K\n {12}\^\n$/ });
});

t.test("a worksheet file is checked and its solution written", async (t) => {
  const cwd = t.testdir({ "sheet.txt": "\uFEFFtopic: replica\r\neps_pl = 1/3 - 1/pi\r\n" });
  t.match(JSON.parse(committee(["check", "sheet.txt", "--json", "--out", "a.tex"], { cwd }).stdout), { passed: true });
  t.match(readFileSync(join(cwd, "a.tex"), "utf8"), "\\end{document}");
  t.match(committee(["check", "lost.txt"], { cwd }), { status: 2, stderr: /Cannot read lost.txt/ });
});

t.test("--list shows a topic's names", async (t) => {
  t.match(committee(["check", "--topic", "replica", "--list"]).stdout, /df\/dShat/);
});
