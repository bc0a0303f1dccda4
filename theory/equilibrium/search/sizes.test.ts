import t from "tap";
import { near } from "../../../lib/testing.js";
import { parseExperiment } from "../../experiment/schema.js";
import { networksFor, setupOf } from "../solve.js";
import { describe } from "./describe.js";
import { Pool } from "./pool.js";
import { resized } from "./sizes.js";
import { aimedRole, rolesOf, sharedRole, startOf } from "./starts.js";
import { relaxed } from "./stationary.js";

const networksWith = (input) => networksFor(setupOf(parseExperiment(input), input.K));
const countsOf = (networks, state) => rolesOf(networks, state).map(({ count }) => count);

t.test("students with one teacher and different overlaps keep different roles", async (t) => {
  const networks = networksWith({ activation: "sign", K: 300, M: 2 });
  const aimed = (count, own) => ({ ...aimedRole(networks, count, 0), own });
  const roles = [aimed(1, 0.8), aimed(28, 0.98), aimed(266, 0.999), sharedRole(networks, 5)];
  t.same(countsOf(networks, startOf(networks, roles)), [266, 28, 1, 5]);
});

t.test("the best sizes for a graded teacher are the same from far and from near", async (t) => {
  const networks = networksWith({ K: 1000, M: 3, a: [0.31, 0.54, 0.26] });
  const [far, close] = [
    [200, 380, 120],
    [208, 402, 157],
  ].map((counts) => {
    const roles = counts.map((count, kind) => aimedRole(networks, count, kind));
    const rest = sharedRole(networks, 1000 - counts[0] - counts[1] - counts[2]);
    return resized(networks, relaxed(networks, startOf(networks, [...roles, rest]), 185));
  });
  near(t, far.freeEnergy, close.freeEnergy, { relative: 1e-12 });
});

t.test("between its samples a branch keeps its kinds of student", async (t) => {
  const networks = networksWith({ activation: "sign", K: 300, M: 2, T: { offDiagonal: 0.314 } });
  const pool = new Pool(networks, 8, true);
  const at = (shared, alpha) =>
    relaxed(networks, startOf(networks, [aimedRole(networks, 300 - shared, 0), sharedRole(networks, shared)]), alpha);
  pool.search(7.78, [at(12, 7.78)]);
  // The lone unspecialized student of the sample below falls to a teacher on a step this long.
  const state = pool.tracks[0].at(7.35562);
  t.equal(describe(networks, state).groups, "2×(149:1) 2:0");
  near(t, state.freeEnergy, at(2, 7.35562).freeEnergy, { relative: 1e-12 });
});
