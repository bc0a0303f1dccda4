import t from "tap";
import { sum, tabulate } from "../../../lib/arrays.js";
import { near } from "../../../lib/testing.js";
import { sampledTerms } from "./sampled-terms.js";
import { MAX_TERMS } from "./series.js";

const ALLOWED = 1e-8;
const tail = tabulate(MAX_TERMS, (l) => Math.exp(-2 * Math.sqrt(l)));

function sample(term) {
  const terms = tabulate(MAX_TERMS, term);
  const rows = sampledTerms([terms], tail, ALLOWED);
  const samples = tabulate(rows.length / 3, (j) => ({ l: rows[3 * j], count: rows[3 * j + 1], gap: rows[3 * j + 2] }));
  return { terms, samples };
}

t.test("few terms with positive counts sum a smooth series, also at a correlation that was not tried", async (t) => {
  const { terms, samples } = sample((l) => tail[l] / (1 + Math.sqrt(l)));
  t.ok(samples.length < 50, `${samples.length}`);
  t.ok(samples.every(({ l, count, gap }, j) => count > 0 && l + gap === (samples[j + 1]?.l ?? l)));
  for (const rho of [1, 0.97, -0.85]) {
    const got = sum(samples.map(({ l, count }) => count * terms[l] * rho ** l));
    near(t, got, sum(terms.map((term, l) => term * rho ** l)), { absolute: 2 * ALLOWED });
  }
});

t.test("a series that swings is sampled later, and is summed as well", async (t) => {
  const { terms, samples } = sample((l) => (tail[l] * Math.cos(5 * Math.sqrt(l)) ** 2) / (1 + Math.sqrt(l)));
  t.ok(samples.findIndex(({ gap }) => gap > 1) > 40);
  near(t, sum(samples.map(({ l, count }) => count * terms[l])), sum(terms), { absolute: 2 * ALLOWED });
});
