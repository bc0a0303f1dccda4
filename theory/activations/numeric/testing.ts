import { dot } from "../../../lib/arrays.js";
import { gaussLegendre, normalPanels } from "../../../lib/quadrature.js";

const BASE = gaussLegendre(14);

/** ⟨F(x, y)⟩ by plain nested quadrature, where F has breaks at the values `xs` of x and `ys` of y. */
export function bruteForce(F, p, q, c, xs = [], ys = []) {
  const [sx, along, across] = [Math.sqrt(p), c / Math.sqrt(p), Math.sqrt(q - (c * c) / p)];
  const average = (cuts, f) => {
    const { nodes, weights } = normalPanels(BASE, 8, 0.5, cuts);
    return dot(weights, nodes.map(f));
  };
  const near = ys.flatMap((y) => [-6, -3, 0, 3, 6].map((n) => (y + n * across) / along));
  return average([...xs.map((x) => x / sx), ...near], (u) =>
    average(
      ys.map((y) => (y - along * u) / across),
      (v) => F(sx * u, along * u + across * v),
    ),
  );
}
