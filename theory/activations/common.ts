import { FUNCTIONS } from "../../lib/formula/functions.js";
import { upperTail } from "../../lib/normal-tails.js";
import { normalDensity } from "../../lib/quadrature.js";
import type { Activation } from "./activation.js";
import { fitted } from "./fitted.js";

const LEAK = 0.01;
const [sigmoid, gelu, softplus, swish] = ["sigmoid", "gelu", "softplus", "swish"].map(
  (name) => FUNCTIONS.get(name) as (x: number) => number,
);

function swishSlope(x: number): number {
  const gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

/** Named activations that have no closed forms: each is a function and its slope. */
export const COMMON: readonly Activation[] = [
  fitted("tanh", Math.tanh, (x) => 1 - Math.tanh(x) ** 2, { parity: "odd" }),
  fitted("gelu", gelu, (x) => upperTail(-x) + x * normalDensity(x)),
  fitted("softplus", softplus, sigmoid),
  fitted("swish", swish, swishSlope),
  fitted(
    "leaky-relu",
    (x) => Math.max(x, LEAK * x),
    (x) => (x >= 0 ? 1 : LEAK),
    { kinks: [0], homogeneous: true },
  ),
];
