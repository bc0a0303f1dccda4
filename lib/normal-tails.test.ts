import t from "tap";
import { dot } from "./arrays.js";
import { bivariateTail, upperTail } from "./normal-tails.js";
import { gaussLegendre, normalLattice, normalPanels } from "./quadrature.js";
import { near } from "./testing.js";

const average = ({ nodes, weights }, f) => dot(weights, nodes.map(f));
const panels = (cuts) => normalPanels(gaussLegendre(16), 9, 0.5, cuts);

t.test("the rules give Gaussian averages to rounding", async (t) => {
  near(
    t,
    average(gaussLegendre(5), (x) => x ** 8),
    2 / 9,
    { absolute: 1e-15 },
  );
  near(t, average(normalLattice(9, 0.5), Math.cos), Math.exp(-0.5), { absolute: 1e-15 });
  near(
    t,
    average(panels([0.3]), (z) => Number(z > 0.3)),
    upperTail(0.3),
    { absolute: 1e-15 },
  );
});

t.test("the bivariate tail is the integral of the conditional tail", async (t) => {
  for (const [h, k] of [
    [0, 0],
    [0, 1],
    [-1, 0],
    [0.4, -2],
    [1.5, 1.6],
    [-3, -0.2],
  ]) {
    for (const rho of [-0.98, -0.4, 0, 0.7, 0.98]) {
      const want = average(panels([h]), (x) => (x > h ? upperTail((k - rho * x) / Math.sqrt(1 - rho * rho)) : 0));
      near(t, bivariateTail(h, k, rho), want, { absolute: 2e-15 });
    }
    for (const end of [-1, 1])
      near(t, bivariateTail(h, k, end), bivariateTail(h, k, end * (1 - 1e-16)), { absolute: 1e-8 });
  }
});
