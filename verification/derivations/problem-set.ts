// Statistical Mechanics of Deep Learning, problem set 10 (winter 2023/24), worked as a worksheet: the formulas that
// are shown are the ones that are checked.
import { definitionOf, EQUATIONS, type Topic } from "./topics.js";

/** The general ODEs at small η and the general ε_g, for erf units with output weights v and a. */
export const GENERAL_THEORY = `topic: online
# Student units i, k and teacher units n, m have Gaussian fields, and g(x) = erf(x/√2). For two fields with variances p, q and covariance c, I is the average of g·g and J is that of g′·g′. Price's theorem ties them together.
I(p, q, c) := (2/pi) asin(c/sqrt((1 + p)(1 + q)))
J(p, q, c) := 2/(pi sqrt((1 + p)(1 + q) - c^2))
diff(I(x, y, z), z) = J(x, y, z) for x > 0, y > 0, -sqrt(x y) < z < sqrt(x y)
# By Stein's lemma, a third field, with covariances r and s to those two, gives the average I_3 of g′ · field · g.
I_3(p, q, c, r, s) := J(p, q, c) (s - c r/(1 + p))
# The teacher's M units are orthonormal, and the overlap matrices are site symmetric: one value on the diagonal, and one off it.
let M integer, M >= 1
Qbar(i, k) := C + (Q - C) kron(i, k)
Rbar(i, n) := S + (R - S) kron(i, n)
# To first order in η, with output weights v for the student and a for the teacher, R_in changes at the rate F_R, and Q_ik at the rate F_Q(i, k) + F_Q(k, i).
F_R(i, n, v, a) := eta v (a sum(I_3(Q, 1, Rbar(i, m), Rbar(i, n), kron(m, n)), m, 1, M) - v sum(I_3(Q, Q, Qbar(i, j), Rbar(i, n), Rbar(j, n)), j, 1, K))
F_Q(i, k, v, a) := eta v (a sum(I_3(Q, 1, Rbar(i, m), Qbar(i, k), Rbar(k, m)), m, 1, M) - v sum(I_3(Q, Q, Qbar(i, j), Qbar(i, k), Qbar(j, k)), j, 1, K))
# The generalization error, half the mean square of the difference between the outputs, is E. Here M = K.
E(v) := (v^2/2) sum(sum(I(Q, Q, Qbar(i, k)) - 2 I(Q, 1, Rbar(i, k)) + I(1, 1, kron(i, k)), k, 1, K), i, 1, K)`;

const ONLINE = `## 20. On-line learning: the general equations
${GENERAL_THEORY}

## 20(a). Equations (1) and (2) follow from the general ODEs
# Take S = R and C = Q, and the output weights v = √M/K and a = 1/√M. The sums are written out, for K and M up to 6.
F_R(1, 1, sqrt(M)/K, 1/sqrt(M)) = ${EQUATIONS.rateR} at S = R, C = Q
2 F_Q(1, 1, sqrt(M)/K, 1/sqrt(M)) = ${EQUATIONS.rateQ} at S = R, C = Q
# The entries off the diagonal move at the same rates, so the state stays symmetric.
F_R(1, M, sqrt(M)/K, 1/sqrt(M)) = F_R(1, 1, sqrt(M)/K, 1/sqrt(M)) at S = R, C = Q
F_Q(1, K, sqrt(M)/K, 1/sqrt(M)) = F_Q(1, 1, sqrt(M)/K, 1/sqrt(M)) at S = R, C = Q

## 20(a). The plateau is a fixed point
# From here on M = K. On the line Q = KR², one bracket decides both rates.
dR/dalpha = (2 eta/(pi K (1 + Q))) (1/sqrt(2(1 + Q) - R^2) - K R/sqrt(1 + 2Q)) at Q = K R^2
dQ/dalpha = 2 K R (dR/dalpha) at Q = K R^2
# The bracket vanishes where 1 + 2Q = K²R²(2 + 2Q − R²), and that condition factorizes.
1 + 2Q - K^2 R^2 (2 + 2Q - R^2) = (1 + K R^2) (1 - K (2K - 1) R^2) at Q = K R^2
fixed point at R = 1/sqrt(K (2K - 1)), Q = 1/(2K - 1)

## 20(b). Equation (3) follows from the general error
# With unit output weights, each double sum has K terms on the diagonal and K(K − 1) off it.
E(1) = ${EQUATIONS.error}

## 20(b). The error on the plateau
# On the plateau, S = R and C = Q, and all four arcsines have the same argument.
Q_pl/(1 + Q_pl) = R_pl/sqrt(2(1 + Q_pl)) = 1/(2K)
eps_g = (K/pi) (pi/6 - K asin(1/(2K))) at R = S = R_pl, Q = C = Q_pl
# In a wide network the plateau rises in proportion to K.
eps_pl = K (1/6 - 1/(2 pi)) - 1/(48 pi K) + O(1/K^3) as K -> inf

## Erratum in problem 20: two scalings side by side
# Equation (3) has unit output weights, but with those the general ODE is not equation (1): it is K times as fast.
wrong: F_R(1, 1, 1, 1) = dR/dalpha at S = R, C = Q, M = K
F_R(1, 1, 1, 1) = K (dR/dalpha) at S = R, C = Q, M = K
# The network of (1) and (2), with output weights 1/√K, has an error K times smaller than (3). The fixed point is the same.
wrong: E(1/sqrt(K)) = eps_g
E(1/sqrt(K)) = eps_g/K`;

const SYMMETRIC_SADDLE = "Delta = delta = 0, Shat = phat = 1";

const REPLICA = `## 21. Equation (5) and its form at large K
topic: replica
# Student and teacher units have unit norm, and the output weights are 1/√K. Two fields with correlation c contribute I(c) to the mean square of the difference between the outputs, and half that mean square is equation (5).
I(c) := (2/pi) asin(c/2)
Qbar(i, j) := C + (1 - C) kron(i, j)
Rbar(i, j) := S + (R - S) kron(i, j)
E := 1/6 + (1/(K pi)) sum(sum(asin(Qbar(i, j)/2) - 2 asin(Rbar(i, j)/2), j, 1, K), i, 1, K)
(1/(2K)) sum(sum(I(Qbar(i, j)) - 2 I(Rbar(i, j)) + I(kron(i, j)), j, 1, K), i, 1, K) = E
# Counting equal terms removes the sums.
E_K := 1/3 + ((K - 1) asin(C/2) - 2 asin(R/2) - 2(K - 1) asin(S/2))/pi
E = E_K
# With S = Ŝ/K, C = Ĉ/(K − 1) and R = Δ + S, the arcsines of the small overlaps become linear.
E_K -> 1/3 + Chat/(2 pi) - (2 asin(Delta/2) + Shat)/pi as K -> inf
eps_g = 1/3 + Chat/(2 pi) - (2 asin(Delta/2) + Shat)/pi

## 21(a). From Ĉ to C̃
# The free energy is equation (4).
${["u", "v", "w", "f"].map((name) => definitionOf("replica", name)).join("\n")}
# Solve the definition of C̃ for Ĉ. At fixed C̃ the last term dies out as K grows, and Ĉ leaves the free energy.
Ctilde = K (1 + Chat - delta - phat)
Chat = delta + phat - 1 + Ctilde/K
u - v -> 1/3 + (delta - 1 - 2 asin(delta/2))/pi as K -> inf

## 21(a). To first order in δ and Δ
# The linear terms cancel in u − v, and in the two terms of the entropy that hold only δ and Δ.
B := 1 + beta (1/3 - 1/pi)
1 + beta (u - v) = B + O(delta^3) as delta -> 0
(delta - Delta^2)/(delta - 1) - ln(1 - delta) = O(delta^2 + Delta^2) as delta, Delta -> 0
f_1 := alpha ((beta/B) (1/3 + (delta + phat - 2 Delta - 2 Shat)/pi) + ln(B)) - (delta + phat - Shat^2 - 2 Delta Shat)/Ctilde
f = f_1 + O(delta^2 + Delta^2) as delta, Delta -> 0

## 21(b). The saddle-point equations
# These three derivatives hold for any δ and Δ.
df/dShat = 2 (Delta + Shat)/Ctilde - 2 alpha beta/(pi (1 + beta (u - v)))
df/dphat = alpha beta/(pi (1 + beta (u - v))) - 1/Ctilde
df/dCtilde = (delta + phat - (Delta + Shat)^2)/Ctilde^2
# In the symmetric phase, the equations for δ and Δ repeat those for p̂ and Ŝ.
df/ddelta = df/dphat at Delta = delta = 0
df/dDelta = df/dShat at Delta = delta = 0

## 21(b). The symmetric phase has Ŝ = p̂ = 1
# A combination of the first two equations forces Δ + Ŝ = 1. The third then forces δ + p̂ = 1.
(Ctilde/2) (df/dShat + 2 (df/dphat)) = Delta + Shat - 1
Ctilde^2 (df/dCtilde) = delta + phat - 1 at Shat = 1 - Delta
# With δ = Δ = 0, that is Ŝ = p̂ = 1. The equation for p̂ fixes C̃, and all five derivatives vanish.
saddle point of f at ${SYMMETRIC_SADDLE}, Ctilde = pi B/(alpha beta)

## 21(c). The plateau
# At this saddle Ĉ = 0, and the error depends on neither α nor β.
eps_g = 1/3 - 1/pi at ${SYMMETRIC_SADDLE}

## Erratum in problem 21: it is Ĉ that vanishes, not C̃
# The problem puts the saddle at C̃ = 0, where the equation for p̂ diverges. C̃ is finite there, and so Ĉ = C̃/K tends to zero.
wrong: df/dphat -> 0 at ${SYMMETRIC_SADDLE} as Ctilde -> 0
Chat -> 0 at ${SYMMETRIC_SADDLE}, Ctilde = pi B/(alpha beta) as K -> inf`;

const REPORT = `## Errata in the report: the norm of the teacher, (2.5)
topic: general
# These errata are in N. R. Bari Tamboli, "Order parameter based study of hidden unit specialization in neural networks for ReLU and sigmoidal activation functions" (Groningen, 2020).
# A student vector has length √N. When it is parallel to a teacher vector of squared length L, the overlap (2.17) must be 1. The report prints L = 1, and needs L = N.
let N integer, N >= 2
R(L) := sqrt(N) sqrt(L)/N
wrong: R(1) = 1
R(N) = 1

## Errata in the report: the size of a step, (2.11) to (2.13)
# A step h along the input turns a weight vector of length L at the rate r, in the time of N steps. As printed, h = η/N and L = √N, and learning stops as N grows. With L = 1, as in its listing, it matches the step h = η′/√(NK) of sqrt scaling, with η′ = √K η.
let eta > 0
r(h, L) := N h/L
wrong: r(eta/N, sqrt(N)) = r(sqrt(K) eta/sqrt(N K), sqrt(N))
r(eta/N, 1) = r(sqrt(K) eta/sqrt(N K), sqrt(N))

## Errata in the report: the ReLU error, (A.1)
# Each term is the average of g·g for two fields with variances p, q and covariance c. By Price's theorem, its derivative in c is the probability P that both are positive. The root in the arcsine is printed with Q_ij for Q_ii, which is c for p, and with T_mm for T_jj, the variance t of some other unit.
let p, q, t > 0, 0 < c < sqrt(p q)
P := 1/2 - acos(c/sqrt(p q))/(2 pi)
A(s) := c/4 + (sqrt(p q - c^2) + c asin(c/sqrt(s)))/(2 pi)
wrong: diff(A(c q), c) = P
wrong: diff(A(p t), c) = P
diff(A(p q), c) = P

## Errata in the report: the sigmoid error, (A.2)
# For erf units, the derivative in c must be the average of g′·g′. It is not with the nested roots of the first sum.
J := 2/(pi sqrt((1 + p)(1 + q) - c^2))
wrong: diff((2/pi) asin(c/sqrt(1 + p sqrt(1 + q))), c) = J
diff((2/pi) asin(c/(sqrt(1 + p) sqrt(1 + q))), c) = J
# A student that equals an orthonormal teacher has no error. The second sum needs T_nm for that, where T_mm = 1 is printed.
wrong: sum(sum(asin(kron(n, m)/2) + asin(1/2) - 2 asin(kron(n, m)/2), m, 1, K), n, 1, K) = 0
sum(sum(asin(kron(n, m)/2) + asin(kron(n, m)/2) - 2 asin(kron(n, m)/2), m, 1, K), n, 1, K) = 0
# By the definition (2.14), a student with zero weights has the error 1/6, half the variance of one erf unit. The printed form lacks the factor 1/K.
wrong: (1/pi) sum(sum(asin(kron(n, m)/2), m, 1, K), n, 1, K) = 1/6
(1/(K pi)) sum(sum(asin(kron(n, m)/2), m, 1, K), n, 1, K) = 1/6`;

/** The worked solution, or the part of it on one topic. */
export const PROBLEM_SET: Record<Topic, string> = {
  general: [ONLINE, REPLICA, REPORT].join("\n\n"),
  online: ONLINE,
  replica: REPLICA,
};
