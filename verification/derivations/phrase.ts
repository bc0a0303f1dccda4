// How a line was read, as a row of formulas, signs and words.
import { call, type Expression } from "../../lib/formula/expression.js";
import { printFormula } from "../../lib/formula/print.js";
import { formulaToTex } from "../../lib/formula/tex.js";
import type { Condition } from "./conditions.js";
import type { Link } from "./link.js";
import type { Reading } from "./result.js";
import type { Chain, Declaration } from "./statement.js";

export type Phrase = (Expression | string)[];

const SIGNS: Record<string, string> = {
  ...{ "=": "=", "<": "<", ">": ">", ",": ",\\;", ":=": "\\equiv" },
  ...{ "≈": "\\approx", "~": "\\sim", "→": "\\to", "≤": "\\le", "≥": "\\ge", "⇒": "\\;\\Rightarrow\\;" },
};

export const named = (name: string, column = 1): Expression => ({ kind: "name", name, column });

export function readingOf(phrase: Phrase): Reading {
  const tex = (piece: Expression | string, i: number): string => {
    if (typeof piece !== "string") return formulaToTex(piece);
    if (/^(real|integer)$/.test(piece)) return `\\ \\text{${piece}}`;
    return SIGNS[piece] ?? `${i === 0 ? "" : "\\quad"}\\text{${piece} }`;
  };
  const words = phrase.map((piece) => (typeof piece === "string" ? piece : printFormula(piece)));
  return { reading: words.join(" ").replaceAll(" ,", ","), tex: phrase.map(tex).join(" ") };
}

/** Conditions after a leading word, or nothing if there are none. */
function clause(word: string, conditions: readonly Condition[]): Phrase {
  return conditions.flatMap(({ name, relation, value }, i): Phrase => {
    const previous = conditions[i - 1];
    const isAbove = (other?: Condition): boolean => other?.name === name && /[>≥]/.test(other.relation);
    const isBelow = (other?: Condition): boolean => other?.name === name && /[<≤]/.test(other.relation);
    const start = i === 0 ? word : ",";
    if (value && isAbove(conditions[i]) && isBelow(conditions[i + 1]))
      return [start, value, relation === ">" ? "<" : "≤", named(name)];
    if (value && isAbove(previous) && isBelow(conditions[i])) return [relation, value];
    return [start, named(name), ...(relation ? [relation] : []), ...(value ? [value] : [])];
  });
}

export function declarationPhrase(declaration: Declaration): Phrase {
  if (declaration.kind === "let") {
    const [{ name, relation, value }, second] = declaration.conditions;
    return value && relation === "=" && !second ? [named(name), ":=", value] : clause("let", declaration.conditions);
  }
  if (declaration.kind === "normal") {
    const list = (items: Expression[]): Expression => (items.length > 1 ? call("", items) : items[0]);
    const law = call("N", [list(declaration.mean), list(declaration.covariance.map(list))]);
    return ["let", list(declaration.names.map((name) => named(name))), "~", law];
  }
  const { name, body } = declaration;
  if (declaration.kind === "rate") return [call("diff", [named(name), named(declaration.time)]), ":=", body];
  return [
    call(
      name,
      declaration.parameters.map((parameter) => named(parameter)),
    ),
    ":=",
    body,
  ];
}

/** The premises of an implication, up to its arrow. */
export function premisePhrase(premises: readonly Chain[] = []): Phrase {
  return premises.flatMap(({ sides, relations }, i) =>
    sides.flatMap(({ formula }, k) => {
      const next = relations[k] ?? (i + 1 < premises.length ? "," : "⇒");
      return [formula, next];
    }),
  );
}

/** Links that share a side are joined into a chain. An approach that they all share is named once, at the end. */
export function claimPhrase(links: readonly Link[], conditions: readonly Condition[]): Phrase {
  const [{ approach }] = links;
  const shared = links.every((link) => link.approach === approach);
  const body = links.flatMap((link, i): Phrase => {
    const joined = link.left === links[i - 1]?.right && (shared || links[i - 1].approach.length === 0);
    const start = joined ? [] : i > 0 ? [",", link.left] : [link.left];
    return [...start, link.relation, link.right, ...(shared ? [] : clause("as", link.approach))];
  });
  const values = conditions.filter(({ relation }) => relation === "=");
  const ranges = conditions.filter(({ relation }) => !["=", "→", ""].includes(relation));
  return [...body, ...clause("at", values), ...clause("for", ranges), ...(shared ? clause("as", approach) : [])];
}
