import t from "tap";
import { check } from "../check.js";

/**
 * Each row is a document whose lines are joined by ";;". One marked + is true, and must pass. One marked − holds a false
 * or unreadable claim that a careless reading would lose or change, and must not.
 */
const DOCUMENTS = [
  [
    "latex",
    "online",
    String.raw`
    + We need $\dot R = \dot Q = 0$. Since $1+Q \neq 0$, \[ R^2 (1+2Q) = Q^2 (2(1+Q) - R^2) \]
    − We need $\dot R = \dot Q = 0$. Since $1+Q \neq 0$, \[ R^2 (1+2Q) = Q^2 (2(1+Q) + R^2) \]
    + Hence $Q = KR^2$, i.e. $2KQ = 1+Q$. We take the positive root, since $R > 0$.
    + On the plateau $R=S$ and $Q=C$, so $\varepsilon_g = K/6 + (K^2/\pi)(\arcsin(Q/(1+Q)) - 2\arcsin(R/\sqrt{2(1+Q)}))$.
    − On the plateau $R = 1/K$, so $K R = 1$.
    + Then $\left.\frac{dQ}{d\alpha}\right|_{pl} = 0$ and $\varepsilon_g(R_{pl},Q_{pl}) = \varepsilon_{pl}$.
    − Then $\left.\frac{dQ}{d\alpha}\right|_{R_{pl},Q_{pl}} = 1$.
    − We find a fixed point at $Q = 1/K$, which gives $1 + Q = (K+1)/K$.
    − The ODEs vanish when $Q = 1/(2K+1)$, so $Q < 1$.
    − As $\sin^2 x - \cos^2 x = 1$, we get $x = x$.
    − With $\sin^2 x - \cos^2 x = 1$ we are done. So $x = x$.
    − Set $Q = Q_{pl} = 1/K$. So $x = x$.
    − \[ \varepsilon_{pl} := K/6 \] So $x = x$.
    + \[ Q_{pl} := 1/(2K-1) \]
    − As a check take $K=1$: $Q_{pl} = 1$. Therefore \[ \boxed{Q_{pl} = 1/K} \]
    + So \[ \left\{\dots\right\} = K R_{pl}^2 - Q_{pl} = 0 \] and $\epsilon = K/6 - (K^2/\pi) \arcsin(1/(2K))$.
    − So \[ \left\{\dots\right\} = K R_{pl}^2 + Q_{pl} = 0 \]
    + The roots are $Q = -1$ (unphysical) and $Q = 1/(2K-1)$.
    − The roots are $Q = -1$ (unphysical) and $Q = 1/(2K+1)$.
    + Let $K = 2$. Then $1/(2K-1) = 1/3$.
    + Let $z$ be a standard Gaussian. Then $\langle z^4 \rangle = 3$.`,
  ],
  [
    "latex",
    "replica",
    String.raw`
    − We get $\partial f/\partial \tilde C = (\delta + \hat p - (\Delta + \hat S)^2)/\tilde C^3 = 0$.
    − Setting $\partial f/\partial \hat p = \alpha - 1/\tilde C = 0$ we get $\tilde C = 1/\alpha$.
    + Setting $\partial f/\partial \tilde C = (\delta + \hat p - (\Delta + \hat S)^2)/\tilde C^2 = 0$ we get $\delta + \hat p = (\Delta + \hat S)^2$.
    − Assume $\partial f/\partial \tilde C = 0$. We have $\partial f/\partial\tilde C = (\delta + \hat p - (\Delta + \hat S)^2)/\tilde C$.
    + In the symmetric phase ($\delta = \Delta = 0$): \[ \partial f/\partial \tilde C = (\hat p - \hat S^2)/\tilde C^2 \overset{!}{=} 0 \]
    − In the symmetric phase ($\delta = \Delta = 0$): \[ \partial f/\partial \tilde C = (\hat p - \hat S^2)/\tilde C^3 \overset{!}{=} 0 \]
    + Thus $v_{lin} = (\delta + \hat p)/\pi$.
    − Thus $f_{lin} = \alpha + \hat S$. Then $\partial f_{lin}/\partial \hat S = 1$.
    + So $u - v \approx 1/3 - 1/\pi$ and $v - 2w = (\delta + \hat p - 2\Delta - 2\hat S)/\pi + O(\delta^2, \Delta^2)$.
    − So $v - 2w = (\delta + \hat p - \Delta - 2\hat S)/\pi + O(\delta^2, \Delta^2)$.
    + Hence $\hat C \to \delta + \hat p - 1$ as $K \to \infty$. Then $R = S = \hat S/K = 1/K$.`,
  ],
  [
    "text",
    "general",
    `
    + Sheet 10, Problem 20 ;; The terms are equal -> Q_pl = 1/(2K-1). ;; So both rates vanish => fixed point.
    − Sheet 10, Problem 20 ;; x = x ;; The terms are equal -> Q_pl = 1/K.
    + ## 21. Statistical mechanics ;; du/dChat = 1/pi
    + Let a and b be independent standard normal variables. ;; E[a^2 b^2] = 1
    − Let a and b be standard normal variables. ;; E[a^2 b^2] = 1`,
  ],
  [
    "text",
    "online",
    String.raw`
    − x = x ;; K = K // 2
    − x = x ;; K // 2 = K
    − x = x ;; K = K % 2
    + x = x // trivial ;; K = K % no doubt
    − x = x ;; - Q_pl = 1/(1-2K)
    − - Q_pl = 1/(1-2K) ;; - R_pl^2 = Q_pl/K
    + -Q_pl = 1/(1-2K)
    + * Q_pl = 1/(2K-1) ;; • Q_pl > 0 ;; 1. Q_pl <= 1 ;; 2) -Q_pl < 0 ;; (b) K >= 1 ;; c) K > 0
    − x = x ;; (2) (x+1) = 2x + 2
    − x = x ;; 3x = x (3)
    − x = x ;; x = x times 2
    − x = x ;; We see that x = x times two here.
    − x = x ;; so x = x sinn x holds
    − x = x ;; Hence x = x y
    − Hence x = x xy and more
    − Thus we have x = x + ;; 1 in the end
    − Thus we have x = x ;; + 1 in the end
    − x = x ;; + 1
    − x = x ;; - 1
    − x = x + ;; y = y
    + R_pl^2 = Q_pl/K    Q_pl = 1/(2K-1)
    − x = x  y = x y
    − x = x ;; R_lp = 1
    − x = x ;; eps = 1/K
    − x = x ;; E_final = 1/K
    − x = x ;; K = 3
    − x = x ;; fixed piont at R = 1
    − x = x ;; The result: Q_pl = 1/K
    − x = x ;; The result is Q_pl = 1/2K.
    − x = x ;; Q_pl is equal to 1/K, that is Q_pl=1/K.
    − x = x ;; Answer (Q_pl = 1/K) as above
    − x = x ;; Q_pl ∝ K
    − x = x ;; Q_pl != Q_pl
    − x = x ;; let a >
    + let K = 2 ;; Q_pl = 1/3
    + So Q_pl <= 1, and it falls like 1/K -> bad news.
    + We set K = 2, so that Q_pl = 1/3.
    + For K = 2 ;;    Q_pl = 1/3 ;; and for K = 3 ;;    Q_pl = 1/5
    + topic: online ;; slope := 1/6 - 1/(2 pi) ;; eps_pl ~ slope K
    + $R = R_pl, Q = Q_pl$ is a fixed point
    + let $a > 0$ ;; $\sqrt{a^2} = a$ ;; wrong: $a = 1$
    + \begin{align} ;; Q_{pl} &= \frac{1}{2K-1} \\ ;; &= K R_{pl}^2 ;; \end{align}
    + $$ ;; Q_{pl} = ;; \frac{1}{2K-1} ;; $$ ;; and $$x = x$$ too ;; $$y = y$$
    − Q(0) = 0`,
  ],
  [
    "text",
    "replica",
    `
    − Q = q
    − x = x ;; P = p`,
  ],
  [
    "markdown",
    "online",
    String.raw`
    − - $Q_{pl} = \frac{1}{1-2K}$
    + --- ;; title: a = b ;; --- ;; $$\begin{aligned} x &= 2x ;; - x \end{aligned}$$ ;; ;; $y = y$
    − - Q_pl = 1/(1-2K)
    + - Q_pl = 1/(2K-1) ;; - R_pl^2 = Q_pl/K
    + * Q_pl = 2 * 1/(4*K-2) ;; * **Q_pl = 1/(2K-1)**
    − $x=x$ and Q_pl = 1/K without dollars
    − $x=x$ ;; ;; | a | b | ;; |--|--| ;; | $Q_{pl}=1/K$ | 2 |
    − $x=x$ ;; ;; $Q_{pl} = 1/K
    − $x=x$ ;; ;; $$Q_{pl} = 1/K
    − $x=x$ ;; ;; ~~~ ;; Q_pl = 1/K ;; ~~~
    − $x=x$ ;; ;; # So $Q_{pl} = 1/K$
    − $x=x$ ;; ;; <p>$Q_{pl} = 1/K$</p>
    + It costs $5 or $6. ;; ;; $x = x$, see [this](http://a.b/c?d=e).
    − $x = x$ $+ 1$
    − $x = x$ + 1
    − $x = x$ + $y$
    − $x=x$, $Q_{pl}$ = 1/K
    + $Q_{pl}$ = 1/(2K-1)
    − $x = x$ times $2$
    − $2$ $x = x$
    − $1 +$ $x = x$
    − 1 + $x = x$`,
  ],
  [
    "latex",
    "online",
    String.raw`
    − $x=x$ \begin{align} x &= x & y &= 1 \end{align}
    − \begin{align} x &= x & y &= x y \end{align}
    − \[ x = x \quad y = x y \]
    − \[ x = x \; y = x y \]
    − \begin{align} x &= x \\ &+ 1 \end{align}
    − \begin{align} x &= x \\ & y \end{align}
    − \begin{align} x &= x \\ y \end{align}
    − \begin{align} x &= x && \text{by the rule} \\ &\quad + 1 \end{align}
    − \begin{align} x &= x, \\ &\quad + 1 \end{align}
    − \[ x = x \] \[ + 1 \]
    − \[ x = x \text{ times } 2 \]
    − \[ x = x + \text{const} \]
    − \[ x = x \, \text{Var}[x] \]
    − \[ x = x \, \text{foo} \, y \]
    + \begin{align} x &= x \\ -y &= -y \end{align}
    + \begin{align} x &= x & -y &= -y \end{align}
    + \begin{align} &Q_{pl} \\ &= \frac{1}{2K-1} \intertext{and so} &= K R_{pl}^2 \end{align}
    − $x=x$. The fixed point is at $R = 1/K$.
    − $x=x$. We arrive at $R = 1/K$.
    − $x=x$. This agrees with $Q_{pl} = 1/K$.
    − $x=x$. We can write $Q = 1/K$.
    − $x=x$. Stationarity requires $Q = 1/K$.
    − $x=x$. Solving for $Q$ produces $Q = 1/K$.
    − $x=x$. Solving for $Q$, $Q = 1/K$.
    − $x=x$. Solving, $Q = 1/K$.
    − $x=x$. Solving the equations: \[ Q = 1/K \]
    − $x=x$. Solving the equation \[ Q = 1/K. \]
    − $x=x$. At the fixed point $Q = 1/K$.
    − $x=x$. At the fixed point, $Q = 1/K$ and $R = 1/K$.
    − $x=x$. For $K=2$, $Q = 1/2$.
    − $x=x$. For $K=2$, $Q = 1/2$, so $Q_{pl} = 1/3$.
    − $x=x$. With this, $Q = 1/K$.
    − $x=x$. Inserting this, $Q = 1/K$.
    − $x=x$. Substituting, \[ Q = 1/K \]
    − $x=x$. Substituting $Q_{pl} = 1/K$ gives it.
    − $x=x$. Let $Q_{pl} = 1/K$.
    − $x=x$. Let us see: $Q = 1/K$.
    − $x=x$. So $R^* = 1/K$.
    − $x=x$. We find the fixed point with $R^* = 1/K$.
    − $x=x$. We find $\eta_c = 2$.
    − We find $Q_{pl} = 1/K$ and $K = 1$.
    − Both $x = x$ and $Q > 5$ hold.
    − \begin{align} Q_{pl} &= 1/K \\ K &= 1 \end{align}
    − $x=x$. The plateau height becomes $E = 0.3$.
    − $x=x$. It has the error $\varepsilon = 0.3$.
    + Suppose $x > 0$. Then $|x| = x$. Now suppose $x < 0$. Then $|x| = -x$.
    + \[ \frac{d}{dx}(x^2 - 2x) = 2x - 2 \stackrel{!}{=} 0 \Rightarrow x = 1 \]
    − \[ \frac{d}{dx}(x^2 - 2x) = 2x - 2 \stackrel{!}{=} 0 \Rightarrow x = 2 \]
    + Solve $2x + 3 = 7$. This gives $x = 2$.
    − Solve $2x + 3 = 7$. This gives $x = 5$.
    − Let $R = 0$. Then $Q = 1/(2K-1)$.
    + Set $Q = KR^2$. Then $dR/d\alpha = dQ/d\alpha = 0$ gives $Q = 1/(2K-1)$.
    − $dR/d\alpha = 0$, and $dR/d\alpha = 2\,dR/d\alpha$.
    − $E[x^2] = e x^2$
    + Let $(a, b) \sim \mathcal{N}(0, \begin{pmatrix} 1 & c \\ c & 1 \end{pmatrix})$ with $-1 < c < 1$. Then $\langle ab \rangle = c$.
    − Take $K=1$: then $Q_{pl} = 1$. ;; ;; We have found $Q_{pl} = 1/K$.
    − $x=x$. Hence $K = 2$.
    − For $K=1$ we have $Q_{pl} = 1$. So $Q_{pl} = 1/K$.
    − In general $Q_{pl} = 1/K$, which is $Q_{pl} = 1$ for $K=1$.
    − \begin{align} Q_{pl} &= 1/K \\ &= 1 \quad \text{for } K=1 \end{align}
    − \begin{align} Q_{pl} &= 1 \quad \text{for } K=1 \\ Q &= 1/K \end{align}
    − Let $K=1$. \section{Next} $Q_{pl} = 1/K$
    − Let $K=1$. In general $Q_{pl} = 1/K$.
    − For large $K$ it is small. Exactly, $Q_{pl} = 1/(2K+1)$.
    − \[ Q_{pl} = 1/K \Rightarrow K Q_{pl} = 1 \]
    − \[ Q = 1/K \Rightarrow K Q = 1 \]
    − \[ x = 2 \Leftrightarrow x^2 = 4 \]
    − \[ \underbrace{x + x}_{=3x} = 2x \]
    − \[ 2\underbrace{x + y}_{\text{sum}} = 2x + 2y \]
    − \[ Q_{pl} = \frac1K \stackrel{K=1}{=} 1 \]
    + \[ Q_{pl} = \frac1{2K-1} \stackrel{K=1}{=} 1 \]
    − $x=x$ \input{other}
    − $x=x$ \[ Q_{pl} \propto K \]
    − $x=x$ \[ Q_{pl} = \foo{K} \]
    − $x=x$ \[ |x| = \begin{cases} x & x > 0 \\ x & x < 0 \end{cases} \]
    − $x=x$ \[ Q_{pl} \not= Q_{pl} \]
    − $x=x$ \[ Q_{pl} \doteq 1/K \]
    − $x=x$ \[ Q_{pl} \ngeq 0 \]
    − $x=x$ \[ Q_{pl} \in \{2, 3\} \]
    − $x=x$ \footnote{$Q_{pl} = 1/K$}
    − $x=x$ \newcommand{\res}{$Q_{pl} = 1/K$} \res
    − $x=x$ \newcommand{\a}{\a\a} $\a = 1$
    − $x=x$ \begin{myeq} Q_{pl} = \frac{1}{K} \end{myeq}
    − $x=x$ \ensuremath{Q_{pl} = 1/K}
    − $x=x$ and $Q_{pl} = 1/K
    − $x=x$ \begin{align} Q_{pl} &= 1/K
    − $x=x$ 50\% $Q_{pl} = 1/K$
    + $x=x$ % $Q_{pl} = 1/K$
    + $x = x % why ;; + 0$ and $y~=~y$
    + Consider $dm/dt = \tanh(bm) - m$ with $b > 0$. Clearly $m = 0$ is a fixed point.
    − Consider $dm/dt = \tanh(bm) - m$ with $b > 0$. Clearly $m = 1$ is a fixed point.
    + Let $g(x) = x^2$. Then $g(2) = 4$. Now let $g(x) = x^3$, so $g(2) = 8$.
    + $A = K + K$, where $A = 2B$ and $B = K$.
    + For $a > 0$, $|a| = a$. For $a < 0$, $|a| = -a$.
    + Let $a, b > 0$. ;; ;; Then $\sqrt{ab} = \sqrt a \sqrt b$.
    + Let $n$ be an integer. We have $\cos^2 x + \sin^2 x = 1$ for all $x \in \mathbb{R}$.
    + \[ \sqrt{x^2} = x, \quad x > 0 \]
    + \[ \sqrt{x^2} = x \quad (x > 0) \]
    + \[ \sqrt{x^2} = x \quad \forall x > 0 \]
    + \[ B := 1 + K = 2 + K - 1 \]
    + $\varepsilon_{pl}(K=2) \approx 0.0116$ and $Q_{pl}(3) = 1/5$
    − $Q_{pl}(1) = 1/K$
    + $\lim_{K\to\infty} K Q_{pl} = \frac12$
    + $Q_{pl} \approx 0.33$ ($K=2$) and $Q_{pl} = 0.2$ ($K=3$)
    + We use a learning rate $\eta = 0.1$. The overlap is $Q_{pl} = 1/(2K-1)$.
    + $K = 2 \Rightarrow \varepsilon_{pl} \approx 0.0116$
    + $R^* = 1/\sqrt{K(2K-1)}$, $K (R^*)^2 = Q^{\ast}$
    + $\varepsilon_g^{\text{pl}} = \varepsilon_{g,pl} = \varepsilon_{pl}$ $\sum_{i,j=1}^K \delta_{ij} = K$
    + With $w \in \mathbb{R}^N$ and $i \in \{1,\dots,K\}$, $x = x$`,
  ],
  [
    "latex",
    "replica",
    String.raw`
    − $Q = q$
    + We set $u = x^2$. Then $u \geq 0$.
    + Since $\delta, \Delta \ll 1$, $v \approx (\delta + \hat p)/\pi$.
    + To first order in $\delta$ and $\Delta$ we have $w \approx (\Delta + \hat S)/\pi$.
    − To first order in $\delta$ and $\Delta$ we have $w \approx (\Delta + 2\hat S)/\pi$.
    + \textbf{Problem 21.} $\arcsin x \approx x$ (valid for small $x$), $\frac{\cancel{2} x}{\cancel{2}} = x$
    + $\partial f/\partial \hat p = 0$ leads to $1/\tilde C = \alpha\beta/(\pi [1+\beta(u-v)])$.
    − $\partial f/\partial \hat p = 0$ leads to $2/\tilde C = \alpha\beta/(\pi [1+\beta(u-v)])$.
    + where $u = \frac13 + \frac{\hat C}{\pi}$
    − $x = x$ where $u = \frac13 + \frac{\hat C}{2\pi}$`,
  ],
];

for (const [markup, topic, table] of DOCUMENTS) {
  t.test(`${markup} on the topic ${topic} is read as it was meant`, async (t) => {
    for (const row of table.trim().split(/\n\s*/)) {
      const { passed } = await check(`${row.slice(2).replace(/ ?;; ?/g, "\n")}\n`, { markup, topic });
      t.equal(passed, row[0] === "+", row);
    }
  });
}

t.test("an unreadable claim is reported at its line, and the rest are checked", async (t) => {
  const { lines, passed } = await check("Some words.\nQ_pl = 1/2K\n= 1\nQ_pl = 1/(2K-1)", { topic: "online" });
  t.notOk(passed);
  t.has(lines, [
    { kind: "unreadable", line: 2, column: 11, reason: "this is ambiguous; write 1/(2*K) or (1/2)*K" },
    { kind: "unreadable", line: 3 },
    { kind: "claim", line: 4, verdict: "verified" },
  ]);
});

t.test("macros and displays leave every claim at its own line", async (t) => {
  const latex = String.raw`\newcommand{\half}[1]{
    \frac{#1}{2}}
    \begin{document} % a comment
    $\half{
    x} = x/2$
    \begin{align} x &= x \\

      y &= y \end{align} $z = z$
    \end{document} $x = 1$`;
  const result = await check(latex);
  t.same(
    result.lines.map(({ line }) => line),
    [4, 6, 8, 8],
  );
  t.same(await check(result.experiment), result);
});

t.test("a chain is checked on from a row that cannot be read", async (t) => {
  const { lines } = await check("y ∝ (x + 1)^2\n= x^2 + 1");
  t.same(
    lines.map((line) => line.verdict ?? line.kind),
    ["unreadable", "failed"],
  );
});

t.test("a formula that is left open hides no later claim", async (t) => {
  const later = ["$$\ny = y\n$$", "So $z = z$.", "\\[ y = y \\]", "\\begin{align} z = z \\end{align}"].join("\n\n");
  for (const markup of ["text", "markdown", "latex"]) {
    for (const open of ["$", "$$", "$$\n", "\\[", "\\begin{align}"]) {
      const { lines } = await check({ worksheet: `${open} x = 2x\n\n${later}`, markup });
      const verdicts = lines.filter(({ kind }) => kind !== "comment").map((line) => line.verdict ?? line.kind);
      t.same(verdicts, ["failed", "verified", "verified", "verified", "verified"], `${open} in ${markup}`);
    }
  }
});
