// One error is planted in each of several hundred true claims. That a mutant is false is shown by mathjs, which shares
// neither parser nor arithmetic with the checker, or for an expansion by its changed coefficient.
import math from "mathjs/lib/browser/math.js";
import t from "tap";
import { linspace, tabulate } from "../../lib/arrays.js";
import { lastClaim, picker } from "./testing.js";

const pick = picker(Number(process.env.FUZZ_SEED ?? 14));

const PAIR = "let -1 < r < 1 ;; let a, b ~ N(0, [[A, r sqrt(A*B)], [r sqrt(A*B), B]]) ;; g(x) := erf(x/sqrt(2)) ;;";

/**
 * Textbook results. The error goes into the formula between the braces. A and B are drawn from 2 to 9, and the number
 * of draws stands before each kind.
 */
const EQUATIONS = {
  "10 identities": `
    (A x + B)^2 = {A^2*x^2 + 2*A*B*x + B^2}
    1/(K + A) - 1/(K + A + B) = {B/((K + A)*(K + A + B))}
    cos(2*A x) = {1 - 2*sin(A*x)^2}
    tanh(x/A) = {(exp(2*x/A) - 1)/(exp(2*x/A) + 1)}
    asin(x/sqrt(A^2 + x^2)) = {atan(x/A)}
    H(A x) - Phi(A x) = {0 - erf(A*x/sqrt(2))}
    binomial(K + A, 2) = {(K + A)*(K + A - 1)/2} for K < 300
    gamma(x + 2)/gamma(x) + A = {x^2 + x + A} for x > 0`,
  "10 kinks": `
    relu(x - A) + relu(A - x) = {abs(x - A)}
    max(A x, B) = {(A*x + B + abs(A*x - B))/2}
    |(x - A)(x - A - B)| = {abs(x^2 - (2*A + B)*x + A*(A + B))}`,
  "10 derivatives": `
    diff(x^A exp(-B x), x) = {(A - B*x)*x^(A - 1)*exp(0 - B*x)}
    g(x) := erf(x/A) ;; g''(x) = {0 - 4*x*exp(0 - x^2/A^2)/(A^3*sqrt(pi))}
    diff(integral(exp(-t^2), t, 0, A x), x) = {A*exp(0 - A^2*x^2)}`,
  "6 sums": `
    sum(A i^2 + B, i, 1, K) = {A*K*(K + 1)*(2*K + 1)/6 + B*K}
    sum(1/(i + A)/(i + A + 1), i, 0, inf) + B = {1/A + B}
    sum(i (-1/A)^i, i, 1, inf) = {0 - A/(A + 1)^2}
    prod(1 + 1/i, i, A, A + K) = {(A + K + 1)/A}`,
  "10 limits": `
    (1 + A/K)^(B K) -> {exp(A*B)}
    (1 - cos(A x))/x^2 -> {A^2/2} as x -> 0
    ln(H(A x))/x^2 -> {0 - A^2/2} as x -> inf
    H(x + A/x)/H(x) -> {exp(0 - A)} as x -> inf
    erfc(A x) ~ {exp(0 - A^2*x^2)/(A*x*sqrt(pi))} as x -> inf`,
  "5 integrals": `
    integral(t^A exp(-B t), t, 0, inf) = {gamma(A + 1)/B^(A + 1)}
    integral(1/(A^2 + t^2), t, 0, x) = {atan(x/A)/A}
    integral(ln(A t)/sqrt(t), t, 0, 1) = {2*log(A) - 4}
    gaussian(H(A t + x), t, -inf, inf) = {(1 - erf(x/sqrt(abs(2 + 2*A^2))))/2}
    gaussian((A t + x)^4, t, -inf, inf) = {3*A^4 + 6*A^2*x^2 + x^4}
    gaussian((t + A/B)^2, t, -A/B, inf) = {(1 + A^2/B^2)*(1 + erf(A/(B*sqrt(2))))/2 + A*exp(0 - A^2/(2*B^2))/(B*sqrt(2*pi))}`,
  "1 averages": `
    ${PAIR} E[g(a) g(b)] = {2*asin(r*sqrt(A*B/((1 + A)*(1 + B))))/pi}
    ${PAIR} E[step(a) step(b)] = {1/4 + asin(r)/(2*pi)}
    ${PAIR} E[relu(a) relu(b)] = {sqrt(A*B)*(r/4 + (sqrt(1 - r^2) + r*asin(r))/(2*pi))}
    ${PAIR} E[g'(a) b^2] = {sqrt(2/(pi*(1 + A)))*(B - r^2*A*B/(1 + A))}`,
  "4 implications": `
    A x + y = B, x - y = 1 => x = {(B + 1)/(A + 1)}
    x^2 = A + y^2, x > 0 => x = {sqrt(A + y^2)}`,
  "2 answers": `
    topic: online ;; A R = {A/sqrt(K*(2*K - 1))}
    topic: online ;; eps_g - A = {K/6 - K^2*asin(1/(2*K))/pi - A}
    topic: replica ;; eps_g + A = {1/3 - 1/pi + A}
    topic: replica ;; df/dShat = df/dphat = 0 => A Shat + A Delta + B = {A + B} at delta = 0`,
};

/** Most of these are tight, so that an error opens only a window. mathjs must find a point in it. */
const INEQUALITIES = `
  x^2 + A^2 >= {2*A*x}
  exp(x/A) >= {1 + x/A}
  x^2 + A*(A + 1) + 1 > {(2*A + 1)*x}
  abs(x - A) + abs(x + B) >= {A + B}
  cos(x/A) >= {1 - x^2/(2*A^2)}
  log(1 + K/A) <= {K/A}
  K^2 + A*(A + 1) >= {(2*A + 1)*K}
  x/(A^2 + x^2) <= {1/(2*A)}`;

/** Each function of u, with its terms as [numerator, denominator, power of u], and its limit. */
const SERIES = [
  ["exp(u)", "1 1 0, 1 1 1, 1 2 2, 1 6 3"],
  ["cos(u)", "1 1 0, -1 2 2, 1 24 4"],
  ["ln(1 + u)", "1 1 1, -1 2 2, 1 3 3"],
  ["sqrt(1 + u)", "1 1 0, 1 2 1, -1 8 2"],
  ["tanh(u)", "1 1 1, -1 3 3, 2 15 5"],
  ["asin(u)", "1 1 1, 1 6 3, 3 40 5"],
  ["sqrt(pi) erfc(1/|u|) exp(1/u^2)/|u|", "1 1 0, -1 2 2, 3 4 4"],
].map(([f, terms]) => [f, terms.split(", ").map((term) => term.split(" ").map(Number))]);

const written = (terms, scale = 1, shift = 0) =>
  terms.map(([p, q, n]) => `(${p * scale}/${q}) u^(${n - shift})`).join(" + ");
const GROUPINGS = [
  (f, terms) => `${f} ≈ ${written(terms)}`,
  (f, terms) => `${f} ≈ (${written(terms, 240)})/240`,
  (f, terms) => `${f} ≈ u (${written(terms, 1, 1)})`,
  (f, [first, ...rest]) => `${f} ≈ ${written([first])} + u^2 (${written(rest, 1, 2)})`,
  (f, terms) => `G := ${written(terms)} ;; pi ${f} ~ pi G`,
  (f, terms, order) => `${f} = ${written(terms)} + O(u^${order + 1})`,
];

const rowsOf = (table) => table.trim().split(/\n\s*/);
const drawn = (row) => {
  const values = { A: pick([2, 3, 4, 5, 6, 7, 8, 9]), B: pick([2, 3, 4, 5, 6, 7, 8, 9]) };
  return row.replace(/\b[AB]\b/g, (name) => values[name]).split(/[{}]/);
};

/** `formula` with one sign, one number or one power changed. */
function mutated(formula) {
  const { 0: token, index } = pick([...formula.matchAll(/ [+-] |\d+|\b[xyKr]\b/g)]);
  const changed = { " + ": " - ", " - ": " + " }[token] ?? (/\d/.test(token) ? Number(token) + 1 : `(${token}^2)`);
  return formula.slice(0, index) + changed + formula.slice(index + token.length);
}

function mutantOf(formula, isFalse) {
  for (let tries = 0; tries < 100; tries++) {
    const mutant = mutated(formula);
    if (isFalse(mutant)) return mutant;
  }
  throw new Error(`No false mutant of ${formula}`);
}

async function seesEveryError(t, pairs) {
  const [missed, passed] = [[], []];
  const verdict = async (text) => (await lastClaim(text.replaceAll(" ;; ", "\n"))).verdict;
  for (const [truth, mutant] of pairs) {
    if ((await verdict(truth)) !== "verified") missed.push(truth);
    if ((await verdict(mutant)) === "verified") passed.push(mutant);
  }
  t.same(missed, [], `${pairs.length} true claims pass`);
  t.same(passed, [], "no mutant does");
}

for (const [kind, table] of Object.entries(EQUATIONS)) {
  const [draws, name] = kind.split(" ");
  const point = { x: 0.37, y: 1.3, K: 3, r: 0.6 };
  const pairOf = (row) => {
    const [before, formula, after] = drawn(row);
    const ratio = (mutant) => math.evaluate(`abs((${mutant})/(${formula}) - 1)`, { ...point });
    return [formula, mutantOf(formula, (mutant) => ratio(mutant) > 1e-6)].map((each) => before + each + after);
  };
  t.test(name, (t) =>
    seesEveryError(
      t,
      rowsOf(table).flatMap((row) => tabulate(Number(draws), () => pairOf(row))),
    ),
  );
}

t.test("inequalities", (t) => {
  const points = linspace(-20, 20, 321).map((x, i) => ({ x, K: i + 1 }));
  const pairOf = (row) => {
    const [before, formula] = drawn(row);
    const isFalse = (mutant) => {
      const claim = math.compile(before + mutant);
      return points.some((point) => claim.evaluate({ ...point }) === false);
    };
    return [formula, mutantOf(formula, isFalse)].map((each) => before + each);
  };
  return seesEveryError(
    t,
    rowsOf(INEQUALITIES).flatMap((row) => tabulate(8, () => pairOf(row))),
  );
});

t.test("expansions, however they are grouped", (t) => {
  const limits = [
    ["(A x)", "x -> 0"],
    ["(A/K)", "K -> inf"],
    ["(x - A)", "x -> A"],
  ];
  const pairOf = (f, all, grouping) => {
    const terms = all.slice(0, pick([2, all.length]));
    const i = pick([...terms.keys()]);
    const [p, q, n] = terms[i];
    const wrong = terms.with(
      i,
      pick([
        [-p, q, n],
        [2 * p, q, n],
        [p, q + 1, n],
        [p, q, n + 1],
      ]),
    );
    const [small, limit] = pick(limits);
    const A = pick([2, 3, 5]);
    const text = (each) =>
      `${grouping(f, each, terms.at(-1)[2]).replace(/\bu\b/g, small)} as ${limit}`.replace(/\bA\b/g, A);
    return [terms, wrong].map(text);
  };
  return seesEveryError(
    t,
    SERIES.flatMap(([f, all]) => [...GROUPINGS, ...GROUPINGS].map((grouping) => pairOf(f, all, grouping))),
  );
});
