import t from "tap";
import { committee } from "./cli/testing.js";

t.test("each command says which α it uses, and reports the window", async (t) => {
  const { stdout } = committee(["equilibrium", "--activation", "relu", "-K", "5"]);
  t.match(stdout, /α = βP\/\(KN\)\nTransition: first order, α_s = 6.28246042.*a window of 0.0069/);
  const replica = committee(["replica", "--beta", "1", "--alpha", "80"]);
  t.match(replica.stdout, /α = P\/\(KN\)\nTransition: first order, α_s = 61.9925118, α_c = 70.184465, α_d = none/);
  t.match(replica.stderr, /replica symmetric/);
});

t.test("a list gives the phase diagram, and --landscape the free energy against R − S", async (t) => {
  const header = (...args) => committee([...args, "--csv"]).stdout.split("\n")[0];
  t.equal(header("equilibrium", "-K", "2:4"), "K,order,alphaS,alphaC,alphaD");
  t.equal(header("replica", "--beta", "1:100:x10"), "beta,order,alphaS,alphaC,alphaD,replicaSymmetry");
  t.equal(header("equilibrium", "-K", "3", "--alpha", "40", "--landscape"), "Delta,R,S,C,epsilon,freeEnergy");
});

t.test("states without site symmetry are named by their groups, and say that they come from a search", async (t) => {
  const { stdout, stderr } = committee(["equilibrium", "-K", "4", "-M", "2", "--alpha", "50"]);
  t.match(stdout, /continuous, at α_c = 33.9345\d+; into specialized 2×\(2:1\)\n/);
  t.match(stdout, /\n50 +specialized +global +2×\(2:1\) /);
  t.match(stderr, /come from a search/);
  t.equal(
    committee(["equilibrium", "-K", "2", "-M", "1", "--alpha", "9", "--csv"]).stdout.split("\n")[0],
    "alpha,branch,stability,epsilon,freeEnergy,specialized,RMax,groups,unstableModes",
  );
});
