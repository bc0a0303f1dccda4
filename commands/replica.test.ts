import t from "tap";
import { replica, replicaFigure, replicaRows } from "../entry/index.js";
import { replicaCommand } from "./replica.js";
import { withError } from "./replica-text.js";

t.test("an error is printed in units of the last digit, and never rounded down", async (t) => {
  t.same(
    [withError(0.0094021, 8.1e-6), withError(-1e-7, 2e-5), withError(34425.2, 61), withError(1.23456, 0.0097)],
    ["0.009402(9)", "0.00000(2)", "34425(61)", "1.23(1)"],
  );
});

t.test("a state with broken replica symmetry is marked in the text, the rows and the figure", async (t) => {
  for (const input of [
    { K: 2, beta: 4, noise: 0.5, alpha: 12 },
    { activation: "relu", beta: 100, alpha: 3 },
  ]) {
    const result = replica(input);
    t.match(await replicaCommand.text(result), /unspecialized +unstable .* broken/);
    t.same(
      replicaRows(result).map(({ replicaSymmetry }) => replicaSymmetry),
      ["broken", "stable"],
    );
    t.equal("epsilonError" in replicaRows(result)[0], "K" in input);
    t.match(JSON.stringify(replicaFigure(result)), /Shaded: replica symmetry is broken.*"stretch"/);
  }
});
