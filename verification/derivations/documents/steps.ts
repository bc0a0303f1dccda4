// A row of a solution as the statements that it makes.
import type { Scope } from "../scope.js";
import { readStatement } from "../statement.js";
import { namesOf, TOPICS } from "../topics.js";
import { isNew } from "../words.js";
import { isDerivative, spelledOut } from "./assumptions.js";
import { blank, cutAt, hasRelation, IMPLICATION, outline, RELATION } from "./pieces.js";
import { attempt, conditionsIn, headOf, isNumerical, isOfTopic, isSettled, roleOf } from "./roles.js";
import type { Passage } from "./sentences.js";

const rewritten = (passage: Passage, text: string): Passage => ({
  ...passage,
  text,
  shown: text,
  cue: "result",
  demanded: false,
});

/**
 * A ⇒ B ⇒ C, and both directions of A ⇔ B. In a solution, "A ⇒ B" about the topic mostly means "A, and so B". There
 * A is a claim too, as it is wherever it has nothing left to solve for.
 */
function implications(passage: Passage, scope: Scope): Passage[] {
  const all = cutAt(passage.text, IMPLICATION, outline(passage.text, true));
  if (all.length === 1) return [passage];
  if (all[0].text.trim() === "") {
    const text = blank(all[0].text + all[0].mark) + passage.text.slice(all[1].start);
    return implications({ ...passage, text, cue: "result" }, scope);
  }
  if (/^\s*wrong\s*:/i.test(passage.text)) return [passage];
  const parts = all.map(({ text }) => text.trim().replace(/[,;]$/, ""));
  if (parts.at(-1) === "")
    return implications(
      { ...passage, text: passage.text.slice(0, all[all.length - 1].start - all[all.length - 2].mark.length) },
      scope,
    );
  const values = conditionsIn(parts[0], scope);
  const isValues = values?.every(
    (each) => each.relation === "=" && isNumerical(each, scope) && scope.variables.has(each.name),
  );
  const first = attempt(() => readStatement(parts[0], scope));
  const isAsserted = passage.style !== "line" && /^(none|result)$/.test(passage.cue);
  const isContinued = new RegExp(`^${RELATION}`).test(parts[0]);
  const isClaim =
    isContinued ||
    (first?.kind === "chain" && !isValues && (isSettled(first, scope) || (isAsserted && isOfTopic(first, scope))));
  const forward = parts.slice(1).map((part, i): Passage => {
    const before = parts.slice(0, i + 1).join(", ");
    if (isClaim) return rewritten(passage, part);
    if (isValues && passage.style !== "line") return rewritten(passage, `${part} at ${parts[0]}`);
    return parts.length === 2 && !isEquivalence(all[0].mark)
      ? { ...passage, cue: "result", text: `${all[0].text}${"⇒".padEnd(all[0].mark.length)}${all[1].text}` }
      : rewritten(passage, `${before} ⇒ ${part}`);
  });
  const backward = all.flatMap(({ mark }, i) =>
    isEquivalence(mark) ? rewritten(passage, `${parts[i + 1]} ⇒ ${parts[i]}`) : [],
  );
  return [
    ...(isClaim ? [{ ...rewritten(passage, parts[0]), demanded: passage.demanded }] : []),
    ...forward,
    ...backward,
  ];
}

const isEquivalence = (mark: string): boolean => /<|⇔|⟺|iff|eftright/.test(mark);

/** In `B = a = b` with a new B, and in `a = b ≡ B`, the definition and the claim are two statements. */
function namings(step: Passage, scope: Scope): Passage[] {
  const sides = cutAt(step.text, String.raw`=:|:=|\\eqqcolon|${RELATION}`, outline(step.text, true));
  const [named, last] = [sides.at(-2), headOf(`${sides.at(-1)?.text}=`)];
  if (named && last?.form === "name" && /=:|≡|equiv|eqqcolon/.test(named.mark) && isNew(last.name, scope)) {
    const before = step.text.slice(0, named.start + named.text.length);
    return [
      ...(hasRelation(before) ? [{ ...step, text: before }] : []),
      rewritten(step, `${last.name} := ${named.text}`),
    ];
  }
  const head = headOf(step.text.replace(":=", "="));
  const isChain = sides.length > 2 && !/\b(for|at|as|where|with|and|let)\b|,/.test(outline(step.text, true));
  if (head?.form !== "name" || !isChain || !isNew(head.name, scope) || headOf(`${sides[1].text}=`)?.form === "name")
    return [step];
  const end = sides[1].start + sides[1].text.length;
  return [
    { ...step, text: step.text.slice(0, end) },
    { ...step, cue: "result", text: blank(step.text.slice(0, end)) + step.text.slice(end) },
  ];
}

/**
 * What cannot be laid down, whatever the words. "Setting ∂f/∂Ŝ = … = 0" claims the formula in its middle, and
 * ε_pl := … claims the topic's result.
 */
function claimsWithin(step: Passage, scope: Scope): Passage[] {
  if (step.style === "line" && /^(none|result)$/.test(step.cue)) return [step];
  const text = step.text.replace(/:=|≔|\\coloneqq|\\triangleq/, "=");
  const name = text === step.text ? "" : (headOf(text)?.name ?? "");
  if (name.includes("_") && namesOf(scope.topic).includes(name)) return [rewritten(step, text)];
  const chain = attempt(() => readStatement(step.text, scope));
  if (chain?.kind !== "chain" || chain.conditions.length > 0 || !isOfTopic(chain, scope)) return [step];
  const sides = cutAt(step.text, RELATION, outline(step.text, true));
  const links = spelledOut(chain, scope).filter(([{ formula }]) => sides.length > 2 || isDerivative(formula));
  if (links.length === 0 || sides.length !== chain.sides.length) return [step];
  if (attempt(() => roleOf(step, scope, undefined, false))?.kind !== "assumption") return [step];
  const claims = links.map((link) =>
    rewritten(step, link.map((side) => sides[chain.sides.indexOf(side)].text.trim()).join(" = ")),
  );
  return sides.length > 2 ? [...claims, step] : claims;
}

/** A definition of f_lin says that it is f to first order. */
function linearizations(step: Passage, scope: Scope): Passage[] {
  const [name = "", exact = ""] = /^(\w+)_lin[a-z]*$/.exec(headOf(step.text.replace(":=", "="))?.name ?? "") ?? [];
  const isLinearized = TOPICS[scope.topic].small && scope.definitions.has(exact) && isNew(name, scope);
  return isLinearized ? [step, { ...rewritten(step, `${exact} ≈ ${name}`), aside: true }] : [step];
}

export function stepsOf(passage: Passage, scope: Scope): Passage[] {
  return [implications, namings, claimsWithin, linearizations].reduce(
    (steps, split) => steps.flatMap((step) => split(step, scope)),
    [passage],
  );
}
