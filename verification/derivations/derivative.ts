import { writtenOut } from "./derived.js";
import { integral } from "./gaussian.js";
import { spend } from "./limits.js";
import { apply, constant, infiniteSign, minus, negative, over, plus, put, type Term, term, times } from "./term.js";

const square = (u: Term): Term => apply("^", u, constant(2));
const bell = (u: Term): Term => over(times(constant(2), apply("exp", negative(square(u)))), apply("sqrt", apply("pi")));

/** The slope of each function of one argument `u`, whose value is `f`. */
const SLOPES: Record<string, (u: Term, f: Term) => Term> = {
  negate: () => constant(-1),
  sqrt: (_, f) => over(constant(0.5), f),
  exp: (_, f) => f,
  ln: (u) => over(constant(1), u),
  sin: (u) => apply("cos", u),
  cos: (u) => negative(apply("sin", u)),
  asin: (u) => over(constant(1), apply("sqrt", minus(constant(1), square(u)))),
  atan: (u) => over(constant(1), plus(constant(1), square(u))),
  tanh: (u) => square(apply("sech", u)),
  sech: (u, f) => negative(times(f, apply("tanh", u))),
  sigmoid: (u, f) => times(f, apply("sigmoid", negative(u))),
  softplus: (u) => apply("sigmoid", u),
  erf: bell,
  erfc: (u) => negative(bell(u)),
  cbrt: (u, f) => over(f, times(constant(3), u)),
  abs: (u) => apply("side", u),
  step: (u) => apply("dirac", u),
  sign: (u) => times(constant(2), apply("dirac", u)),
  side: (u) => times(constant(2), apply("dirac", u)),
  dirac: (u, f) => over(f, u),
};

/** ∂root/∂name, with the `fixed` parts held. Where there is no rule, as for Γ or for the end of a sum, the result has no value. */
export function differentiate(root: Term, name: string, fixed?: ReadonlySet<Term>): Term {
  const done = new Map<Term, Term>();
  const d = (part: Term): Term => {
    if (!part.variables.has(name) || fixed?.has(part)) return constant(0);
    if (!done.has(part)) done.set(part, rule(part));
    return done.get(part) as Term;
  };
  const rule = (part: Term): Term => {
    spend(1);
    const { operation, args, text } = part;
    const [u, v, w] = args;
    switch (operation) {
      case "variable":
        return constant(1);
      case "+":
        return plus(d(u), d(v));
      case "-":
        return minus(d(u), d(v));
      case "*":
        return plus(times(d(u), v), times(u, d(v)));
      case "/":
        return over(minus(d(u), times(part, d(v))), v);
      case "^": {
        const lowered =
          v.operation === "number" && /^\d{1,9}$/.test(v.text) ? constant(+v.text - 1) : minus(v, constant(1));
        return plus(times(times(v, apply("^", u, lowered)), d(u)), times(times(part, apply("ln", u)), d(v)));
      }
      case "max":
        return over(plus(plus(d(u), d(v)), times(apply("side", minus(u, v)), minus(d(u), d(v)))), constant(2));
      case "kron":
        return apply("dirac", minus(u, v));
      case "given":
        return apply("given", u, d(v));
      case "integral": {
        const atEnd = (end: Term): Term => (infiniteSign(end) ? constant(0) : times(put(u, text, end), d(end)));
        // Zero times the integral keeps a divergent one from having a derivative.
        const inside = u.variables.has(name) ? integral(d(u), text, v, w) : constant(0);
        return plus(plus(inside, minus(atEnd(w), atEnd(v))), apply("*", constant(0), part));
      }
      case "sum":
      case "prod":
        if (v.variables.has(name) || w.variables.has(name)) return apply("unknown");
        if (operation === "prod") return times(part, term("sum", [over(d(u), u), v, w], text));
        return term("sum", [d(u), v, w], text);
    }
    if (operation in SLOPES) return times(SLOPES[operation](u, part), d(u));
    const definition = writtenOut(part);
    return definition ? d(definition) : apply("unknown");
  };
  return d(root);
}
