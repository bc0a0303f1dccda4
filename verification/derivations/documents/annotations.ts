// What is written around a formula, or over and under its signs.
import { argumentAt, blank, type Formula, hasRelation, outline, RELATION } from "./pieces.js";

/** What comes along with a pasted equation: its label, its number and the sentence's punctuation. */
const TRIMMINGS = [
  // The head of a chain that only points to a formula above, as in {…} = a = 0.
  /^\s*(?:(?:\\left|\\[bB]igg?l?)?(?:\\\{|[([{])\s*(?:\\[lc]?dots|\.\.\.|…)\s*(?:\\right|\\[bB]igg?r?)?(?:\\\}|[)\]}])|(?:\\(?:text|mathrm)\{)?[LR]HS\}?)\s*=(?=.*=)/g,
  /^\s*(?:\((?:\d+[a-z]?|[a-h]|[ivx]+)\)(?=\s+(?:[^\s*/^+=<>(−-]|\\q))|(?:\d+[.)]|[a-h]\))(?=\s+[^\s*/^+=<>]))/g,
  /(?<![\s*/^+=−-])(?:\s{2,}|\s*\\q?quad\s*)\((?:\d+[a-z]?|\*+)\)(?=\s*$)/g,
  /(?:(?<!\.|\\right|\\[bB]igg?)\.|[,;:~])(?=(?:\s|\\[,; ]|\\q?quad)*$)/g,
];

const PL = String.raw`[\s{]*(?:\\(?:rm|mathrm|text)[\s{]*)?pl(?:ateau)?[\s}]*`;
/** The plateau, as "pl" or as "R_pl, Q_pl". */
const PLATEAU = new RegExp(String.raw`^(?:${PL}|\s*R_${PL},\s*Q_${PL})$`);

const splice = (text: string, start: number, end: number, insert: string): string =>
  text.slice(0, start) + insert.padEnd(end - start) + text.slice(end);

const withText = (formula: Formula, text: string): Formula => ({
  ...formula,
  text,
  shown: text.length > formula.text.length ? text : formula.shown,
});

/** A brace under a term is dropped. If it says what the term equals, that is a formula of its own. */
function withoutBraces(formula: Formula): Formula[] {
  const { text } = formula;
  const found = /\\(?:under|over)brace\b/.exec(text);
  if (!found) return [formula];
  const term = argumentAt(text, found.index + found[0].length);
  const [script] = /^\s*[_^]/.exec(text.slice(term.end)) ?? [];
  const note = script ? argumentAt(text, term.end + script.length) : { inside: "", end: term.end };
  const said = `${term.inside} ${/^\s*-?\d+\s*$/.test(note.inside) ? "=" : ""}${note.inside}`;
  const asides = hasRelation(said) ? withoutBraces({ ...formula, text: said, shown: said, aside: true }) : [];
  // The brace only marks the term: in a·\underbrace{b + c} it is no bracket.
  const rest = withoutBraces(withText(formula, splice(text, found.index, note.end, term.inside)));
  return /:/.test(note.inside) ? [...asides, ...rest] : [...rest, ...asides];
}

/**
 * A relation with something written over it. That may be "def", "!", a condition, or a reason. A condition holds from
 * there on, so the chain is cut before it.
 */
function withPlainRelations(formula: Formula): Formula[] {
  const { text } = formula;
  const found = /\\(?:stackrel|overset|underset)\b|\\xrightarrow\b(?:\[([^\]]*)\])?/.exec(text);
  if (!found) return [formula];
  const over = argumentAt(text, found.index + found[0].length);
  const sign = found[0].startsWith("\\x") ? { inside: "->", end: over.end } : argumentAt(text, over.end);
  const note = over.inside.trim() || (found[1] ?? "");
  const isLimit = /\\to|arrow|->|→|\\gg|\\ll/.test(note);
  const relation = /\bdef\b/.test(note) ? "≡" : isLimit && sign.inside.trim() === "=" ? "≈" : sign.inside;
  const plain = splice(text, found.index, sign.end, ` ${relation} `);
  if (note !== "!" && !hasRelation(note)) return withPlainRelations(withText(formula, plain));
  const start = hasRelation(text.slice(0, found.index)) ? found.index : 0;
  const [own, ...later] = withPlainRelations(withText(formula, blank(plain.slice(0, start)) + plain.slice(start)));
  const marked = note === "!" ? { ...own, demanded: true } : withText(own, `${own.text} for ${note}`);
  return [...(start > 0 ? [withText(formula, text.slice(0, start))] : []), marked, ...later];
}

/** `f|_{x = 0} = b` as `f = b at x = 0`, which is the same if b does not hold x. `f|_{pl}` is f on the plateau. */
function withoutBar(formula: Formula): Formula {
  const { text } = formula;
  const found = /(?:\\right|\\[bB]igg?r?)?\s*(?:\||\\r?vert)\s*_(?=\s*\{)/.exec(text);
  if (!found || new RegExp(RELATION).test(outline(text.slice(0, found.index)))) return formula;
  const { inside, end } = argumentAt(text, found.index + found[0].length);
  if (PLATEAU.test(inside))
    return withText(formula, `${splice(text, found.index, end, "")} at R = S = R_pl, Q = C = Q_pl`);
  const names = inside.split(",").flatMap((item) => item.split("=").slice(0, -1));
  const rest = text.slice(end).replace(/\\[a-zA-Z]+/g, "$& ");
  const occurs = (name: string): boolean =>
    rest
      .split(name.trim())
      .slice(1)
      .some((after) => !/^\s?_/.test(after));
  if (names.length === 0 || names.some(occurs)) return formula;
  return withText(formula, `${splice(text, found.index, end, "")} at ${inside}`);
}

/** `ε_pl(K = 2)` and `ε_pl(2)` as `ε_pl|_{K = 2}`, and `ε_g(R_pl, Q_pl)` as `ε_g|_{pl}`. */
function withValueAsBar(formula: Formula): Formula {
  const value = /^(\s*[^\s()=]+_[^\s()=]*?(?:pl|g)\}*)\((\s*K\s*=[^()]*|\d+)\)/;
  const text = formula.text
    .replace(/\(([^()]*,[^()]*)\)(?=\s*=)/, (list, inside, at) => (at > 0 && PLATEAU.test(inside) ? "|_{pl}" : list))
    .replace(value, (_, name, given) => `${name}|_{${given.includes("=") ? given : `K = ${given}`}}`);
  return text === formula.text || /g\}*\(\d/.test(formula.text) ? formula : withText(formula, text);
}

/** The formulas that `formula` stands for, with nothing written around them. */
export function plainFormulas(formula: Formula): Formula[] {
  const text = TRIMMINGS.reduce((rest, pattern) => rest.replace(pattern, blank), formula.text);
  return withoutBraces({ ...formula, text })
    .flatMap(withPlainRelations)
    .map(withValueAsBar)
    .map(withoutBar);
}
