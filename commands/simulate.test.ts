import t from "tap";
import { committee } from "./cli/testing.js";

t.test("the command prints the curve and the states", async (t) => {
  const { status, stdout } = committee("simulate -K 2 --eta 1 -N 20 --alpha 2 --time 5".split(" "));
  t.equal(status, 0);
  t.match(stdout, /fixed set, α = 2, N = 20.*\n\ntime +epsilon +epsilonStd +trainingError[\s\S]*\nfinal +10 +0 /);
});
