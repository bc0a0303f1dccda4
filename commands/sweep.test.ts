import { readdirSync } from "node:fs";
import t from "tap";
import { committee } from "./cli/testing.js";

t.test("--spherical takes a list, and still leaves a file after it alone", async (t) => {
  const cwd = t.testdir({ "model.yaml": "K: [2, 3]\neta: 0.5\n" });
  const csv = (...args) => committee(["sweep", "plateau", ...args, "--csv", "--no-save"], { cwd }).stdout;
  t.match(
    csv("model.yaml", "--spherical", "true,false"),
    /^K,spherical,.*\n2,true,.*\n2,false,.*\n3,true,.*\n3,false,.*\n$/,
  );
  t.equal(csv("--spherical", "model.yaml"), csv("model.yaml", "--spherical"));
  t.same(readdirSync(cwd), ["model.yaml"]);
});

t.test("a failed point exits with 1 after the whole table, and bad input with 2", async (t) => {
  const sweep = (...args) => committee(["sweep", "plateau", "--activation=relu", "-K2", "--no-save", ...args]);
  t.match(sweep("--eta=50,0.1"), { status: 1, stdout: /\n50 .*failed\n0.1 .*done\n\nFailed at eta = 50: / });
  t.match(sweep("--eta=0.1,-1"), { status: 2, stdout: /^$/, stderr: /^Error: eta: must be greater than 0/ });
  t.match(sweep("--eta=0.1,1", "--wait"), { status: 2, stderr: /need --slurm/ });
});
