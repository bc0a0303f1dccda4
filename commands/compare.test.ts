import t from "tap";
import { committee } from "./cli/testing.js";

t.test("the command prints the plateau, a row for each N, and the exponent", async (t) => {
  const { status, stdout } = committee("compare -K 3 --eta 0.5 -N 50:200:x4 --time 100".split(" "));
  t.equal(status, 0);
  t.match(
    stdout,
    /R_pl = 0\.27.*Q_pl = 0\.30.*ε_pl = 0\.032[\s\S]*\n50 +10 .*\n200 +10 [\s\S]*exponent in N: -?0\.\d+ ± /,
  );
});

t.test("with alpha and beta it prints both theories", async (t) => {
  const { stdout, stderr } = committee("compare -K 2 -N 10 --alpha 4 --beta 0.5 --time 10".split(" "));
  t.match(stdout, /β → 0 .*K → ∞.*\n2 +0\.5 +10 +4 +2 +4 +unspecialized/);
  t.match(stderr, /taken at αβ/);
});
