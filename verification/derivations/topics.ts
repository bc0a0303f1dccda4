import { InputError } from "../../lib/errors.js";
import type { Row } from "../../lib/table.js";

export type Topic = "general" | "online" | "replica";

/** A name, the worksheet line that introduces it, and its meaning. */
type Entry = readonly [name: string, line: string, meaning: string];

const define = (name: string, formula: string, meaning: string): Entry => [name, `${name} := ${formula}`, meaning];

/** Equations (1) to (3) of the problem set. */
export const EQUATIONS = {
  rateR: "(2 eta/pi) (1/(1 + Q)) (1/K) ((1 + Q - M R^2)/sqrt(2(1 + Q) - R^2) - M R/sqrt(1 + 2Q))",
  rateQ: "(4 eta/pi) (1/(1 + Q)) (1/K) (M R/sqrt(2(1 + Q) - R^2) - M Q/sqrt(1 + 2Q))",
  error:
    "(K/pi) (pi/6 + asin(Q/(1 + Q)) + (K - 1) asin(C/(1 + Q)) - 2 asin(R/sqrt(2(1 + Q))) - 2(K - 1) asin(S/sqrt(2(1 + Q))))",
};

const UNITS: Entry = ["K", "let K integer, K >= 1", "hidden units of the student"];
const SPARE: Entry[] = ["x", "y", "z"].map((name) => [name, `let ${name} real`, "free for your own use"]);

interface Description {
  /** The order parameters, in which a saddle point must be stationary. The other variables are settings. */
  state: readonly string[];
  /**
   * The state that the problem asks for. The order parameters that it tells `apart` take different values, which move
   * with K, so that a wrong equation between them does not hold there by chance.
   */
  solution?: { name: string; values: Record<string, string>; apart?: readonly string[] };
  /** The variables in which the problem expands. They tend to 0 in an approximation that has no K and names no limit. */
  small?: readonly string[];
  entries: readonly Entry[];
}

export const TOPICS: Record<Topic, Description> = {
  general: { state: [], entries: [UNITS, ...SPARE] },
  online: {
    state: ["R", "S", "Q", "C"],
    solution: {
      name: "the plateau's fixed point",
      values: { R: "1/sqrt(K (2K - 1))", S: "1/sqrt(K (2K - 1))", Q: "1/(2K - 1)", C: "1/(2K - 1)" },
      apart: ["R", "Q"],
    },
    entries: [
      UNITS,
      define("M", "K", "hidden units of the teacher"),
      ["eta", "let eta > 0", "learning rate"],
      ["Q", "let Q > 0", "squared norm of a student unit"],
      ["C", "let -Q/K < C < Q", "overlap of two student units"],
      ["R", "let -sqrt(Q) < R < sqrt(Q)", "overlap of a student unit with its teacher unit"],
      ["S", "let -sqrt(Q/K) < S < sqrt(Q/K)", "overlap with another teacher unit"],
      define("dR/dalpha", EQUATIONS.rateR, "equation (1): S = R, C = Q, small η, sqrt scaling"),
      define("dQ/dalpha", EQUATIONS.rateQ, "equation (2), likewise"),
      define("eps_g", EQUATIONS.error, "generalization error, equation (3): unit scaling"),
      define("R_pl", "1/sqrt(K (2K - 1))", "R on the plateau"),
      define("S_pl", "R_pl", "S on the plateau"),
      define("Q_pl", "1/(2K - 1)", "Q on the plateau"),
      define("C_pl", "Q_pl", "C on the plateau"),
      define("eps_pl", "(K/pi) (pi/6 - K asin(1/(2K)))", "ε_g on the plateau: unit scaling"),
      ...SPARE,
    ],
  },
  replica: {
    state: ["Shat", "phat", "Ctilde", "delta", "Delta"],
    small: ["delta", "Delta"],
    solution: {
      name: "the symmetric saddle point",
      values: { Shat: "1", phat: "1", delta: "0", Delta: "0", Ctilde: "(pi + beta (pi/3 - 1))/(alpha beta)" },
    },
    entries: [
      ["K", "let K integer, K >= 2", "hidden units; infinite in a claim that does not contain K"],
      ["invK", "let invK > 0", "1/K in a claim that contains K, and otherwise 0"],
      ["alpha", "let alpha > 0", "examples per weight, P/(KN)"],
      ["beta", "let beta > 0", "inverse temperature"],
      ["Delta", "let 0 < Delta < 1", "specialization, R − S"],
      ["delta", "let 0 < delta < 1", "specialization between replicas, q − p"],
      ["Shat", "let 0 < Shat < 1.2", "Ŝ = KS"],
      ["phat", "let 0 < phat < 1.2", "p̂ = Kp"],
      ["Ctilde", "let 0 < Ctilde < 1.5", "C̃ = K(1 + Ĉ − δ − p̂)"],
      define("Chat", "delta + phat - 1 + Ctilde invK", "Ĉ = (K − 1)C"),
      define("S", "Shat/K", "overlap of a student unit with another teacher unit"),
      define("R", "Delta + S", "overlap with its own teacher unit"),
      define("C", "Chat/(K - 1)", "overlap of two student units"),
      define("p", "phat/K", "overlap of different units in two replicas"),
      define("q", "delta + p", "overlap of the same unit in two replicas"),
      define("u", "1/3 + Chat/pi", "mean square of the student's output"),
      define("v", "(2 asin(delta/2) + phat)/pi", "correlation of two replicas' outputs"),
      define("w", "(2 asin(Delta/2) + Shat)/pi", "correlation of student and teacher"),
      define(
        "f",
        "alpha (beta (v - 2w + 1/3)/(1 + beta (u - v)) + ln(1 + beta (u - v))) + (delta - Delta^2)/(delta - 1) - ln(1 - delta) - (delta + phat - (Delta + Shat)^2)/Ctilde",
        "free energy, equation (4); its derivatives are df/dShat, df/dphat, df/dCtilde, df/ddelta, df/dDelta",
      ),
      define("eps_g", "(u - 2w + 1/3)/2", "generalization error, equation (5) as K → ∞"),
      define("eps_pl", "1/3 - 1/pi", "ε_g in the symmetric phase"),
      ...SPARE,
    ],
  },
};

export const namesOf = (topic: Topic): string[] => TOPICS[topic].entries.map(([name]) => name);

export const definitionOf = (topic: Topic, name: string): string =>
  TOPICS[topic].entries[namesOf(topic).indexOf(name)][1];

/** The topic that `typed` spells, in any letter case. */
export function topicNamed(typed: unknown): Topic | undefined {
  const name = String(typed).trim().toLowerCase().replace(/[-"']/g, "");
  return Object.hasOwn(TOPICS, name) ? (name as Topic) : undefined;
}

/** The topics of the problem set's two problems, by which a heading names them. */
const PROBLEMS = new Map<string, Topic>([
  ["20", "online"],
  ["21", "replica"],
]);

const PROBLEM_NUMBER = /(?:^|\b(?:problem|exercise|aufgabe|question|task|ex\.|no\.))\s*(2[01])(?!\d)/i;

/** The topic of the problem that a heading such as "Problem 20" names. */
export const topicOfHeading = (heading: string): Topic | undefined =>
  PROBLEMS.get(PROBLEM_NUMBER.exec(heading)?.[1] ?? "");

export function requireTopic(typed: unknown): Topic {
  const topic = topicNamed(typed);
  if (topic) return topic;
  throw new InputError(`topic: must be online, replica or general, not ${JSON.stringify(typed)}.`);
}

/** The names that a topic knows, each with its meaning and its definition or range. */
export function topicNames(topic: string): Row[] {
  const known = requireTopic(topic);
  return TOPICS[known].entries.map(([name, definition, meaning]) => ({ topic: known, name, meaning, definition }));
}
