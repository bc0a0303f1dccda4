// Textbook results, and the ways in which a false claim might slip past a numerical test.
import t from "tap";
import { isLongRun } from "../../lib/testing.js";
import { check } from "./check.js";
import { lastClaim } from "./testing.js";

/** Each line is a verdict and a worksheet whose lines are joined by ";;". + is verified, − fails, ! is not verified. */
const TRUE = {
  general: String.raw`
    + cos(x) ≈ (2 - x^2)/2 as x -> 0
    + cos(x) ≈ exp(-x^2/2) as x -> 0
    + ln(2 cosh(x)) ≈ x + exp(-2x) as x -> inf
    + 1/(1 + exp(-x)) ≈ 1 - exp(-x) as x -> inf
    + let a ~ N(0, 1) ;; E[relu(a) relu(-a)] = 0
    + x^2 + 1 != 0
    + x^2 ≈ 2x - 1 as x -> 1
    + sin(x) ~ asin(x) as x -> 0
    + acos(x) ≈ sqrt(2(1-x)) as x -> 1-
    + K! ~ sqrt(2 pi K) (K/e)^K
    + K! ~ sqrt(2 pi K) (K/e)^K (1 + 1/(12K))
    + ln(K!) ~ K ln(K) - K
    + ln(K!) ~ K ln(K)
    + ln(K!) ~ K ln(K) - K + ln(2 pi K)/2
    + x^2 - 5x + 7 > 0
    + sum(1/i^2, i, 1, K) < 2
    + sum(1/i, i, 1, K) > ln(K)
    + sum(1/i, i, 1, K) ~ ln(K)
    + sum(1/i^2, i, 1, K) -> pi^2/6
    + sum(i, i, 1, K) ~ K^2/2
    + e^x >= 1 + x
    + (x^2-2)^2 >= 0
    + x^2 + y^2 >= 2 x y
    + |x + y| <= |x| + |y|
    + erf(x) < 1
    + H(x) > 0
    + H(x) <= exp(-x^2/2)/2 for x >= 0
    + sin(x) <= 1
    + cos(x) >= 1 - x^2/2
    + ln(x) <= x - 1 for x > 0
    + max(x,y) + min(x,y) = x + y
    + relu(x) - relu(-x) = x
    + tanh(x)^2 + sech(x)^2 = 1
    + relu'(x) = step(x)
    + erfc(x) ~ exp(-x^2)/(sqrt(pi) x) as x -> inf
    + erfc(x) ~ (exp(-x^2)/(sqrt(pi) x)) (1 - 1/(2x^2) + 3/(4x^4)) as x -> inf
    + ln(H(x)) ~ -x^2/2 as x -> inf
    + ln(H(x)) ~ -x^2/2 - ln(x) as x -> inf
    + ln(H(x)) ~ -x^2/2 - ln(x sqrt(2 pi)) as x -> inf
    + H(x) -> 0 as x -> inf
    + H(x) -> 1 as x -> -inf
    + H(x+1/x)/H(x) -> 1/e as x -> inf
    + H(x) = O(exp(-x^2/2)) as x -> inf
    + -H'(x)/H(x) ≈ x + 1/x as x -> inf
    + erf(x) ≈ 1 - exp(-x^2)/(sqrt(pi) x) as x -> inf
    + let 0 < q < 1 ;; (1-q) ln(H(x/sqrt(1-q))) -> -x^2/2 as q -> 1- for x > 0
    + \sqrt[3]{-8} = -2
    + \int Dz\, z^4 = 3
    + let a, b real ;; \int Dz\, H(a z + b) = H(b/\sqrt{1+a^2})
    + let p, q > 0, c real ;; let a, b ~ N(0, [[p, c], [c, q]]) ;; E[relu(a) relu(b)] = c/4 + (sqrt(p q - c^2) + c asin(c/sqrt(p q)))/(2 pi)
    + let r, s, u real ;; let a, b, c ~ N(0, [[1, r, s], [r, 1, u], [s, u, 1]]) ;; E[step(a) step(b) step(c)] = 1/8 + (asin(r) + asin(s) + asin(u))/(4 pi)
    + let k real ;; gaussian((t+k)^2, t, -k, inf) = (1+k^2) Phi(k) + k exp(-k^2/2)/sqrt(2 pi)
    + 1/gaussian(t^2, t, 0, inf) = 2
    + integral(1/sqrt(1-t^2), t, -1, 1) = pi
    + integral(ln(t), t, 0, 1) = -1
    + integral(t^(x-1) exp(-t), t, 0, inf) = gamma(x) for x > 0
    + integral(exp(-(t-1000)^2), t, -inf, inf) = sqrt(pi)
    + integral(1/(1+t^2), t, 0, x) = atan(x)
    + gaussian(cosh(x t), t, -inf, inf) = exp(x^2/2)
    + gaussian(ln(H(t)), t, -inf, inf) = -1
    + gaussian(sin(t), t, -inf, inf) = 0
    + sum(1/i^2, i, 1, inf) = pi^2/6
    + sum(x^i, i, 0, inf) = 1/(1-x) for -1 < x < 1
    + sum((-1)^(i+1)/i, i, 1, inf) = ln(2)
    + sum(binomial(K,i), i, 0, K) = 2^K
    + prod(i, i, 1, K) = K!
    + gamma(1/2) = sqrt(pi)
    + gamma(x+1) = x gamma(x)
    + sin(K)/K -> 0
    + sin(K) = O(1)
    + x^2 = 1, x > 0 => x = 1
    + x^2 = 2 => x^4 = 4
    + x > 2 => x^2 > 4
    + x + y = 3, x - y = 1 => x = 2
    + K^2 = 4 => K = 2
    + 1 - erf(x) ~ exp(-x^2)/(sqrt(pi) x) as x -> inf
    + Phi(x) ≈ 1 - exp(-x^2/2)/(sqrt(2 pi) x) as x -> inf
    + ln(Phi(x)) ~ -H(x) as x -> inf
    + tanh(x) ≈ 1 - 2 exp(-2x) as x -> inf
    + x sign(x) = |x|
    + (3x-1) step(3x-1) = relu(3x-1)
    + x/(1+x^2) <= 1/2
    + tanh(x) <= x for x >= 0
    + |sin(x)| <= |x|
    + sin(x) + cos(x) <= sqrt(2)
    + sin(x)^2 + cos(x)^2 <= 1
    + sin(x) + sin(2x) < 2
    + x + 1/x >= 2 for x > 0
    + sqrt(x y) <= (x+y)/2 for x > 0, y > 0
    + x^2 + y^2 + z^2 >= x y + y z + x z
    + asin(x) >= x for 0 <= x <= 1
    + 0 < sigmoid(x) < 1
    + softplus(x) > relu(x)
    + softplus(x) > 0
    + cosh(x) >= 1 + x^2/2
    + cosh(x) <= exp(x^2/2)
    + H(x) < exp(-x^2/2)/(x sqrt(2 pi)) for x > 0
    + (1+1/K)^K < e
    + K! <= K^K
    + 2^K > K
    + ln(1+x) < x for x > 0
    + x ln(x) >= -1/e for x > 0
    + exp(-x^2) <= 1
    + exp(x) > 0
    + 1/K > 0
    + x^2 >= 0
    + max(2/x, 0.3) > 0.29
    + atan(x) < pi/2
    + gelu(x) > -0.17
    + sin(K) < 2
    + integral(exp(-t^2), t, 0, x) < 1
    + gaussian(tanh(x t)^2, t, -inf, inf) < 1
    + gaussian(tanh(t)^2, t, -inf, inf) ≈ 0.3943
    + pi = 3.14159...
    + sigmoid'(x) = sigmoid(x)(1 - sigmoid(x))
    + softplus'(x) = sigmoid(x)
    + tanh'''(0) = -2
    + H'(x) = -exp(-x^2/2)/sqrt(2 pi)
    + H(x) + H(-x) = 1
    + H(x) = gaussian(1, t, x, inf)
    + H(x) = integral(exp(-t^2/2), t, x, inf)/sqrt(2 pi)
    + erf(x) = (2/sqrt(pi)) integral(exp(-t^2), t, 0, x)
    + ln(x^2) = 2 ln(|x|)
    + sqrt(x^2) = |x|
    + cbrt(x)^3 = x
    + (-1)^(2K) = 1
    + cos(pi K) = (-1)^K
    + asin(1) = pi/2
    + asin(x) + acos(x) = pi/2 for -1 <= x <= 1
    + 0! = 1
    + binomial(5, 2) = 10
    + sum(1/i!, i, 0, inf) = e
    + sum(1/i^4, i, 1, inf) = pi^4/90
    + sum(1/i^1.5, i, 1, inf) ≈ 2.612
    + prod(1 - 1/i^2, i, 2, inf) = 1/2
    + sum(x^i, i, 0, K) = (1 - x^(K+1))/(1-x)
    + sum(sum(i j, j, 1, K), i, 1, K) = K^2 (K+1)^2/4
    + integral(sin(t), t, 0, pi) = 2
    + integral(sin(t), t, 0, 2pi) = 0
    + integral(cos(x t) exp(-t^2), t, -inf, inf) = sqrt(pi) exp(-x^2/4)
    + integral(sin(t) exp(-t), t, 0, inf) = 1/2
    + integral(1/(1+t^2), t, -inf, inf) = pi
    + integral(t^2, t, 0, 1) = 1/3
    + integral(sqrt(1-t^2), t, -1, 1) = pi/2
    + integral(1/t, t, 1, x) = ln(x) for x > 0
    + integral(t/(e^t-1), t, 0, inf) = pi^2/6
    + integral(sech(t)^2, t, -inf, inf) = 2
    + integral(integral(s t, s, 0, t), t, 0, 1) = 1/8
    + integral(integral(step(1 - s^2 - t^2), s, -1, 1), t, -1, 1) = pi
    + integral(integral(integral(s t u, u, 0, 1), s, 0, 1), t, 0, 1) = 1/8
    + integral(integral(exp(-s^2-t^2-s t), s, -inf, inf), t, -inf, inf) = 2 pi/sqrt(3)
    + gaussian(|t|, t, -inf, inf) = sqrt(2/pi)
    + gaussian(exp(x t), t, -inf, inf) = exp(x^2/2)
    + gaussian(exp(x t^2), t, -inf, inf) = 1/sqrt(1-2x) for x < 1/2
    + gaussian(t tanh(x t), t, -inf, inf) = x gaussian(tanh'(x t), t, -inf, inf)
    + gaussian(H(x t)^2, t, -inf, inf) = 1/4 + asin(x^2/(1+x^2))/(2 pi)
    + 2 gaussian(H(x t), t, 0, inf) = acos(x/sqrt(1+x^2))/pi
    + let -1 < R < 1 ;; 2 gaussian(H(R t/sqrt(1-R^2)), t, 0, inf) = acos(R)/pi
    + let 0 < q < 1 ;; gaussian(ln(gaussian(step(sqrt(q) t + sqrt(1-q) s), s, -inf, inf)), t, -inf, inf) = gaussian(ln(H(t sqrt(q/(1-q)))), t, -inf, inf)
    + let 0 < q < 1 ;; (1-q) gaussian(ln(H(t sqrt(q/(1-q)))), t, -inf, inf) -> -1/4 as q -> 1-
    + gaussian(tanh(x t)^2, t, -inf, inf) ≈ x^2 as x -> 0
    + diff(gaussian(step(t-x), t, -inf, inf), x) = -exp(-x^2/2)/sqrt(2 pi)
    + let -1 < r < 1 ;; let a, b ~ N(0, [[1, r], [r, 1]]) ;; diff(E[step(a) step(b)], r) = 1/(2 pi sqrt(1-r^2))
    + let a, b ~ N(0, 1) ;; E[max(a, b)] = 1/sqrt(pi)
    + let a, b ~ N(0, 1) ;; E[sqrt(a^2+b^2)] = sqrt(pi/2)
    + let a, b ~ N(0, [[1,1],[1,1]]) ;; E[relu(a) relu(b)] = 1/2
    + let m real, s > 0 ;; let a ~ N(m, s^2) ;; E[relu(a)] = m Phi(m/s) + s exp(-m^2/(2 s^2))/sqrt(2 pi)
    + let -1 < r < 1 ;; let a, b ~ N(0, [[1, r], [r, 1]]) ;; E[step(-a b)] = acos(r)/pi
    + let -1 < r < 1 ;; let a, b ~ N(0, [[1, r], [r, 1]]) ;; E[a^2 b^2] = 1 + 2 r^2
    + let p, q, t > 0, r, s, u real ;; let a, b, c ~ N(0, [[p, r, s], [r, q, u], [s, u, t]]) ;; E[relu'(a) b relu(c)] = r sqrt(p t - s^2)/(2 pi p) + u asin(s/sqrt(p t))/(2 pi) + u/4
    + sin(x y) ≈ x y as x -> 0
    + (1+x)^y ≈ 1 + x y as x -> 0
    + (1 + x/K)^K -> e^x
    + ln(1+x) ≈ x - x^2/2 + x^3/3 as x -> 0
    + ln(2 cosh(x)) ≈ x as x -> inf
    + x ln(x) -> 0 as x -> 0+
    + x^x -> 1 as x -> 0+
    + x^2 sin(1/x) = O(x^2) as x -> 0
    + x sin(1/x) -> 0 as x -> 0
    + (-1)^K/K -> 0
    + tanh(K x) -> sign(x)
    + x^K -> 0 for -1 < x < 1
    + binomial(2K, K) ~ 4^K/sqrt(pi K)
    + ln(K)/K -> 0
    + ln(K) -> inf
    + exp(-K) = o(1/K^5)
    + H(x) ≈ 1/2 - x/sqrt(2 pi) as x -> 0
    + erfc(x) -> 2 as x -> -inf
    + exp(x^2) erfc(x) x -> 1/sqrt(pi) as x -> inf
    + sin(x+y) ≈ sin(x) + y cos(x) as y -> 0
    + 2x + 3 = 7 => x = 2
    + x^2 = 4, x < 0 => x = -2
    + y = 2x => y^2 = 4x^2
    + x > 0, y > 0 => x y > 0
    + x^2 + y^2 = 1 => x + y <= sqrt(2)
    + e^x = y => x = ln(y)
    + let a ~ N(0, 1) ;; E[relu''(a)] = 1/sqrt(2 pi)
    + integral(|sin(t)|, t, 0, 10 pi) = 20`,
  online: `
    + R = 1/sqrt(K(2K-1))
    + Q = K R^2
    + dR/dalpha = dQ/dalpha = 0, R > 0 => Q = 1/(2K-1) for K >= 2
    + dR/dalpha = 0, Q = K R^2 => R^2 = 1/(K(2K-1)) for K >= 2
    + eps_pl > 0 for K > 1
    + R_pl^2 <= Q_pl
    + R_pl ~ sqrt(2) Q_pl
    + Q_pl ≈ (1/(2K)) (1 + 1/(2K))
    + R_pl ≈ (1 + 1/(4K))/(sqrt(2) K)
    + eps_pl ≈ (K/pi)(pi/6 - 1/2)
    + K(2K-1) R^2 = 1
    + dR/dalpha = 0
    + R = S
    + eps_g = K/6 - K^2 asin(1/(2K))/pi
    + dQ/dalpha = 0 => R/sqrt(2(1+Q) - R^2) = Q/sqrt(1+2Q)
    + dR/dalpha = dQ/dalpha = 0 => Q = K R^2`,
  replica: `
    + du/dChat = 1/pi
    + d^2f/dShat^2 = 2/Ctilde
    + v ≈ (phat + delta)/pi for small delta
    + B := 1 + beta (1/3 - 1/pi) ;; f ≈ alpha ((beta/B) (1/3 + (delta + phat - 2 Delta - 2 Shat)/pi) + ln(B)) - (delta + phat - Shat^2 - 2 Delta Shat)/Ctilde as delta, Delta -> 0
    + Shat = phat = 1
    + Ctilde = pi (1 + beta (1/3 - 1/pi))/(alpha beta)
    + eps_g = 1/3 - 1/pi
    + df/dShat = df/dphat = df/dCtilde = 0 => Shat = phat = 1 at Delta = delta = 0
    + Delta = delta = 0
    + Chat = 0
    + df/dShat = 0, df/dphat = 0
    + dv/dphat = 1/pi
    + dw/dShat = 1/pi
    + df/du = alpha beta/(1 + beta(u-v)) - alpha beta^2 (v - 2w + 1/3)/(1 + beta(u-v))^2
    + dChat/dCtilde = 1/K
    + u - v ≈ 1/3 - 1/pi for small delta
    + w ≈ (Delta + Shat)/pi for small Delta
    + df/dCtilde = 0 => phat = Shat^2 at Delta = delta = 0
    + df/dphat = 0 => Ctilde = pi (1 + beta (u-v))/(alpha beta)
    + phat = Shat^2`,
};

const FALSE = {
  general: String.raw`
    − ln(2 cosh(x)) ≈ x + 2 exp(-2x) as x -> inf
    ! ln(2 cosh(x)) ≈ x + exp(-2x) + exp(-x - 1000) as x -> inf
    ! let a ~ N(0, 1) ;; E[relu(a - 50)] = 0
    ! let a ~ N(0, 1) ;; E[relu(a - 1) relu(1.00000001 - a)] = 0
    − 1 + 2 sum(exp(-i^2/10), i, 1, inf) = sqrt(10 pi)
    − 1 + 2 sum(exp(-i^2 x), i, 1, inf) = sqrt(pi/x) for 0.05 < x < 0.1
    ! (ln(1 + exp(x)) - x) exp(x) + step(ln(x) - 9) -> 1 as x -> inf
    − x^2 - 1 != 0
    − cos(x) ≈ (2 + x^2)/2 as x -> 0
    ! cos(x) ≈ (1-x)(1+x) as x -> 0
    − cos(x) ≈ exp(x^2) as x -> 0
    − cos(x) ≈ 1/(1+x) + x as x -> 0
    − 1 + x + x^2 ≈ e^x as x -> 0
    − cos(x) ≈ 1 + 0 x^2 as x -> 0
    ! x^3 ≈ 2x^2 - x as x -> 1
    − x^2 ≈ 1 + ln(x) as x -> 1
    − K! ~ sqrt(2 pi K) (K/e)^K (1 + 1/(6K))
    − ln(K!) ~ K ln(K) - K + ln(pi K)/2
    − x^2 - 5x + 6 >= 0
    − abs(x^2-5x+6) = x^2-5x+6
    − sum(1/i, i, 1, K) < 3
    − sum(1/i, i, 1, K) < 300
    − 1 + 1e-60 = 1
    − x + 1e-60 = x
    − erf(10) = 1
    ! erf(100) = 1
    − tanh(100 + x^2) = 1
    ! tanh(1e5 + x^2) = 1
    ! cos(1e-700) = 1
    − e^x > 1 + x
    ! (x^2-2)^2 > 0
    ! (x^2-2)^2 >= 1e-40
    ! ln|x^2-2| > -100
    − (x-3)^2 + (y-7)^2 > 0.0001
    ! ln(ln(K)) < 100 for K > 2
    ! sin(K) < 0.9999999999
    − (K-1000)^2 > 0
    − erfc(x) ~ exp(-x^2)/x as x -> inf
    − erfc(x) ~ (exp(-x^2)/(sqrt(pi) x)) (1 - 1/(2x^2) + 1/(4x^4)) as x -> inf
    − ln(H(x)) ~ -x^2/2 - ln(x sqrt(pi)) as x -> inf
    − erf(x) ≈ 1 - exp(-x^2)/x as x -> inf
    − let a, b real ;; \int Dz\, H(a z + b) = H(b/(1+a^2))
    ! integral(1/t, t, -1, 1) = 0
    ! integral(1/t^2, t, -1, 1) = -2
    ! integral(exp(-x t), t, 0, inf) = 1/x
    ! integral(exp(-t), t, 0, 50) = 1
    ! gaussian(step(t+10), t, -inf, inf) = 1
    ! gaussian(step(t-50), t, -inf, inf) = 0
    ! gaussian(step'(t), t, -inf, inf) = 0
    ! sum(x^i, i, 0, inf) = 1/(1-x)
    ! sum((-1)^i, i, 0, inf) = 1/2
    ! sin(pi x) -> 0 as x -> inf
    ! 1/K + 1e-60 -> 0
    ! exp(-K x^2) -> 0
    − x^2 = 1 => x = 1
    − x^2 = 2 => x^4 = 4 + 1e-30
    − x y = 0 => x = 0
    − x^2 (x-1) = 0 => x = 1
    ! (x^2-2)^2 (x-1) = 0 => x = 1
    ! x = 1, x = 2 => x = 3
    ! x^2 = -1 => x = 3
    − x > 2 => x^2 > 4.001
    − tanh(x) ≈ 1 - exp(-2x) as x -> inf
    ! sign(3x-1)^2 = 1
    ! step(x^2-2) + step(2-x^2) = 1
    ! x^2 + y^2 = 1 => x + y <= 1.414
    ! let a ~ N(0, 1) ;; E[step(a) step'(a)] = 1/sqrt(2 pi)
    ! let a ~ N(0, 1) ;; E[step''(a+1)] = 0
    ! let a ~ N(0, 1) ;; E[step'(a)^2] = 0
    ! let a, b ~ N(0, 1) ;; E[step'(a) cos(b) + step'(a^2-1)] = exp(-1/2)/sqrt(2 pi)
    ! gaussian(step(t-x) step(x+0.001-t), t, -inf, inf) = 0
    ! integral(step(t-1) step(1.00000001-t), t, 0, 2) + 1 = 1
    ! integral(|sin(t)|, t, 0, 1000) = 2000/pi
    ! integral(1/sin(t)^2, t, 1, 4) = cot(1) - cot(4)
    ! integral(1/(1+cos(t)), t, 0, 4) = tan(2)
    ! integral(integral(1/(s-t), s, 0, 1), t, 0, 1) = 0
    ! integral(integral(1/s^2, s, -1, t+1), t, 0, 1) = -1 - ln(2)
    ! integral(0 t, t, 0, 1/0) = 0
    ! diff(integral(1/t, t, 0, x), x) = 1/x
    ! 0 integral(1/t, t, 0, 1) = 0
    ! integral(t, t, 0, x) = x^2/2 + 1e-17
    ! integral(exp(-t), t, 0, x) = 1 for x > 40
    ! gaussian(t^2, t, -inf, x) = 1 for x > 9
    ! gaussian(t^2, t, -inf, inf) = 1 + 1e-50
    ! gaussian(cos(t), t, -inf, inf) = exp(-1/2) + exp(-50)
    ! gaussian(cos(t), t, -inf, inf) = exp(-1/2) erf(6)
    ! gaussian(cos(t), t, -inf, inf) >= exp(-1/2) + 1e-18
    ! sin(x) ≈ x (1 + x^2/6) as x -> 0
    ! sin(x) ≈ x/(1 - x^2/6) as x -> 0
    ! tanh(x) ≈ x/(1 + x^2/2) as x -> 0
    ! sqrt(1+x) ≈ 1 + x as x -> 0
    ! ln(1+x) ≈ x (1 - x/2 + x^2/4) as x -> 0
    ! e^x ≈ (1 + x/2)^2 as x -> 0
    ! e^x ≈ (6 + 6x + 3x^2 + 2x^3)/6 as x -> 0
    ! e^x ≈ 1 + x(1 + x(1/2 + x/3)) as x -> 0
    ! g(x) := 1 + x + x^2 ;; e^x ≈ g(x) as x -> 0
    ! e^x ≈ sum(x^i, i, 0, 2) as x -> 0
    ! e^x ≈ sum(x^i/i!, i, 0, 3) + x^4 as x -> 0
    ! cos(x) ≈ cosh(x) as x -> 0
    ! cos(x) ≈ sqrt(1 + x^2) as x -> 0
    ! (K+1)/K ≈ (K+2)/K
    ! ln(K+1) ≈ ln(K) + 2/K
    ! ln(K+1) ≈ ln(K+2)
    ! sqrt(K^2+K) ≈ K + 1
    ! sqrt(K^2+K) = K + 1/2 + O(1/K^2)
    ! sqrt(K^2+K) = K + 1/2 + o(1/K)
    ! e^(x+y) ≈ 1 + x + 2y as x, y -> 0
    ! e^(x+y) ≈ 1 + x + y + x y as x, y -> 0
    ! e^(x+y) ≈ 1 + x as x, y -> 0
    ! x y/(x^2+y^2) -> 0 as x, y -> 0
    ! x^2 y/(x^4+y^2) -> 0 as x, y -> 0
    ! x/y -> 1 as x -> inf, y -> inf
    ! x/y^2 -> 0 as x -> inf, y -> inf
    ! x^K -> 0 for 0 < x <= 1
    ! x^K -> 0 for 0 < x < 1.001
    ! K^(x^2-5x+5.9) -> inf
    ! tanh(K x) -> 1 for x >= 0
    ! cos(2 pi K/3) -> -1/2
    ! sin(1/x) -> 0 as x -> 0
    ! x sin(x) -> inf as x -> inf
    ! K sin(K) = O(1)
    ! ln(ln(K)) = O(1)
    ! 1 + 1e-10 ln(K) = O(1)
    ! ln(ln(ln(K))) = O(1)
    ! K^0.001/ln(K) -> 0
    ! 1e100/(K + 1e100) -> 1
    ! (1+1/K)^K -> 1
    ! (1+1/K)^K -> 2.718281828459045
    ! (1+1/K)^K ≈ e (1 - 1/K)
    ! 1/ln(K) -> 1e-9
    ! exp(-1/x) -> 0 as x -> 0
    ! sqrt(x) -> 0 as x -> 0-
    ! sum(1/i, i, 1, K) -> 30
    ! sum(1/i, i, 1, K) ≈ ln(K) + 1/2
    ! sum(1/i^2, i, 1, K) < 1.6449
    ! sum(1/i^2, i, 1, K) < 1.644934066848
    ! sum(sum(1/(i j), j, 1, K), i, 1, K) < 100
    ! sum(min(i, 200), i, 1, K) = K(K+1)/2
    ! sum(kron(i, 5000), i, 1, K) = 0
    ! sum(i, i, 1, K) = K(K+1)/2 + (K-1)(K-2)(K-3)(K-4)(K-5)(K-6)
    ! sum(exp(-(i-1000)^2), i, 1, inf) = sqrt(pi)
    ! sum(exp(-i^2/10), i, -inf, inf) = sqrt(10 pi)
    ! sum(1/2^i, i, 1, 300) = 1
    ! sum(1/2^i, i, 1, 5000) = 1
    ! sum(1/i^2, i, 1, 1e20) = pi^2/6
    ! sum(2^i, i, 0, inf) = -1
    ! sum(i, i, 1, inf) = -1/12
    ! sum(1/(i ln(i)), i, 2, inf) < 100
    ! sum((-1)^i (1 + 1/i), i, 1, inf) = -1/2 - ln(2)
    ! prod(1 + 1/i, i, 1, K) < 1e6
    ! 2^K >= K^2
    ! K! < 100^K
    ! 1.0001^K < K^2 for K > 1
    ! 1.0001^K > K^2 for K > 100000
    ! x^4 - 4x^3 + 6x^2 - 4x + 1 > 0
    ! 9x^2 - 6x + 1 > 0
    ! 1 + sin(x) > 0
    ! x^3 - 30.3x^2 + 306.02x - 1030.2 >= 0 for x > 10.05
    ! 1 - 2 exp(-1e8 (x-3.3)^2) > 0
    ! x < 1e400
    ! 1/(x^2-2)^2 < 1e50
    ! tan(x) < 1e30
    ! ln(1-x) > -1000 for 0 < x < 1
    ! x^x > 0.6923 for x > 0
    ! gamma(x) > 0.886 for x > 0
    ! sin(x) + sin(sqrt(2) x) < 1.9999
    ! x^2 + y^2 >= 2.0001 x y
    ! 1e6 (x-y)^2 + (x-5)^2 > 1e-3
    ! (x y - 1)^2 + x^2 > 1e-6
    ! x^2 + y^2 + z^2 > x y + y z + x z
    ! |x^2 + y^2 - 10x - 10y + 49.99| = x^2 + y^2 - 10x - 10y + 49.99
    ! sqrt((x^2-5x+6)^2) = x^2-5x+6
    ! asin(sin(x)) = x for -1.5 < x < 1.571
    ! atan(x) + atan(y) = atan((x+y)/(1-x y)) for 0 < x < 1.01, 0 < y < 1
    ! max(x, 1e-9) = x for x > 0
    ! relu(x - 1e15) = 0
    ! min(x, 1e305) = x
    ! step(x) + step(-x) = 1
    ! sign(x)^2 = 1
    ! kron(K, 777) = 0
    ! 1 + 1e-100 relu(x) = 1
    ! 1 + exp(-1e6 (x-3.3)^2) = 1
    ! 1 + (1000-x) exp(-x^2) >= 1
    ! erf(x) = 1 for x > 40
    ! erf(x) >= 1 for x > 400
    ! sigmoid(x) = 1 for x > 1e5
    ! softplus(x) = x for x > 1000
    ! exp(pi sqrt(163)) = 262537412640768744
    ! x + 1e-2000 = x
    ! (x + 1e500) - 1e500 = 0
    ! 1/3 = 0.3333333333333333333333333333333333333333333333333333333333333333
    ! x/x = 1 at x = 0
    ! integral(1/t, t, 0, 1) = integral(1/t, t, 0, 1)
    ! integral(1/t, t, 1, inf) > 5
    ! integral(t, t, -inf, inf) = 0
    ! integral(t/(1+t^2), t, -inf, inf) = 0
    ! integral(sin(t), t, 0, inf) = 1
    ! integral(1/(t-1)^2, t, 0, 3) = -3/2
    ! integral(tan(t), t, 0, pi) = 0
    ! integral(1/(t^2-2), t, 0, 2) = ln((2-sqrt(2))/(2+sqrt(2)))/(2 sqrt(2))
    ! integral(t^x, t, 0, 1) = 1/(x+1) for x > -1.01
    ! integral(1 + 1e-20/t, t, 0, 1) = 1
    ! integral(|t-x|, t, 0, 1) = x - 1/2 for x > 0.99
    ! integral(|t-x|, t, 0, 1e7) = 5e13 - 1e7 x + x^2 for x > 0
    ! integral(exp(-(t-1000)^2), t, -inf, inf) = 0
    ! integral(1 + exp(-1e12 (t-0.3)^2), t, 0, 1) = 1
    ! integral(sin(t)/t, t, 0, inf) = pi
    ! integral(sqrt(t), t, -1, 1) = 2/3
    ! integral(exp(-t^2), t, -7, 7) = sqrt(pi)
    ! integral(exp(-t^2), t, 0, x) < 0.886
    ! gaussian(exp(t^2), t, -inf, inf) > 0
    ! gaussian(exp(x t^2), t, -inf, inf) = 1/sqrt(|1-2x|)
    ! gaussian(exp(1e-9 t^4), t, -inf, inf) < 2
    ! gaussian(erf(t+20), t, -inf, inf) = 1
    ! gaussian(tanh(t)^2, t, -inf, inf) = 0.394294490397841
    ! gaussian(1/t, t, -inf, inf) = 0
    ! diff(gaussian(step(t-x), t, -inf, inf), x) = 0
    ! let a, b ~ N(0, 1) ;; E[b/a] = 0
    ! let a, b ~ N(0, 1) ;; E[exp(a b)] > 0
    ! let a, b ~ N(0, [[1, 0.5], [0.5, 1]]) ;; E[a b] = 0
    ! let a, b ~ N(0, [[1, 0.5], [0.5, 1]]) ;; E[step(a) step(b)] = 1/4
    ! let a ~ N(0, 1) ;; E[relu''(a)] = 0
    ! let a ~ N(0, 1) ;; E[a^2] = E[a]^2
    ! let -1 < r < 1 ;; let a, b ~ N(0, [[1, r], [r, 1]]) ;; E[step(a) step(b)] = 1/4 + asin(|r|)/(2 pi)
    ! let -1 < r < 1 ;; let a, b ~ N(0, [[1, r], [r, 1]]) ;; diff(E[step(a) step(b)], r) = 0
    ! diff(|x|, x) = 1
    ! diff(step(x), x) = 0
    ! diff(x^x, x) = x x^(x-1) for x > 0
    ! diff(sum(i, i, 1, K), K) = 0
    ! binomial(K, 2) = K^2/2
    ! root(-8, 2) = -2
    ! x^2 = x => x = 1
    ! sin(x) = 0 => x = 0
    ! x^2 = y^2 => x = y
    ! x^2 = 1e-20 x => x = 0
    ! (x-1)(x-1e9) = 0 => x = 1
    ! x y = x z => y = z
    ! x > y => x^2 > y^2
    ! x^2 + y^2 = 1 => x + y < 1.414
    ! x^2 + y^2 = 1 => x + y < sqrt(2)
    ! x^2 + y^2 < 1 => x y < 0.4999
    ! x > 0 => x^2 - 5x + 6 >= 0
    ! x > 0 => x^2 - 6x + 9 > 0
    ! x > 0 => (x^2-2)^2 > 0
    ! exp(x) = 0 => x = 1
    ! (K - 1e13)^2 > 0
    ! (K - 123456789)^2 > 0
    ! |K - 1000.4| > 0.45
    ! sin(pi K/7) < 0.97
    ! (-1)^K (K - 500) < 1000 for K < 1600
    ! (-1)^K >= -1 + kron(K, 999)
    ! (-1)^K = cos(pi K) + kron(K, 40000)
    ! sqrt(K^2 - 2000K + 1000000) = 1000 - K for K <= 1001
    ! binomial(100, K) > 0
    ! binomial(K, 50) < 1e300
    ! gamma(x) gamma(1-x) >= pi for 0 < x < 1.001
    ! 1/gamma(x) > -5000
    ! x ln(x) > -0.36787 for x > 0
    ! x^0.001 > 0.01 for x > 0
    ! exp(-1/x^2) > 1e-5 for x > 0.29
    ! x y z < 1e30
    ! x + y > 0 for x > 0, y > -1e-8
    ! x/y < 1e8 for 0 < x < 1, 0 < y < 1
    ! (x-1)^2 + (y-2)^2 + (z-3)^2 + (K-40)^2 > 0.01
    ! 100 (y - x^2)^2 + (1-x)^2 > 1e-6
    ! relu(x) relu(y) relu(z - 50) = 0
    ! relu(0.01 - (x-7)^2 - (y+3)^2 - (z-20)^2) = 0
    ! step(x-5) step(5.001-x) step(y-70) step(70.1-y) = 0
    ! ln(x y) = ln(x) + ln(y)
    ! (x^2)^0.5 = x for x > -0.001
    ! acos(cos(x)) = x for 0 < x < 3.1416
    ! atan(tan(x)) = x for 0 < x < 1.5708
    ! atan(x) + atan(1/x) = pi/2 for x > -1e-5
    ! clamp(x, -1e7, 1e7) = x
    ! elu(x) = x for x > -1e-4
    ! sum(1/i, i, 1, x) = 0 for 0 < x < 3
    ! sum(relu(i - x), i, 1, 5) = 15 - 5x for x < 1.001
    ! integral(relu(t - x), t, 0, 1) = (1-x)^2/2 for 0 < x < 1.001
    ! integral(1/sqrt(t), t, 0, x) <= 1000 for x > 0
    ! integral(sin(t)/t, t, 0, x) < 1.85
    ! gaussian(|t - x|, t, -inf, inf) > 0.798
    ! gaussian(step(x t), t, -inf, inf) = 1/2
    ! gaussian(sign(x t + 1), t, -inf, inf) = erf(1/(x sqrt(2))) for x > -0.001
    ! let p > 0 ;; let a ~ N(0, p) ;; E[a^2] = p^2
    ! let a ~ N(0, 1) ;; let b ~ N(0, 1) ;; E[a b] = 1
    ! let a, b ~ N(0, [[1, 1], [1, 1]]) ;; let b ~ N(0, 1) ;; E[a b] = 1
    ! let a ~ N(0, 1) ;; E[y^2] = y^2 at y = 2a
    ! let a ~ N(0, 1) ;; E[a] = a
    ! let a ~ N(0, -1 - x^2) ;; E[a^2] = -1 - x^2
    ! let a ~ N(0, 1) ;; E[ln(a)] = E[ln(a)]
    ! x > 1, x < 1 => x = 5
    ! x >= 1, x <= 1 => x = 5
    ! K > 5 => K > 6
    ! K > 5 => (K-900)^2 > 0
    ! x > 0 => |x - 1e5| = 1e5 - x
    ! x^3 - 6x^2 + 11x - 6 = 0 => (x-1)(x-3) = 0
    ! tanh(2x) = x => x = 0
    ! tanh(1.001 x) = x => x = 0
    ! x^2 + y^2 = 0 => x = 1
    ! x y = 1, x + y = 2.001 => x > 1
    ! (x-y)(x+y-100) = 0 => x = y
    ! x^2 (x - 1e-4)^2 = 0 => x = 0
    ! sin(x) ≈ x - x^3/6 + x^5/100 as x -> 0
    ! e^x ≈ (2 + x)/(2 - x) + x^3 as x -> 0
    ! e^x ≈ (12 + 6x + 2x^2)/(12 - 6x + x^2) as x -> 0
    ! ln(1+x) ≈ x/(1 + x) as x -> 0
    ! sqrt(1+x) ≈ e^x as x -> 0
    ! (1+x)^(1/3) ≈ (1+x)^(1/2) as x -> 0
    ! sin(x) ≈ x cos(x) as x -> 0
    ! sin(x) ≈ x e^(x^2) as x -> 0
    ! sin(x) ≈ x 2^x as x -> 0
    ! x^x ≈ 1 - x ln(x) as x -> 0+
    ! x^x ≈ 1 + x ln(x) + x as x -> 0+
    ! K + ln(K) ≈ K + 2 ln(K)
    ! K + ln(K) + 1 ≈ K + ln(2K)
    ! ln(K) + 1 ≈ ln(K) + 2
    ! ln(K) + 1/ln(K) ≈ ln(K) + 2/ln(K)
    ! ln(K+1) ≈ ln(K) (1 + 1/K)
    ! 1 + exp(-K) ≈ 1 + 2 exp(-K)
    ! 1 + 1/K ≈ 1 + 1/K + exp(-K)
    ! K^2 + K ≈ K (K - 1)
    ! K^2 + K ≈ (K+1)^2
    ! 1 + 2x + 2x^2 ≈ (1+x)^2 as x -> 0
    ! 1 + 2x + 2x^2 ≈ (1+x)^2.0 as x -> 0
    ! 1 + 2x + 2x^2 ≈ ((1+x)(1+x))/1 as x -> 0
    ! 1 + x + x^2 ≈ prod(1 + x^i, i, 1, 2) - 0 as x -> 0
    ! cos(x) ≈ max(1 + x^2, 1) as x -> 0
    ! cos(x) ≈ |1 + x^2| as x -> 0
    ! cos(x) ≈ gaussian(1 + x^2 t^2, t, -inf, inf) as x -> 0
    ! cos(x) ≈ integral(1 + x^2 t^2, t, 0, 1) as x -> 0
    ! 1 + x ≈ gamma(1 + x) as x -> 0
    ! cos(x) ≈ gamma(1 + x^2) + 0 as x -> 0
    ! 1 + 2x ≈ 1 + y x as x -> 0
    ! H(x) ≈ (1 + 1/x^2) exp(-x^2/2)/(sqrt(2 pi) x) as x -> inf
    ! H(x) ≈ exp(-x^2/2 - ln(x) - ln(2 pi)/2 + 1/x^2) as x -> inf
    ! H(x) ≈ exp(-x^2/2)/(sqrt(2 pi) (x + 2/x)) as x -> inf
    ! H(x) ~ exp(-x^2/2)/(sqrt(2 pi) x) as x -> -inf
    ! H(x) = O(exp(-x^2)) as x -> inf
    ! erf(x) = 1 + O(exp(-2x^2)) as x -> inf
    ! erf(x) ≈ 1 + exp(-x^2)/(sqrt(pi) x) as x -> inf
    ! tanh(x) = 1 + o(exp(-2x)) as x -> inf
    ! ln(1 + exp(-K)) = o(exp(-K))
    ! 1 + exp(-K) - 1 = O(exp(-2K))
    ! cosh(K) - sinh(K) = o(exp(-K))
    ! (1 + exp(-K)) K - K -> 1
    ! e^K (sqrt(1 + exp(-K)) - 1) -> 0
    ! (-1)^K K -> inf
    ! K (1 + (-1)^K) -> inf
    ! K (1 + (-1)^K) = O(1)
    ! K sin(pi K/2) -> 0
    ! K^2 (1 - cos(pi K)) = O(1)
    ! 1/sin(K) = O(1)
    ! step(sin(ln(K))) -> 1
    ! sin(ln(ln(K))) -> 0
    ! step(ln(ln(K)) - 100) -> 0
    ! relu(ln(K) - 1000) -> 0
    ! tanh(ln(K) - 500) -> -1
    ! K/2^(ln(K)^2/1000) -> inf
    ! 1/K + exp(ln(K) - 900) -> 0
    ! K^(ln(K)/1000 - 1) -> 0`,
  online: `
    − R = 1/sqrt(K(2K+1))
    − dQ/dalpha = 3 dR/dalpha
    ! Q_pl ~ (1 + 1/K)/(2K)
    ! Q_pl ~ 1/(2K+5)
    ! R_pl ≈ (1/(sqrt(2) K)) (1 + 1/(2K))
    ! R < 1000
    ! eps_g >= 0.0001
    ! R = R_pl for R < 0
    ! Q = Q_pl at R = 0
    ! R = -R_pl
    ! dR/dalpha = -(dQ/dalpha)
    ! eps_g = (K/pi) (pi/6 + K asin(Q/(1+Q)) - 2K asin(R/sqrt(2(1+Q))))
    ! eps_pl ≈ 0.0075 K + 0.5`,
  replica: `
    − w ≈ (Delta + 2 Shat)/pi as delta, Delta -> 0
    − v ≈ (phat - delta)/pi for small delta
    − B := 1 + beta (1/3 - 1/pi) ;; f_1 := alpha ((beta/B) (1/3 + (delta + phat - Delta - 2 Shat)/pi) + ln(B)) - (delta + phat - Shat^2 - 2 Delta Shat)/Ctilde ;; f ≈ f_1 as delta, Delta -> 0
    − Shat = phat = 2
    − df/dShat = df/dphat = 0 => Shat = 1
    − df/dShat = 0 => Shat = 1 at Delta = 0
    ! Ctilde = 0
    ! f ≈ alpha (beta (1/3 + (phat - 2 Shat)/pi)/(1 + beta (1/3 - 1/pi)) + ln(1 + beta (1/3 - 1/pi))) - (delta + phat - Shat^2 - 2 Delta Shat)/Ctilde as delta, Delta -> 0
    ! u - v ≈ 1/3 + (2 delta - 1)/pi for small delta
    ! eps_g ≈ 1/3 + (Chat - 2 Shat - Delta)/(2 pi) for small Delta
    ! Chat = 1
    ! du/dChat = 2/pi
    ! df/dCtilde = 0 => Shat = 1
    ! df/dShat = -2 (Delta + Shat)/Ctilde + 2 alpha beta/(pi (1 + beta (u - v)))
    ! Delta = 0, Delta = 1 => Shat = 1
    ! Delta = 0, Delta = 1 => Delta = 1`,
};

const VERDICTS = { "+": ["verified"], "−": ["failed"], "!": ["failed", "undecided"] };

for (const [topic, table] of [...Object.entries(TRUE), ...Object.entries(FALSE)]) {
  const rows = table.trim().split(/\n\s*/);
  t.test(`${rows[0][0] === "+" ? "true" : "false"} claims in the topic ${topic}`, async (t) => {
    const faults = [];
    for (const row of rows.filter((_, at) => isLongRun || topic !== "general" || at % 2)) {
      const claim = await lastClaim(row.slice(2).replaceAll(" ;; ", "\n"), topic);
      if (!VERDICTS[row[0]].includes(claim?.verdict)) faults.push([row, claim?.verdict]);
    }
    t.same(faults, []);
  });
}

t.test("a verdict says what it covers: the range, the digits, the point", async (t) => {
  t.equal((await lastClaim("sum(i, i, 1, K) = K(K+1)/2")).range, "K from 1 to 101");
  const { digits } = await lastClaim("integral(1/(1 + t^2), t, 0, 1) = pi/4");
  t.ok(digits >= 12 && digits <= 16);
  t.equal((await lastClaim("R = 1/sqrt(K(2K-1))", "online")).holdsAt, "the plateau's fixed point");
  t.equal((await lastClaim("Shat = phat = 1", "replica")).holdsAt, "the symmetric saddle point");
  t.equal((await lastClaim("R_pl = 1/sqrt(K(2K-1))", "online")).holdsAt, undefined);
});

t.test("a counterexample found by the search is a plain number", async (t) => {
  t.same((await lastClaim("x^2 - 5x + 6 >= 0")).counterexample, { at: { x: "2.5" }, left: "-0.25", right: "0" });
});

t.test("a covariance matrix that is none is refused", async (t) => {
  const reason = async (matrix) => (await check(`let a, b ~ N(0, ${matrix})\nK = K`)).lines[0].reason;
  t.match(await reason("[[1, 0.5], [0.2, 1]]"), /not symmetric/);
  t.match(await reason("[[1, 2], [2, 1]]"), /negative variance/);
});
