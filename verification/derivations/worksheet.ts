import { FormulaError } from "../../lib/formula/expression.js";
import { prepareClaim } from "./claim.js";
import { declare, topicScope } from "./declare.js";
import { CHECK_LIMITS, LimitReached, startLine, startWorksheet } from "./limits.js";
import { declarationPhrase, readingOf } from "./phrase.js";
import type { CheckedLine, Outcome } from "./result.js";
import { type Claim, readStatement } from "./statement.js";
import { forgetTerms } from "./term.js";
import { type Topic, topicNamed } from "./topics.js";
import { WorksheetError } from "./worksheet-error.js";

const COMMENT = /#|\/\/|(?<!\S)%/;
const WRONG = /^\s*wrong\s*:/i;
/** What comes along with a pasted equation: its number, its LaTeX frame, and the sentence's punctuation. */
const TRIMMINGS = [
  /^[\s$]*(?:\(\d+\)|\d+[.)])(?=\s+[^\s*/^+=<>(−-]|\\q)/g,
  /(?<![\s*/^+=−-])(?:\s{2,}|\s*\\q?quad\s*)\(\d+\)(?=[\s$]*$)/g,
  /\\(?:begin|end|tag|label)\{[^{}]*\}/g,
  /[.,;](?=[\s$]*(?:\\[\\\])]\s*)?$)/g,
];

/** Spaces in place of `text`, which keep the columns. */
const blank = (text: string): string => " ".repeat([...text].length);

function withinLimits<Decided extends Outcome>(decide: () => Decided): Decided | Outcome {
  try {
    startLine();
    return decide();
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return {
      verdict: "undecided",
      method: "stopped",
      points: 0,
      residual: null,
      hints: [`This line ${error.message}.`],
    };
  }
}

/** Reads every line, so that a slip in the last is reported at once. Each item then gives its line's result. */
function readWorksheet(worksheet: string, topic: Topic, seed: number): (() => CheckedLine)[] {
  let scope = topicScope(topic);
  let step = "";
  let previous: Claim | undefined;
  const readLine = (text: string, line: number): (() => CheckedLine) | undefined => {
    if (line > CHECK_LIMITS.lines && text.trim())
      throw new FormulaError(1, `a worksheet has at most ${CHECK_LIMITS.lines} lines`);
    const [code] = text.split(COMMENT, 1);
    if (code.trim() === "") {
      const [kind, words] = [
        /^\s*##/.test(text) ? "heading" : "comment",
        text.replace(/^\s*[#/%]+|\p{Cc}/gu, " ").trim(),
      ] as const;
      if (kind === "heading") step = words;
      return words ? () => ({ kind, line, text: words }) : undefined;
    }
    const place = { line, text: text.trim() };
    const [directive] = /^\s*topic(?:\s*[:=]|\s)/i.exec(code) ?? [];
    if (directive) {
      const chosen = topicNamed(code.slice(directive.length));
      if (!chosen) throw new FormulaError(directive.length + 1, "the topic must be online, replica or general");
      [scope, previous] = [topicScope(chosen), undefined];
      return () => ({ kind: "definition", ...place, ...readingOf([`topic: ${chosen}`]), hints: [] });
    }
    const trimmed = code.trimEnd().replace(WRONG, blank);
    const formula =
      trimmed.length > 4000 ? trimmed : TRIMMINGS.reduce((rest, pattern) => rest.replace(pattern, blank), trimmed);
    const statement = readStatement(formula, scope, previous);
    if (!statement) return undefined;
    if (statement.kind === "let" || statement.kind === "normal" || "body" in statement) {
      if (WRONG.test(code)) throw new FormulaError(1, "only a claim can be marked wrong");
      const hints = declare(scope, statement);
      previous = undefined;
      return () => ({ kind: "definition", ...place, ...readingOf(declarationPhrase(statement)), hints });
    }
    previous = statement;
    const { decide, ...reading } = prepareClaim(statement, scope, seed);
    const about = { step, ...reading, expected: WRONG.test(code) ? "failed" : "verified" } as const;
    return () => ({ kind: "claim", ...place, ...about, ...withinLimits(decide) });
  };
  return worksheet.split(/\r\n?|\n/).flatMap((text, i) => {
    try {
      startLine();
      return readLine(text, i + 1) ?? [];
    } catch (error) {
      if (error instanceof FormulaError) throw new WorksheetError(i + 1, error.column, error.reason, text);
      if (error instanceof LimitReached) throw new WorksheetError(i + 1, 1, `this line ${error.message}`, text);
      throw error;
    }
  });
}

export function checkWorksheet(worksheet: string, topic: Topic, seed: number): CheckedLine[] {
  try {
    startWorksheet();
    return readWorksheet(worksheet.replace(/^\uFEFF/, ""), topic, seed).map((result) => result());
  } finally {
    forgetTerms();
  }
}
