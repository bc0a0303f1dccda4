import { createRandom } from "../../lib/random.js";
import { check } from "./check.js";

/** The last claim of a worksheet, checked. */
export async function lastClaim(worksheet, topic = "general") {
  return (await check(worksheet, { topic })).lines.findLast((line) => line.kind === "claim");
}

/** A seeded choice from a list. */
export function picker(seed) {
  const random = createRandom(seed);
  return (items) => items[Math.floor(random.uniform() * items.length)];
}

/** A random formula in x that calls `functions`. */
export function randomFormula(pick, functions, depth) {
  if (depth === 0) return pick(["x", "x", "x", "2", "0.3", "pi", "7"]);
  const part = () => randomFormula(pick, functions, depth - pick([1, 1, depth]));
  const name = pick(functions);
  const args = name === "clamp" ? 3 : /^m(ax|in)$/.test(name) ? 2 : 1;
  if (pick([true, false])) return `${name}(${Array.from({ length: args }, part).join(", ")})`;
  return `(${part()}) ${pick(["+", "-", "*", "/", "^"])} (${part()})`;
}

const WORDS =
  String.raw`K K R Q x R_pl eps_pl f Ĉ δ dR/dα df/dŜ 0 1 2 0.5 1e30 π ∞ + - * / ^ ² ( ) ( ) { } | , = = = ≈ ~ -> < >=
  := sqrt( ln( erf( sum( diff( O( \frac lim _ at as for let large real integer and of is fixed saddle point g(x) wrong:
  topic: # " <b> \input $ 😀`.split(/\s+/);

const SAMPLE_LINES = [
  "R_pl = 1 / sqrt( K ( 2 K - 1 ) )",
  "fixed point at R = R_pl , Q = Q_pl",
  "saddle point of f at δ = Δ = 0 , Ŝ = 1",
  "eps_pl / K -> 1 / 6 as K -> ∞",
  "lim _ { x -> 0 } sin( x ) / x = 1",
  "let 0 < x < 1 , y integer \n x ^ y > 0",
  "g(x) := x ^ 2 \n diff( g(x) , x ) = 2 x + O( x ) as x -> 0",
  "dx/dt := 1 - x \n x = 1 is a fixed point",
  "sum( i , i , 1 , K ) ≈ 6.0 for K = 3 \n = 6",
];

/** A sample line with a few words changed, added or removed. */
export function mutatedWorksheet(pick) {
  const words = pick(SAMPLE_LINES).split(" ");
  for (let edits = pick([1, 1, 2, 4]); edits > 0; edits--) {
    words.splice(pick([0, ...words.keys()]), pick([0, 1]), ...pick([[], [pick(WORDS)], [pick(WORDS)]]));
  }
  return words.join(" ");
}
