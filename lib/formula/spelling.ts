// Unicode and LaTeX, rewritten as one plain spelling. Every character keeps the column it came from.

export interface Spelled {
  text: string;
  columns: number[];
}

/** Greek letters by their names. */
export const GREEK = new Map(
  Object.entries({
    ...{ alpha: "α", beta: "β", gamma: "γ", delta: "δ", eps: "ε", zeta: "ζ", eta: "η", theta: "θ", kappa: "κ" },
    ...{ lambda: "λ", mu: "μ", nu: "ν", xi: "ξ", pi: "π", rho: "ρ", sigma: "σ", tau: "τ", phi: "φ", chi: "χ" },
    ...{ psi: "ψ", omega: "ω", Gamma: "Γ", Delta: "Δ", Theta: "Θ", Lambda: "Λ", Sigma: "Σ", Phi: "Φ", Omega: "Ω" },
  }),
);

const COMMANDS = new Map([
  ...GREEK,
  ...Object.entries({
    ...{ epsilon: "ε", cdot: "*", times: "*", ast: "*", div: "/", partial: "∂", infty: "∞", lvert: "|", rvert: "|" },
    ...{ vert: "|", to: "→", rightarrow: "→", longrightarrow: "→", approx: "≈", simeq: "≈", sim: "~", equiv: "=" },
    ...{ le: "≤", leq: "≤", ge: "≥", geq: "≥", lt: "<", gt: ">", coloneqq: "≔", quad: " ", qquad: " " },
    ...{ frac: "\\frac ", dfrac: "\\frac ", tfrac: "\\frac ", displaystyle: " ", limits: "", nonumber: " " },
  }),
]);

const SYMBOLS = new Map(
  Object.entries({
    ...{ "**": "^", "->": "→", "<=": "≤", ">=": "≥", ":=": "≔", "==": "=", "~=": "≈", "≃": "≈", "∼": "~", "≡": "=" },
    ...{ "−": "-", "–": "-", "‐": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "∙": "*", "÷": "/", "⁄": "/" },
    ...{ "∕": "/", "∆": "Δ", "√": " sqrt ", "∛": " cbrt ", "{,}": "," },
  }),
);

const ACCENTS: Record<string, string> = { hat: "\u0302", tilde: "\u0303", bar: "\u0304" };

const RULES: [RegExp, (...match: string[]) => string][] = [
  [/[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+/gu, (run) => `^(${run})`],
  [/[₀-₉ₐ-ₜ]+/gu, (run) => `_{${run}}`],
  [/[¼-¾⅐-⅞]/gu, (fraction) => `(${fraction})`],
  [/[^ -~]/gu, (character) => character.normalize("NFKD").replace(/\p{Cf}/u, "")],
  [/\\\\|\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?|\\[,;:! ()[\]]|[$&]/g, () => " "],
  [/\\([{}])|\\mathcal\s*\{?(O)\}?/g, (_, brace, order) => brace ?? ` ${order}`],
  [/_\s*\\(?:math[a-z]+|text[a-z]*)\s*\{([^{}]*)\}/g, (_, subscript) => `_{${subscript}}`],
  [/\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol)\s*\{([^{}]*)\}|\\rm\b/g, (_, inside) => ` ${inside ?? ""} `],
  [/\\(?:var)?([a-zA-Z]+)/g, (command, name) => COMMANDS.get(name) ?? command],
  [
    /\\(?:wide)?(hat|tilde|bar)\s*(?:\{\s*(\p{L})\s*\}|(\p{L}))/gu,
    (_, accent, braced, bare) => `${braced ?? bare}${ACCENTS[accent]}`,
  ],
  [/\*\*|->|[<>:=~]=|\{,\}|[^ -~]/gu, (symbol) => SYMBOLS.get(symbol) ?? symbol],
  [/\b(?:Math|math|np|numpy|torch)\./g, () => " "],
];

/** `text` with its Unicode and LaTeX forms made plain. The last column is the one just past the end. */
export function respell(text: string): Spelled {
  let columns = [...text, " "].flatMap((character, i) => Array(character.length).fill(i + 1));
  for (const [pattern, rewrite] of RULES) {
    const moved: number[] = [];
    let [plain, done] = ["", 0];
    for (const match of text.matchAll(pattern)) {
      const replacement = rewrite(...match);
      plain += text.slice(done, match.index) + replacement;
      moved.push(...columns.slice(done, match.index), ...Array(replacement.length).fill(columns[match.index]));
      done = match.index + match[0].length;
    }
    if (done > 0) [text, columns] = [plain + text.slice(done), moved.concat(columns.slice(done))];
  }
  return { text, columns };
}
