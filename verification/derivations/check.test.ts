import t from "tap";
import { check } from "./check.js";
import { lastClaim } from "./testing.js";

/** Each line is a verdict (+ verified, − failed, ? undecided) and a worksheet whose lines are joined by ";;". */
const VERDICTS = {
  online: String.raw`
    + R_pl = 1/sqrt(K(2K-1))
    + ε_pl = K/6 − K²/π · arcsin(1/(2K))
    + $$(1) \quad \frac{dR}{d\alpha} = \frac{2\eta}{\pi K (1+Q)} \left\{ \frac{1+Q-MR^2}{\sqrt{2(1+Q)-R^2}} - \frac{MR}{\sqrt{1+2Q}} \right\}$$
    + r_pl = 1/SQRT(k(2k-1)), Q_{pl} = \frac{1}{2k-1}.
    + R_pl^2 &= Q_pl/K \\ ;; &= 1/(K(2K-1))    (3)
    − R_pl = (1 + 1e-35)/sqrt(K(2K-1))
    − min(K, 1e10) = K
    − (K-1)(K-2)(K-3) = 0
    − sqrt(R^2) = R
    + sqrt(R^2) = R for R > 0
    − sqrt(K-3)^2 = K-3
    + (K^2-1)/(K-1) = K+1
    + (R, Q) = (R_pl, Q_pl) is a fixed point
    − fixed point at R = R_pl
    + dR/dalpha = dQ/dalpha = 0, where R = R_pl and Q = Q_pl, M = K
    + K := 3 ;; dQ_pl/dK = -2/25
    + \lim_{K \to \infty} \frac{\varepsilon_{pl}}{K} = \frac16 - \frac{1}{2\pi}
    + lim(K Q_pl, K, inf) = 1/2
    − eps_pl/K -> 1/6 - 1/(2pi) + 1e-12 as K -> inf
    + K^2 asin(1/(2K)) - K/2 ~ 1/(48K)
    − R_pl -> 1/K as K -> inf
    + Q_pl = 1/(2K) + 1/(4K^2) for large K
    − Q_pl = 1/(2K) + 1/(2K^2) for large K
    + R_pl = O(1/K)
    + R_pl = 1/sqrt(6) (K = 2)
    + dm/dt := tanh(eta m) - m ;; fixed point at m = 0
    − R_pl = o(1/K)
    + eps_pl -> inf
    − eps_pl -> -inf
    + eps_pl ≈ 0.0203 at K = 3
    − eps_pl ≈ 0.0204 at K = 3
    + eps_pl ≈ 0.0075 K as K -> inf
    + Q_pl <= 1
    − eps_pl < 1`,
  replica: String.raw`
    + eps_pl = 1/3 - 1/π ≈ 0.0150
    − eps_pl = 0.015
    + ∂f/∂C̃ = (δ + p̂ − (Δ + Ŝ)²)/C̃²
    + \tilde{C} = K(1 + \hat{C} - \delta - \hat{p})
    + eps_g = eps_pl at Chat = 0, Shat = 1, Delta = 0
    − eps_g = eps_pl at Chat = 0.1, Shat = 1, Delta = 0
    − saddle point at Shat = phat = 1, delta = Delta = 0
    ? df/dShat = 0 at Ctilde = 0`,
  general: `
    + let a > 0 ;; dx/dt := a x - x^3 ;; x = sqrt(a) is a fixed point
    − dx/dt := y ;; dy/dt := 1 - x ;; fixed point y = 0
    + let b > 1 ;; F := x^4 - 2 b x^2 ;; saddle point of F at x = sqrt(b)
    + y^2 = B^2 where B = -y
    + sum(i, i, 1, K) = K(K+1)/2
    − exp(-1000K) = 2 exp(-1000K)
    − erfc(100) = 0
    + (1 + 1e-100 K) - 1 = 1e-100 K
    − sin(pi K) = 1e-70
    − x^2 > 0 for x >= 0
    ? 1/0 = 1/0
    ? 9^9^9^9 = 1
    ? x = x for x > 1, x < 0
    + tanh(K) < 1
    + ln(2K) ~ ln(K)
    + K^(-0.01) -> 0
    + K/e^K -> 0
    − 1/K + 1e-30 -> 0
    − ln(K) = O(1)
    ? 1/ln(K) + 1e-12 -> 0
    ? (-1)^K -> 1
    − |x|/x -> 1 as x -> 0
    + |x|/x -> 1 as x -> 0+
    + sin(x) ≈ x - x^3/6 for small x`,
};

for (const [topic, table] of Object.entries(VERDICTS)) {
  t.test(`verdicts in the topic ${topic}`, async (t) => {
    for (const row of table.trim().split(/\n\s*/)) {
      const { verdict } = await lastClaim(row.slice(2).replaceAll(" ;; ", "\n"), topic);
      t.equal(verdict, { "+": "verified", "−": "failed", "?": "undecided" }[row[0]], row);
    }
  });
}

t.test("a failure has a counterexample, the link at fault and a hint", async (t) => {
  t.match(await lastClaim("Q_pl = K R_pl^2 = 1/(2K+1) = 0", "online"), {
    link: { number: 2, reading: "K*R_pl^2 = 1/(2*K + 1)" },
    counterexample: { at: { K: "2" }, left: "0.3333333333", right: "0.2" },
  });
  const hints = {
    "Q_pl = 1/(1-2K)": /differ by a sign/,
    "Q_pl = 1/(pi (2K-1))": /is π times the right/,
    "Q_pl = 1/(2K-1) + 1e-12": /is -1e-12: a constant term/,
    "R_pl = 2/sqrt(2K-1)": /is 1\/2 · K\^\(-1\/2\) times .* scaling convention/,
    "eps_pl = K/6 - K/(2 pi)": /agree only as K → ∞/,
    "eps_pl = 0.0203 at K = 3": /agree to the digits given/,
    "eps_pl ~ 0.0075 K": /agree to the digits given/,
    "|K - 4| = 4 - K": /K from 1 to 4/,
  };
  for (const [claim, hint] of Object.entries(hints))
    t.match((await lastClaim(claim, "online")).hints.join(" "), hint, claim);
});

t.test("a line that cannot be read is refused with its place", async (t) => {
  const doubling = Array.from({ length: 30 }, (_, i) => `a_${i + 1} := a_${i} + a_${i}`).join("\n");
  const faults = {
    "Q_pl = 1/2K": "line 1, column 11: this is ambiguous; write 1/(2*K) or (1/2)*K.",
    "R_lp = 1": "line 1, column 1: unknown name R_lp; did you mean R_pl?",
    "R_pl = 1/sqr(K)": "column 10: unknown name sqr; did you mean sqrt?",
    "R_pl = R_pl at Kk = 3": "column 16: unknown name Kk",
    "Ctilde = 0": "it belongs to the topic replica",
    "eps_pl = 0,0203": "column 11: this looks like a decimal comma",
    "eps_pl = 1 at K = 2,5": "column 20: this looks like a decimal comma",
    "R_pl(x) = 1": "R_pl is not a function",
    "dS/dalpha = 0": "dS/dalpha has no equation",
    "R_pl = 1 at M = 2": "M cannot be set so",
    "Q = 1 at Q = R, R = Q": "given in terms of itself",
    "g(x) := g(x)": "unknown name g",
    "import(1) = constructor": "unknown name import",
    "R_pl, K = K": "a claim needs two sides",
    R_pl: "holds no claim",
    "# nothing": "holds no claim",
    ["K = K\n".repeat(2001)]: "longer than the limit of 2000 lines",
    ["#".repeat(200_001)]: "longer than the limit",
  };
  for (const [worksheet, message] of Object.entries(faults)) {
    await t.rejects(check(worksheet, { topic: "online" }), { name: "InputError", message }, message);
  }
  const { lines } = await check(`a_0 := x\n${doubling}`);
  t.match(
    lines.find(({ kind }) => kind === "unreadable"),
    { line: 17, reason: /^this line is too large/ },
  );
  await t.rejects(check("K = K", { markup: "word" }), { message: "markup: must be" });
  await t.rejects(check("K = K", { topic: "offline" }), { message: "topic: must be" });
  await t.rejects(check("K = K", { seed: -1 }), { message: "seed: must be" });
});

t.test("a claim past the limit on work is undecided, and the next is still checked", async (t) => {
  const { lines, passed } = await check("sum(sum(sum(i j k, i, 1, 999), j, 1, 999), k, 1, 999) = 0\nK = K");
  t.match(lines, [{ verdict: "undecided", hints: [/limit on work/] }, { verdict: "verified" }]);
  t.notOk(passed);
});

t.test("a byte-order mark, CRLF, letter case, comments and blank lines change nothing", async (t) => {
  const verdicts = async (text) =>
    (await check(text)).lines.filter(({ kind }) => kind === "claim").map(({ reading, verdict }) => [reading, verdict]);
  t.same(
    await verdicts(
      "\uFEFFTopic: On-line\r\n\r\n% a note\r\n\tq_PL = 1/(2k-1) # why\r\nWRONG: R_PL = 1 AT k = 2 // no\r\n",
    ),
    await verdicts("topic: online\nQ_pl = 1/(2K-1)\nwrong: R_pl = 1 at K = 2"),
  );
});

t.test("a claim marked wrong must fail, and a result repeats from its experiment", async (t) => {
  t.notOk((await check("wrong: x = x")).passed);
  const result = await check("wrong: x = y", { seed: 5 });
  t.ok(result.passed);
  t.same(await check(result.experiment), result);
  t.notSame((await check("wrong: x = y")).lines, result.lines);
});
