// The package's messages speak of keys, flags and functions. A lesson has only its controls.

const PLAIN_WORDS: Record<string, string> = { eta: "η", alpha: "α", beta: "β", init: "the start" };

const CAMEL_CASE = /\b[a-z]{2,}(?:[A-Z][a-z]+)+\b/g;
/** A flag, a command, or a key with its value, as in "give init: {R, S}" or "set order: small-eta". */
const INSTRUCTION =
  /(?<!\w)--[a-z]|\bcommittee [a-z]|\b(?:[Uu]se|with) (?:sweep|simulate|compare|dynamics)\b|\binit\b|\b(?:order|symmetry): /;
/** Such as ", or follow the run with dynamics", up to the end of its clause. */
const ALTERNATIVE = /, or .*?(?=[.;](?: |$))/g;
/** A box takes a list without its brackets. */
const BRACKETED_LIST = /\[([^\]]*)\](?= for a list)/;

/** The key with which an error starts. */
export const keyAtFault = (message: string): string | undefined =>
  message.match(/^([\w.]+)(?:, [\w.]+|, entry \d+)*: /)?.[1].split(".")[0];

/** `text` with `change` applied to all but what it quotes, which is the reader's own. */
function outsideQuotes(text: string, change: (text: string) => string): string {
  const quoted: string[] = [];
  const hidden = text.replace(/"[^"]*"|␚/g, (quote) => `␚${quoted.push(quote) - 1}␚`);
  return change(hidden).replace(/␚(\d+)␚/g, (_match, index) => quoted[index]);
}

/**
 * A message with `labelOf` each key in its place. Its first clause says what is wrong, and always stays. A later one is
 * left out if it speaks of something that the page does not have.
 */
export function reworded(message: string, labelOf: (key: string) => string | undefined): string {
  const key = keyAtFault(message);
  const label = key && labelOf(key);
  const spelled = (name: string): string =>
    labelOf(name) ?? name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const isOnPage = (clause: string): boolean =>
    !INSTRUCTION.test(clause) && (clause.match(CAMEL_CASE) ?? []).every(labelOf);
  const body = outsideQuotes(label ? message.slice(message.indexOf(": ") + 2) : message, (text) => {
    const [first, ...others] = text.replace(ALTERNATIVE, (words) => (isOnPage(words) ? words : "")).split(/(?<=[.;]) /);
    const kept = [first, ...others.filter(isOnPage)].join(" ");
    return kept
      .replace(/;(?=$| [A-Z][a-z])/g, ".")
      .replace(/(?<![\w-])(eta|alpha|beta|init)(?:\.\w+)?\b/g, (_match, word) => PLAIN_WORDS[word])
      .replace(BRACKETED_LIST, "$1")
      .replace(CAMEL_CASE, spelled);
  });
  return label ? `${label}: ${body}` : body;
}
