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

t.test("a folder of solutions gets one row for each file, and the exit status of the worst", async (t) => {
  const cwd = t.testdir({
    set: {
      "a.tex": "$Q_{pl} = \\frac{1}{2K-1}$",
      "b.md": "- $Q_{pl} = \\frac{1}{1-2K}$\n",
      "c.txt": "K = K\nQ_pl = 1/2K\n",
      "d.txt": "No time, sorry.",
      "scan.pdf": "",
    },
  });
  const mark = (...words) => committee(["check", "--topic", "online", ...words], { cwd });
  const { status, stdout } = mark("set", "--json");
  t.equal(status, 1);
  t.has(JSON.parse(stdout).files, [
    { file: join("set", "a.tex"), result: "passed", verified: 1 },
    { result: "failed", failed: 1, line: 1 },
    { result: "unreadable", verified: 1, unreadable: 1, line: 2 },
    { result: "unreadable", claims: 0 },
  ]);
  t.match(mark("set/a.tex", "set/c.txt", "--csv"), {
    status: 2,
    stdout: /^file,result,claims,.*\n.*,passed,.*\n.*,unreadable,.*\n$/,
  });
});
