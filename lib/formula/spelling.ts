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
    ...{ int: "∫", iint: "∫∫", iiint: "∫∫∫", sum: "∑", prod: "∏", langle: "⟨", rangle: "⟩", prime: "'", pm: "±" },
    ...{ dots: "…", ldots: "…", cdots: "…", dotsb: "…", gg: "≫", ll: "≪", ne: "≠", neq: "≠", mp: "∓", cong: "≈" },
    ...{ Rightarrow: "⇒", Longrightarrow: "⇒", implies: "⇒", leqslant: "≤", geqslant: "≥", triangleq: "≔", in: "∈" },
    ...{ binom: "\\binom ", dbinom: "\\binom ", tbinom: "\\binom ", cfrac: "\\frac ", nicefrac: "\\frac " },
    ...{ textstyle: " ", nolimits: "", notag: " ", forall: " for all ", lbrack: "[", rbrack: "]", ell: " l " },
  }),
]);

const SYMBOLS = new Map(
  Object.entries({
    ...{ "**": "^", "->": "→", "<=": "≤", ">=": "≥", ":=": "≔", "==": "=", "~=": "≈", "≃": "≈", "∼": "~", "≡": "=" },
    ...{ "−": "-", "–": "-", "‐": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "∙": "*", "÷": "/", "⁄": "/" },
    ...{ "∕": "/", "∆": "Δ", "√": " sqrt ", "∛": " cbrt ", "{,}": ",", "...": "…", "′": "'", "’": "'" },
    ...{ ">>": "≫", "<<": "≪", "!=": "≠", "=>": "⇒", "⟹": "⇒", "⟶": "→", "\u3008": "⟨", "\u3009": "⟩", "≅": "≈" },
  }),
);

const ACCENTS: Record<string, string> = { hat: "\u0302", tilde: "\u0303", bar: "\u0304" };

const RULES: [RegExp, (...match: string[]) => string][] = [
  [/[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+/gu, (run) => `^{${run}}`],
  [/[₀-₉ₐ-ₜ]+/gu, (run) => `_{${run}}`],
  [/[¼-¾⅐-⅞]/gu, (fraction) => `\\frac{${fraction.normalize("NFKD").replace("⁄", "}{")}}`],
  [/𝔼|\\(?:mathbb|mathds)\s*(?:\{\s*E\s*\}|E)/gu, () => "\\Expectation "],
  // TeX puts one character under the root, so \sqrt2K has one reading.
  [/\\sqrt(\s*\d(?![\d.])|\s+[a-zA-Z](?![_^a-zA-Z]))/g, (_, radicand) => `\\sqrt{${radicand}}`],
  [/≠/g, () => "!="],
  [/\\left\s*<|\\right\s*>/g, (bracket) => (bracket.endsWith("<") ? "⟨" : "⟩")],
  [/Σ(?=_[{(][^{}()]*=)/g, () => "∑"],
  [/[^ -~]/gu, (character) => character.normalize("NFKD").replace(/\p{Cf}/u, "")],
  [/\\\\|\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?|\\[,;:! ()[\]]|[$&]/g, () => " "],
  [/\\([{}])|\\math(?:cal|rm)\s+([a-zA-Z])/g, (_, brace, letter) => brace ?? ` ${letter} `],
  [/_\s*\\(?:math[a-z]+|text[a-z]*)\s*\{([^{}]*)\}/g, (_, subscript) => `_{${subscript}}`],
  // A raised word or star is a label: R^{\mathrm{pl}} is R_pl, and R^* is R_star.
  [/\^\{\\(?:mathrm|text|rm)\s*(?:\{([a-z]{2,})\}|([a-z]{2,}))\}/g, (_, braced, bare) => `_{${braced ?? bare}}`],
  [/\^(?:\*|\\(?:ast|star)\b|\{(?:\*|\\ast|\\star)\})/g, () => "_{star}"],
  [/\^\{pl\}/g, () => "_{pl}"],
  [/_(?:\{(\w+)\}|([a-zA-Z\d]))_\{(\w+)\}/g, (_, braced, bare, second) => `_{${braced ?? bare}_${second}}`],
  [/\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol)\s*\{([^{}]*)\}|\\rm\b/g, (_, inside) => ` ${inside ?? ""} `],
  [/\\(?:var)?([a-zA-Z]+)/g, (command, name) => COMMANDS.get(name) ?? command],
  [
    /\\(?:wide)?(hat|tilde|bar)\s*(?:\{\s*(\p{L})\s*\}|(\p{L}))/gu,
    (_, accent, braced, bare) => `${braced ?? bare}${ACCENTS[accent]}`,
  ],
  [/\*\*|->|=>|<<|>>|[<>:=~!]=|\{,\}|\.\.\.|[^ -~]/gu, (symbol) => SYMBOLS.get(symbol) ?? symbol],
  [/\^\s*(?:\{\s*('[\s']*)\}|')/g, (_, primes) => primes ?? "'"],
  [/(?<=[\p{L}\p{M}]_)\{([a-zA-Z]+)\s*,\s*([a-zA-Z]+)\s*\}/gu, (_, first, second) => `{${first}_${second}}`],
  // R^2_{pl} is R_{pl}^2. In ∫_a^b_c and e^x_1 the subscript has another owner.
  [
    /(?<=[\p{L}\p{M}∫∑∏])(\^(?:\d|\{[^{}]*\})|(?<=[∫∑∏])\^.)(_(?:\{[^{}]*\}|[a-zA-Z\d]+))/gu,
    (_, up, down) => down + up,
  ],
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
