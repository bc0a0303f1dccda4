// A worksheet or solution, checked from its first line to its last.
import { lastOf } from "../../lib/arrays.js";
import { FormulaError } from "../../lib/formula/expression.js";
import { CLAUSE_WORDS } from "./conditions.js";
import { declare, introduce, topicScope } from "./declare.js";
import { type Assumption, bearingOn } from "./documents/assumptions.js";
import { decideUnder, withFreeLetters } from "./documents/attempts.js";
import { blank, cutAt, hasRelation, outline, type Piece, RELATION, type Words } from "./documents/pieces.js";
import { attempt, conditionsIn, DECLARATION, isNotation, type Role, roleOf } from "./documents/roles.js";
import { type Passage, passagesOf, states } from "./documents/sentences.js";
import { stepsOf } from "./documents/steps.js";
import { LimitReached, startLine, startWorksheet } from "./limits.js";
import { declarationPhrase, named, readingOf } from "./phrase.js";
import type { CheckedClaim, CheckedLine, UnreadableLine } from "./result.js";
import { createScope, type Scope, unknownName } from "./scope.js";
import { type Chain, type Claim, type Declaration, readStatement } from "./statement.js";
import { forgetTerms } from "./term.js";
import { type Topic, topicNamed, topicOfHeading } from "./topics.js";
import { isNew } from "./words.js";

const CLAUSE = new RegExp(`\\b(?:${CLAUSE_WORDS.join("|")})\\b`);
const WRONG = /^\s*wrong\s*:/i;
const NORMAL = /(?:~|∼|\\sim)\s*(?:\\math[a-z]+\s*)?\{?\s*(?:\\cal )?(?:N|𝒩)\s*\}?\s*(?:\\[a-zA-Z]+\s*)?\(/u;

const placeOf = ({ line, shown }: Passage): { line: number; text: string } => ({ line, text: shown.trim() });

function unreadable({ line, shown }: { line: number; shown: string }, error: unknown): UnreadableLine {
  if (error instanceof LimitReached)
    return { kind: "unreadable", line, text: shown, column: 1, reason: `this line ${error.message}` };
  if (!(error instanceof FormulaError)) throw error;
  return {
    kind: "unreadable",
    line,
    text: shown,
    column: Math.min(error.column, [...shown].length + 1),
    reason: error.reason,
  };
}

class Worksheet {
  private scope: Scope;
  private step = "";
  /** The claim from which a line that starts with a relation goes on. */
  private previous?: Claim;
  private assumptions: Assumption[] = [];
  /** The equations that were found to hold at the fixed point. */
  private readonly equations: { sentence: number; chain: Chain }[] = [];
  /** Definitions that no word announced, with what each becomes if nothing uses it. */
  private readonly tentative = new Map<CheckedLine, { name: string; otherwise: UnreadableLine }>();

  /** While the topic is `open`, a heading such as "Problem 20" chooses it. */
  constructor(
    topic: Topic,
    private readonly seed: number,
    private open: boolean,
  ) {
    this.scope = topicScope(topic);
  }

  check(passages: readonly (Passage | Words)[]): CheckedLine[] {
    const lines: CheckedLine[] = [];
    for (let i = 0; i < passages.length; ) {
      const first = passages[i++];
      if (first.kind !== "formula") {
        lines.push(...this.words(first));
        continue;
      }
      const sentence = [first];
      for (let next = passages[i]; next?.kind === "formula" && next.sentence === first.sentence; next = passages[++i])
        sentence.push(next);
      lines.push(...this.sentence(sentence));
    }
    let later = "";
    return lines
      .toReversed()
      .map((line) => {
        const { name, otherwise } = this.tentative.get(line) ?? {};
        if (otherwise && !new RegExp(`\\bd?${name}\\b`).test(later)) return otherwise;
        later += "reading" in line ? ` ${line.reading}` : "";
        return line;
      })
      .reverse();
  }

  private startTopic(topic: Topic, line: number, text: string): CheckedLine {
    [this.scope, this.previous, this.assumptions] = [topicScope(topic), undefined, []];
    return { kind: "definition", line, text, ...readingOf([`topic: ${topic}`]), hints: [] };
  }

  private words({ kind, line, text }: Words): CheckedLine[] {
    startLine();
    if (kind === "comment") return [{ kind, line, text }];
    if (kind === "missing")
      return [unreadable({ line, shown: text }, new FormulaError(1, "another file is not read; paste its text here"))];
    if (kind === "topic") {
      const [directive] = /^\s*topic\s*[:=]?/i.exec(text) ?? [""];
      const topic = topicNamed(text.slice(directive.length));
      this.open = false;
      if (topic) return [this.startTopic(topic, line, text.trim())];
      return [
        unreadable(
          { line, shown: text },
          new FormulaError(directive.length + 1, "the topic must be online, replica or general"),
        ),
      ];
    }
    this.assumptions = this.assumptions.filter(({ extent }) => extent === "document");
    if (kind !== "heading") return [];
    this.step = text;
    const topic = topicOfHeading(text);
    const starts = this.open && topic && topic !== this.scope.topic;
    return [{ kind, line, text }, ...(starts ? [this.startTopic(topic, line, `topic: ${topic}`)] : [])];
  }

  /** What follows a formula with "where" or "for" is put in force before it. */
  private sentence(passages: readonly Passage[]): CheckedLine[] {
    const isUncued = ({ cue }: Passage): boolean => cue === "none" || cue === "result";
    const [first, last] = [passages.findIndex(isUncued), passages.findLastIndex(isUncued)];
    const isAlone = (passage: Passage): boolean =>
      passages.indexOf(passage) > last && !(passage.attached && first >= 0);
    const results = new Map<Passage, CheckedLine[]>();
    const isAside = (passage: Passage, i: number): boolean =>
      i > 0 && (passage.attached || passage.cue === "for") && (passage.style !== "line" || passage.cue !== "none");
    const following = new Map<Passage, Assumption[]>();
    // One definition may use the next, so those that cannot be read yet are tried again.
    for (const passage of [...passages, ...passages.toReversed()]) {
      const i = passages.indexOf(passage);
      if (results.has(passage) || !isAside(passage, i) || passage.fault) continue;
      startLine();
      const role = this.roleOf(passage, isAlone(passage));
      const owner = passages.slice(0, i).findLast((each) => !results.has(each));
      if (role.kind === "definition" && passage.cue === "for" && isNew(role.name, this.scope)) {
        const lines = attempt(() => this.define(passage, role));
        if (lines) results.set(passage, lines);
      } else if (
        role.kind === "assumption" &&
        passage.attached &&
        owner &&
        this.roleOf(owner, isAlone(owner)).kind !== "assumption"
      ) {
        const assumption = this.assume(passage, role, true);
        following.set(owner, [...(following.get(owner) ?? []), assumption]);
        results.set(passage, [{ kind: "assumption", ...placeOf(passage), used: true }]);
      }
    }
    return passages.flatMap(
      (passage) => results.get(passage) ?? this.passage(passage, following.get(passage) ?? [], isAlone(passage)),
    );
  }

  private roleOf(step: Passage, alone: boolean): Role {
    return DECLARATION.test(step.text) || WRONG.test(step.text)
      ? { kind: "claim" }
      : roleOf(step, this.scope, this.previous, alone);
  }

  private passage(passage: Passage, own: Assumption[], alone: boolean): CheckedLine[] {
    const guarded = (step: Passage, run: () => CheckedLine[]): CheckedLine[] => {
      const above = this.previous;
      try {
        startLine();
        return run();
      } catch (error) {
        // The next row may still go on from this one's last side.
        const sides = cutAt(step.text, RELATION, outline(step.text, true));
        const hasClause = CLAUSE.test(step.text);
        this.startChain(hasClause ? "" : lastOf(sides).text);
        return [
          isNotation(step, this.scope)
            ? { kind: "assumption", ...placeOf(step), used: false }
            : unreadable(step, error),
        ];
      } finally {
        if (step.aside) this.previous = above;
      }
    };
    return guarded(passage, () => {
      if (passage.fault) throw passage.fault;
      if (states(passage))
        return stepsOf(passage, this.scope).flatMap((step) => guarded(step, () => this.statement(step, own, alone)));
      // A formula that says nothing may still be the start of a chain.
      this.startChain(passage.text);
      return [];
    });
  }

  private startChain(side: string): void {
    const start = attempt(() => readStatement(`${side} = 0`, this.scope));
    this.previous = start?.kind === "chain" ? { ...start, last: start.sides[0] } : undefined;
  }

  private statement(step: Passage, own: Assumption[], alone: boolean): CheckedLine[] {
    if (NORMAL.test(step.text) && !DECLARATION.test(step.text))
      return this.read({ ...step, text: `let ${step.text}` }, own);
    if (step.rejected && conditionsIn(step.text, this.scope))
      return [{ kind: "assumption", ...placeOf(step), used: false }];
    const role = this.roleOf(step, alone);
    if (role.kind === "claim") return step.spoken ? [] : this.claim(step, own);
    if (role.kind === "definition") {
      const lines = role.replaces ? attempt(() => this.read(step, own)) : undefined;
      return lines?.every((line) => line.kind === "claim" && line.verdict === "verified" && !line.holdsAt)
        ? lines
        : this.define(step, role);
    }
    this.assume(step, role, false);
    return [{ kind: "assumption", ...placeOf(step), used: true }];
  }

  /** "On the plateau R = S" is checked, and if it holds there it is assumed from then on. */
  private claim(step: Passage, own: Assumption[]): CheckedLine[] {
    const lines = this.read(step, own);
    const describes = step.located && lines.every((line) => line.kind === "claim" && line.holdsAt);
    const conditions = describes && conditionsIn(step.text, this.scope);
    if (conditions) this.assumptions.push({ conditions, passage: step, extent: "part" });
    return lines;
  }

  private assume(
    passage: Passage,
    { conditions, premise }: Role & { kind: "assumption" },
    follows: boolean,
  ): Assumption {
    const fresh = conditions.filter(({ name }) => isNew(name, this.scope));
    for (const { name, column } of fresh) introduce(this.scope, name, column);
    const lasts = /^(define|assume|choose)$/.test(passage.cue) || passage.demanded;
    const isLimit = conditions.some(({ relation }) => relation === "→");
    const extent =
      fresh.length > 0 && !isLimit ? "document" : lasts && !isLimit ? "part" : follows ? "follows" : "sentence";
    const assumption: Assumption = { conditions, premise, passage, extent };
    this.assumptions.push(assumption);
    return assumption;
  }

  private define(step: Passage, { name, tentative }: Role & { kind: "definition" }): CheckedLine[] {
    const otherwise = tentative && unreadable(step, unknownName(name, step.text.search(/\S/) + 1, this.scope));
    const text = step.text.replace(/=|≡|\\equiv/, (sign) => "≔".padEnd(sign.length));
    const line = this.declare(step, readStatement(text, this.scope) as Declaration);
    if (otherwise) this.tentative.set(line, { name, otherwise });
    return [line];
  }

  private declare(step: Passage, declaration: Declaration): CheckedLine {
    // A declaration that is refused half way leaves no trace.
    const scope = createScope(this.scope.topic, this.scope);
    const hints = declare(scope, declaration);
    const [first] = declaration.kind === "let" ? declaration.conditions : [];
    const last = first?.relation === "=" ? { formula: named(first.name) } : undefined;
    [this.scope, this.previous] = [scope, last && { kind: "chain", sides: [], relations: [], conditions: [], last }];
    return { kind: "definition", ...placeOf(step), ...readingOf(declarationPhrase(declaration)), hints };
  }

  /** A claim, or a declaration as a worksheet writes it. */
  private read(step: Passage, own: Assumption[]): CheckedLine[] {
    const text = step.text.replace(WRONG, blank);
    const expected = WRONG.test(step.text) ? "failed" : "verified";
    if (DECLARATION.test(text)) {
      if (expected === "failed") throw new FormulaError(1, "only a claim can be marked wrong");
      const declaration = readStatement(text, this.scope) as Declaration;
      return [this.declare(step, declaration)];
    }
    const above = this.previous;
    const isLed = step.style !== "line" || step.cue === "result";
    const lead = this.equations.flatMap(({ sentence, chain }) => (isLed && sentence === step.sentence ? chain : []));
    const decide = (scope: Scope): ReturnType<typeof decideUnder> => {
      const claim = readStatement(text, scope, above) as Claim;
      const bearing = bearingOn(claim, step, this.assumptions, own, scope);
      this.previous = claim;
      return decideUnder(claim, bearing, lead, scope, this.seed);
    };
    const decided =
      step.style === "line" || !hasRelation(text) ? decide(this.scope) : withFreeLetters(this.scope, decide);
    const chain = this.previous;
    if (decided.holdsAt && chain?.kind === "chain" && chain.conditions.length === 0)
      this.equations.push({ sentence: step.sentence, chain });
    const line: CheckedClaim = { kind: "claim", ...placeOf(step), step: this.step, expected, ...decided };
    return [line];
  }
}

export function checkWorksheet(pieces: readonly Piece[], topic: Topic, seed: number): CheckedLine[] {
  try {
    startWorksheet();
    return new Worksheet(topic, seed, topic === "general").check(passagesOf(pieces));
  } finally {
    forgetTerms();
  }
}
