// What the words around a formula say about it.
import { FormulaError } from "../../../lib/formula/expression.js";
import { plainFormulas } from "./annotations.js";
import {
  cutAt,
  type Formula,
  hasRelation,
  IMPLICATION,
  outline,
  type Piece,
  RELATION,
  type Words,
  words,
} from "./pieces.js";
import { OPERATOR_WORDS } from "./prose.js";
import { joinRows } from "./rows.js";

/**
 * How a formula is introduced.
 * - `define`, `assume` and `choose` hold to the end of the part. Only `assume` may state an equation to be solved.
 * - `if` and `for` hold in their sentence. Only `if` may state an equation to be solved.
 * - `result` marks what has been found.
 */
export type Cue = "define" | "assume" | "choose" | "if" | "for" | "result" | "none";

export interface Passage extends Formula {
  cue: Cue;
  /** Counted through the document. */
  sentence: number;
  paragraph: number;
  /** Whether only its cue, or "and", lies between it and the formula before it. */
  attached: boolean;
  /** Whether it stands beside the formula before it, with no word or new row between them. */
  beside: boolean;
  /** Whether its cue opens the sentence. */
  opening: boolean;
  /** Whether its cue, such as "for" or "setting", needs a main clause. */
  dependent: boolean;
  /** Whether it says where the solution lies, as after "on the plateau" or "the rates vanish at". */
  located?: boolean;
  /** Whether the words after it reject it, as in "Q = −1 (unphysical)". */
  rejected?: boolean;
}

/** Words that may stand between a cue and its formula. Any other word there makes the formula a claim. */
const FILLERS =
  "us|we|now|first|next|also|again|then|here|further|that|the|a|an|all|any|every|some|both|e\\.g\\.|say|simply|" +
  "example|instance|simplicity|brevity|short|convenience|case|special|limit|regime|values?|point|line|symmetric|ansatz|" +
  "equations?|conditions?|abbreviations?|shorthand|notation|variables?|functions?|constant|parameter|quantity|new|" +
  "activation|odes?|model|system|standard|normal|gaussian|independent|real|positive|of|following";

const CUES: [Cue, string][] = [
  [
    "result",
    "(?:arriv\\w+|left|up|agrees?|coincides?|consistent|compared?|comparing|together|agreement|accordance) (?:at|with)",
  ],
  ["define", "let|defin(?:e|ing)|denot(?:e|ing)|introduc(?:e|ing)|abbreviat(?:e|ing|ions?)|shorthand"],
  [
    "assume",
    "assum(?:e|ing)|suppos(?:e|ing)|set|setting|put|putting|solv(?:e|ing)|we require|we need|requiring|demand(?:ing)?|impos(?:e|ing)|ansatz|^(?:the|from the) (?:\\S+ ){0,2}conditions?",
  ],
  [
    "choose",
    "tak(?:e|ing)|consider(?:ing)?|choos(?:e|ing)|fix|fixing|substitut(?:e|ing|ion)|insert(?:ing)?|plug(?:ging)?(?: in)?",
  ],
  ["if", "if|when|whenever|provided"],
  ["for", "for|at|with|where|as|writ(?:e|ing)|(?:in|on) the (?:limit|case|regime|line)"],
  [
    "result",
    "(?:hence|thus|therefore|so|then|gives?|giving|yields?|yielding|finds?|gets?|obtains?|follows|equals|becomes|reads|reaches|produces|sees?|conclude|about|is|are|result|answer|solution|that|have|to|i\\.e\\.)(?: \\S+){0,3}",
  ],
];
const CUE_PATTERNS = CUES.map(
  ([cue, pattern]) => [cue, new RegExp(`(?:^| )(?:${pattern})(?: (?:${FILLERS}))*$`)] as const,
);
/** As in "a student with K = 2 units and η = 0.1", where no claim comes before the "and". */
const NUMBER_GIVEN = /^[^\s=<>_]+\s*[=<>]\s*[\d.]+$/;
const AT_SOLUTION =
  /\b(?:plateau|(?:symmetric|unspeciali[sz]ed) (?:phase|state|solution))(?: we have| holds)?$|\b(?:plateau|(?:fixed|saddle|stationary) points?|solutions?|minimum|vanish(?:es)?|us)(?: \S+){0,2} (?:at|with|for|when|if)$/;
const REJECTION = /^(?:which )?(?:is )?(?:unphysical|not physical|discarded|rejected)\b/;
const SENTENCE_END = /(?<!\b(?:eqs?|i\.e|e\.g|cf|fig|resp|vs|w\.r\.t))[.!?;](?:\s|$)/i;

const plain = (prose: string): string =>
  prose
    .toLowerCase()
    .replace(/[\s,:()"*_]+/g, " ")
    .trim();

const LETTER = String.raw`(?:\\[a-zA-Z]+|\p{Script=Greek}|(?:eta|alpha|beta|[dD]elta|[b-zA-Z])\b)`;
const SPOKEN_LIMIT = new RegExp(
  String.raw`\b(?:(?:[fF]or|[aA]t|[iI]n the limit of|[iI]n the) +(?:very )?(large|small)[ -]+|[tT]o (?:first|second|lowest|leading|linear) order in +(?:1/)?)(${LETTER}(?:(?:,| +and) +${LETTER}(?=[\s,.:]+(?:we|the|it|this)|[\s,.:]*$))*)`,
  "u",
);
const IN_GENERAL = /\b[iI]n general\b|\b(?:general|arbitrary|any) +K\b/;

/** "For large K" in the prose is a condition like "for K → ∞". "In general" ends what has been assumed. */
function withSpokenLimits(piece: Piece): Piece[] {
  const found = piece.kind === "prose" && (SPOKEN_LIMIT.exec(piece.text) ?? IN_GENERAL.exec(piece.text));
  if (!found) return [piece];
  const [{ 0: phrase, 1: size, 2: names, index }, { line }] = [found, piece];
  const text = `${names?.replace(/ +and /, ", ")} -> ${size === "large" || (!size && names === "K") ? "inf" : "0"}`;
  const said: Piece = names
    ? { kind: "formula", line, text, shown: text, style: "inline", spoken: true }
    : words("part", line);
  const [before, after] = [piece.text.slice(0, index), piece.text.slice(index + phrase.length)];
  return [
    ...withSpokenLimits(words("prose", line, `${before} for `)),
    said,
    ...withSpokenLimits(words("prose", line, after)),
  ];
}

const SPOKEN_NORMAL =
  /\b[lL]et +(?:(\S+) +be +(?:an? +)?|(\S+(?:(?:,|,? +and) +\S+)+) +be +(?:independent|i\.?i\.?d\.?),? +)standard +(?:normal|[gG]aussian)/;

/** "Let a be standard normal" declares a. Several variables must be said to be independent. */
function withSpokenNormals(piece: Piece): Piece[] {
  const found = piece.kind === "prose" && SPOKEN_NORMAL.exec(piece.text);
  if (!found) return [piece];
  const [{ 0: phrase, 1: one, 2: several, index }, { line }] = [found, piece];
  const text = `let ${(one ?? several).replace(/,? +and /, ", ")} ~ N(0, 1)`;
  return [
    words("prose", line, piece.text.slice(0, index)),
    { kind: "formula", line, text, shown: text, style: "line" },
    ...withSpokenNormals(words("prose", line, piece.text.slice(index + phrase.length))),
  ];
}

/** Whether a formula states something, as `a = b` and `let x real` do. */
export const states = ({ text }: Formula): boolean =>
  hasRelation(text) || /\b(real|integer|positive)\s*$|^\s*let\s|\b(fixed|saddle|stationary) point/i.test(text);

/** A formula that states nothing is a word of the prose, and neighbouring prose is one piece. */
function withProseJoined(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    const isWord = piece.kind === "formula" && !states(piece) && piece.style === "inline";
    if (piece.kind !== "prose" && !isWord) joined.push(piece);
    else if (last?.kind === "prose") last.text += piece.text;
    else joined.push(words("prose", piece.line, piece.text));
  }
  return joined;
}

/** The items of `a = b, c = d`. A line of a worksheet, an implication and the list in `a, b > 0` stay whole. */
function itemsOf(formula: Formula): Formula[] {
  const { text, style } = formula;
  if (style === "line" || new RegExp(`${IMPLICATION}|\\b(for|at|point)\\b`).test(text)) return [formula];
  const items = cutAt(text, "(?<!\\d(?=,\\d))[,;]", outline(text, true));
  if (!items.every((item) => hasRelation(item.text))) return [formula];
  return items.map((item) => ({ ...formula, text: item.text.trim(), shown: item.text.trim() }));
}

/** Makes "$R = a$, $Q = b$ is a fixed point" the one claim that it is in a worksheet. */
function asPoint(passages: (Passage | Words)[], last: Passage, prose: string): void {
  const values = passages.splice(
    passages.findLastIndex(
      (each, i) => each.kind === "formula" && !(each.attached && passages[i - 1].kind === "formula"),
    ),
  ) as Passage[];
  const text = `${values.map((each) => each.text).join(", ")} is a ${/fixed/.test(prose) ? "fixed" : "saddle"} point`;
  passages.push({ ...last, line: values[0].line, text, shown: text, cue: "result", attached: false });
}

/** The formulas of a document, each with its cue, among its headings and comments. */
export function passagesOf(pieces: readonly Piece[]): (Passage | Words)[] {
  const passages: (Passage | Words)[] = [];
  let [sentence, paragraph, prose, gap] = [0, 0, "", false];
  let last: Passage | undefined;
  let isClosed = true;
  // A cue inside a display holds for its own row only.
  let isCuedWithin = false;
  // In "For a = 1, b = 2" the second formula is a claim, unless the main clause is still to come.
  let [isDependent, doubtful] = [false, [] as number[]];
  const settle = (mainClauseFollows: boolean): void => {
    if (!mainClauseFollows) for (const i of doubtful) Object.assign(passages[i], { cue: "result", attached: false });
    doubtful = [];
  };
  const endSentence = (): void => {
    settle(false);
    [sentence, prose, last] = [sentence + 1, "", undefined];
  };
  for (const piece of withProseJoined(joinRows(pieces)).flatMap(withSpokenNormals).flatMap(withSpokenLimits)) {
    if (piece.kind === "gap") gap = true;
    if (piece.kind === "gap" || (piece.kind === "prose" && !piece.text.trim())) continue;
    // A blank line before a display, or within a sentence, ends nothing.
    const opens =
      piece.kind === "prose"
        ? isClosed || /^\s*\p{Lu}/u.test(piece.text)
        : piece.kind !== "formula" || (piece.style === "inline" && isClosed);
    if (gap && opens) paragraph++;
    if ((gap || (last && last.style !== "inline")) && opens && piece.kind !== "comment") endSentence();
    if (gap && last && last.style !== "inline" && piece.kind === "formula") endSentence();
    gap = false;
    if (piece.kind === "prose") {
      const [first, ...others] = piece.text.split(SENTENCE_END);
      const next = plain(first).split(" ")[0];
      const isSign = /^\s*(?:[+*/^×·](?!\p{L}{2})|[-−]\s*\d)/u.test(first) && last?.style === "inline";
      if (last && !/^\s*[,(]/.test(first) && (OPERATOR_WORDS.test(next) || isSign))
        last.fault = new FormulaError(last.text.length + 1, "the words after this formula seem to go on with it");
      if (last && REJECTION.test(plain(first))) last.rejected = true;
      if (last && /^\s*(is|are) (a|the) (fixed|saddle|stationary) point/.test(first) && others.length > 0) {
        settle(true);
        asPoint(passages, last, first);
      }
      if (others.length > 0) endSentence();
      prose += ` ${others.at(-1) ?? first}`;
      isClosed = /[.!?]\s*$/.test(piece.text);
    } else if (piece.kind === "formula") {
      for (const [k, formula] of (states(piece) ? plainFormulas(piece).flatMap(itemsOf) : [piece]).entries()) {
        const said = plain(prose).replace(/^(which is |which )?(valid|true|holds) /, "");
        // In "Substituting, a = b" the cue has no object, and a = b is what comes out.
        const isCutOff = /(?<!say|e\.g\.|example|instance|simplicity|brevity),\s*$/.test(prose);
        const [own, pattern] = CUE_PATTERNS.find(
          ([cue, each]) => (cue === "result" || !isCutOff) && each.test(said),
        ) ?? ["none"];
        // Before an equation, "as" means "because".
        const isReason = /\bas$/.test(said) && /^[^<>]*=/.test(formula.text) && !/→|\\to\b/.test(formula.text);
        const isFirst = pattern?.exec(said)?.index === 0;
        const isListed =
          last !== undefined && (said === "and" || (said === "" && listsOn(last, formula, k > 0 || !isCuedWithin)));
        const attached =
          last !== undefined && (isListed || said === "" || (isFirst && (own === "for" || own === "if")));
        const opening = isListed && last ? last.opening : !last && isFirst;
        const dependent = isListed && last ? last.dependent : own === "for" || own === "if" || /ing\b/.test(said);
        if (isListed && last && (doubtful.length > 0 || (prose.includes(",") && isDependent)))
          doubtful.push(passages.length);
        if (!isListed) {
          settle(
            !/^(and )?(so|hence|thus|therefore|which|i\.e\.)\b/.test(said) && (own === "none" || own === "result"),
          );
          isCuedWithin = said !== "" && formula.display !== undefined && formula.display === last?.display;
          isDependent = dependent && !attached;
        }
        const sharesRow =
          formula.style === "inline" || (formula.display === last?.display && formula.row === last?.row);
        const beside = said === "" && last !== undefined && sharesRow;
        const followsClaim = last?.cue === "none" && said === "and" && !NUMBER_GIVEN.test(last.text);
        last = {
          ...formula,
          cue: followsClaim || isReason ? "result" : isListed && last ? last.cue : own,
          beside,
          sentence,
          paragraph,
          attached,
          opening,
          dependent,
          located: isListed && last ? last.located : AT_SOLUTION.test(said),
        };
        if (/\S\s*[+/^×·]\s*$/.test(prose))
          last.fault = new FormulaError(1, "the sign before this formula seems to belong to it");
        passages.push(last);
        prose = "";
      }
      isClosed = /(?<!\.|\\right)\.\s*$/.test(piece.text);
      if (isClosed) endSentence();
    } else {
      if (piece.kind === "item" && !/:\s*$/.test(prose)) endSentence();
      if (piece.kind !== "item") passages.push(piece);
    }
  }
  settle(false);
  return passages;
}

/** Whether `next`, with no word before it, belongs to the list that `last` is in. */
function listsOn(last: Passage, next: Formula, acrossRows: boolean): boolean {
  const isSameFormula = next.display ? acrossRows && next.display === last.display : next.line === last.line;
  const isContinued = new RegExp(`^\\s*(?:${RELATION}|${IMPLICATION})`).test(next.text);
  return !isContinued && (isSameFormula || (next.style === "inline" && last.style === "inline"));
}
