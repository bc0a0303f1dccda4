import t from "tap";
import { dot, linspace, sum, tabulate } from "./arrays.js";
import { erf } from "./erf.js";
import { createRandom } from "./random.js";
import { mean, standardDeviation } from "./statistics.js";
import { near } from "./testing.js";

/** Pearson's χ² of draws between edges, in standard deviations above its mean. */
function misfit(draw, count, edges, distribution) {
  const counts = tabulate(edges.length + 1, () => 0);
  const width = edges[1] - edges[0];
  for (let i = 0; i < count; i++)
    counts[Math.max(0, Math.min(edges.length, Math.floor((draw() - edges[0]) / width) + 1))]++;
  const cumulative = [0, ...edges.map(distribution), 1];
  const expected = counts.map((_, i) => count * (cumulative[i + 1] - cumulative[i]));
  return (sum(counts.map((n, i) => (n - expected[i]) ** 2 / expected[i])) - edges.length) / Math.sqrt(2 * edges.length);
}

t.test("normals follow the normal law, tails included", async (t) => {
  const law = (x) => (1 + erf(x / Math.SQRT2)) / 2;
  t.ok(misfit(createRandom(1).normal, 2e7, linspace(-4.6, 4.6, 47), law) < 4);
});

t.test("uniforms are uniform", async (t) => {
  t.ok(misfit(createRandom(2).uniform, 1e6, linspace(0.01, 0.99, 99), (x) => x) < 4);
});

t.test("χ² follows its law", async (t) => {
  const random = createRandom(3);
  const laws = {
    1: (x) => erf(Math.sqrt(x / 2)),
    2: (x) => 1 - Math.exp(-x / 2),
    6: (x) => 1 - Math.exp(-x / 2) * (1 + x / 2 + (x * x) / 8),
  };
  for (const [degrees, law] of Object.entries(laws)) {
    t.ok(misfit(() => random.chiSquared(Number(degrees)), 2e5, linspace(0.5, 15, 30), law) < 4, degrees);
  }
  const large = tabulate(1e5, () => (random.chiSquared(1e9) - 1e9) / Math.sqrt(2e9));
  near(t, [mean(large), standardDeviation(large)], [0, 1], { absolute: 0.015 });
  t.equal(random.chiSquared(0), 0);
});

t.test("seeds up to 2⁵³ and their streams are distinct and uncorrelated", async (t) => {
  const keys = [[0], [1], [2 ** 32], [2 ** 32 + 1], [2 ** 53 - 1], [2 ** 53 - 2], [0, 1], [1, 1], [1, 2], [2, 1]];
  const streams = keys.map((key) => tabulate(1e4, createRandom(...key).normal));
  const overlaps = streams.flatMap((a, i) => streams.slice(0, i).map((b) => Math.abs(dot(a, b)) / 100));
  t.ok(Math.max(...overlaps) < 4);
  const firsts = tabulate(1e4, (seed) => createRandom(seed).normal());
  near(t, [mean(firsts), standardDeviation(firsts), dot(firsts.slice(1), firsts) / 1e4], [0, 1, 0], { absolute: 0.04 });
});

t.test("a stream is not disturbed by another", async (t) => {
  const [alone, mixed, other] = [7, 7, 8].map((seed) => createRandom(seed));
  const draw = (random) => random.normal() + random.uniform() + random.chiSquared(5);
  t.strictSame(
    tabulate(600, () => draw(other) && draw(mixed)),
    tabulate(600, () => draw(alone)),
  );
});
