import { BINDERS } from "./binders.js";
import type { Expression } from "./expression.js";
import { rank } from "./print.js";
import { GREEK } from "./spelling.js";

const TEX_FUNCTIONS = /^(arc(sin|cos|tan)|(sin|cos|tan|cot)h?|sec|exp|ln|max|min)$/;

/** A name in TeX: `eps_pl` is ε with an upright subscript, and `Shat` is Ŝ. */
export function nameToTex(name: string): string {
  const [stem, ...subscripts] = name.split("_");
  if (subscripts.length > 0) return `${nameToTex(stem)}_{${nameToTex(subscripts.join(""))}}`;
  if (GREEK.has(name)) return name === "eps" ? "\\varepsilon " : `\\${name} `;
  if (name === "inf") return "\\infty ";
  const [, letter, accent] = /^(.+)(hat|tilde|bar)$/.exec(name) ?? [];
  if (accent) return `\\${accent}{${nameToTex(letter)}}`;
  return name.length === 1 ? name : `\\mathrm{${name}}`;
}

function callToTex(name: string, args: Expression[]): string {
  const [a, b, c, d] = args.map(formulaToTex);
  switch (name) {
    case "sqrt":
      return `\\sqrt{${a}}`;
    case "abs":
      return `\\left|${a}\\right|`;
    case "kron":
      return `\\delta_{${a}${b}}`;
    case "root":
      return `\\sqrt[{${b}}]{${a}}`;
    case "mean":
      return `\\left\\langle ${a}\\right\\rangle `;
    case "factorial":
      return `${"args" in args[0] ? bracket(a) : a}!`;
    case "binomial":
      return `{${a}\\choose ${b}}`;
    case "gamma":
      return `\\Gamma ${bracket(a)}`;
    case "prime":
      return a.replace(/(\\left)?\(/, (open) => `${"'".repeat(Number(b))}${open}`);
    case "sum":
    case "prod":
      return `\\${name}_{${b}=${c}}^{${d}}${rank(args[0]) < (name === "sum" ? 2 : 3) ? bracket(a) : a}`;
    case "integral":
    case "gaussian":
      return `\\int_{${c}}^{${d}}${name === "gaussian" ? "D" : "d"}${b}\\,${rank(args[0]) < 2 ? bracket(a) : a}`;
    case "diff": {
      const sign = b === "t" || (b === nameToTex("alpha") && /^[A-Z]$/.test(a)) ? "d" : "\\partial ";
      return args[0].kind === "name" ? `\\frac{${sign}${a}}{${sign}${b}}` : `\\frac{${sign}}{${sign}${b}}${bracket(a)}`;
    }
  }
  const full = name.replace(/^a(?=(sin|cos|tan)$)/, "arc");
  return `${TEX_FUNCTIONS.test(full) ? `\\${full}` : nameToTex(name)}${bracket(args.map(formulaToTex).join(", "))}`;
}

function bracket(tex: string): string {
  return /\\(frac|sum|prod|int|left)/.test(tex) ? `\\left(${tex}\\right)` : `(${tex})`;
}

/** Whether a sum or integral sign at its end would seem to take in a factor that follows. */
function endsInSum(expression: Expression): boolean {
  if (expression.kind === "call") return BINDERS.includes(expression.name);
  return expression.kind === "binary" && expression.operator === "*" && endsInSum(expression.args[1]);
}

/** A formula in TeX that needs no package. Names hold only letters and digits, so no text becomes a command. */
export function formulaToTex(expression: Expression): string {
  const wrap = (part: Expression, needed: boolean): string =>
    needed ? bracket(formulaToTex(part)) : formulaToTex(part);
  switch (expression.kind) {
    case "number":
      return expression.digits.replace(/e\+?(.*)/i, "\\times 10^{$1}");
    case "name":
      return nameToTex(expression.name);
    case "negate":
      return `-${wrap(expression.args[0], rank(expression.args[0]) < 2)}`;
    case "call":
      return callToTex(expression.name, expression.args);
    case "binary": {
      const { operator, args } = expression;
      const [left, right] = args;
      if (operator === "/") return `\\frac{${formulaToTex(left)}}{${formulaToTex(right)}}`;
      if (operator === "^") {
        const compound = rank(left) < 5 || endsInSum(left) || (left.kind === "number" && /e/i.test(left.digits));
        return `{${wrap(left, compound)}}^{${formulaToTex(right)}}`;
      }
      if (operator !== "*") return `${formulaToTex(left)} ${operator} ${wrap(right, rank(right) < 2)}`;
      const first = wrap(left, (rank(left) < 2 && left.kind !== "negate") || endsInSum(left));
      const second = wrap(right, rank(right) < 2);
      const digitsMeet = /^\{?[\d.]/.test(second) || (/\d$/.test(first) && /^\\frac\{\d/.test(second));
      return `${first}${digitsMeet ? " \\cdot " : "\\,"}${second}`;
    }
  }
}
