import t from "tap";
import { near } from "../../lib/testing.js";
import { compare } from "./index.js";

t.test("from a symmetric start the plateau lasts ln N/(2·rate)", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, init: { R: 0, S: 0, Q: 1, C: 0 }, time: 70, points: 71 };
  const { plateauGrowth, theory, notes } = await compare(
    { ...input, N: [100, 1500], runs: 100 },
    { threads: 1, verdict: false },
  );
  near(t, plateauGrowth.slope.value, 1 / (2 * theory.plateau.escapeRate), { relative: 0.2 });
  t.equal(plateauGrowth.predicted, 1 / (2 * theory.plateau.escapeRate));
  t.match(notes.join(), /N = 100, 1500, finite-N noise decides/);
});
