import fc from "fast-check";
import t from "tap";
import { InputError } from "../../lib/errors.js";
import { dynamics } from "../online/dynamics.js";
import { EXPERIMENT_KEYS, mergeInputs, parseExperiment } from "./schema.js";
import { readExperimentText } from "./text.js";

const read = (text) => parseExperiment(readExperimentText(text, "file"));

t.test("a file as people type it equals the clean one", async (t) => {
  const clean = read(
    "activation: relu\nK: 3\nweightDecay: 0.001\norder: small-eta\nspherical: true\ninit: {R: -0.1, S: 0, Q: 1, C: 0}",
  );
  const typed =
    '# mine\r\n\r\nActivation: relu\r\nk: "3"  # units\r\nweight_decay: 1E-3\r\nORDER: Small Eta\r\nspherical: Yes\r\nInit:\r\n  r: −0.1\r\n  s: 0\r\n  q: 1.\r\n  c: 0\r\n';
  t.strictSame(read(typed), clean);
});

t.test("a YAML 1.1 header, a Markdown fence and a word processor change nothing", async (t) => {
  const clean = "K: 2:4\nN: 100\nactivation: 'relu'\ninit:\n  R: -0.1\n  S: 0\n  Q: 1\n  C: 0\n";
  const typed = [
    `%YAML 1.1\n---\n${clean}`,
    `\`\`\`yaml\n${clean}\`\`\`\n`,
    `${clean}\`\`\``,
    clean.replace("100", "100 // inputs"),
    `// mine\n${clean.replace("N: 100", "Ｎ： １００")}`,
    clean.replaceAll(" ", "\u00A0"),
    clean.replace("'relu'", "“relu”").replace("-", "–").replace("N", "\u200BN"),
  ];
  for (const text of typed) t.strictSame(read(text), read(clean), text);
});

t.test("ranges hold their ends, without rounding dust", async (t) => {
  t.strictSame(parseExperiment({ eta: "0.1:0.7:0.2" }).eta, [0.1, 0.3, 0.5, 0.7]);
  t.strictSame(parseExperiment({ N: "100:1e4:x10", K: "2:4" }), parseExperiment({ N: [100, 1000, 10000], K: "2,3,4" }));
});

t.test("bad input gets a message that names the key and the cause", async (t) => {
  const cases = {
    "K: 2.5": /^K: must be a whole number/,
    "nosie: 0.1": /Did you mean noise\?/,
    "t: 100": /^T: .*use the key time/,
    "noise: 0,5": /^noise: .*decimal point/,
    "eta: 0,5": /^eta: .*0\.5 for one number/,
    "N: 10,000": /^N: .*10000 for one number/,
    "a: [1,5, 0,5]": /a seems to have decimal commas/,
    "init: {R: 0,2, S: 0, Q: 1, C: 0}": /decimal comma/,
    "K: 2\nK: 3": /line 2.*K is a duplicate key/,
    "K: 2\nk: 3": /^K: is a duplicate key/,
    "K: &a [*a]": /line 1, column 8: \*a stands inside its own value/,
    "K: 2\n```\neta: 1\n```": /line 2: has a Markdown fence/,
    "K:3\neta: 1": /line 1.*a colon and a space/,
    "K: 3\neta = 1": /line 2.*a colon and a space/,
    "init: {R:0.1,S:0,Q:1,C:0}": /column 8.*a colon and a space/,
    "init: {R: 0.1, Q: 1}": /^init: lacks S, C;/,
    "K: 3,\neta: 1,": /^K: "3," ends in a comma/,
    "K: 2\nactivation: x // 2": /^activation: /,
    "activation: |x|": /line 1.*in quotes/,
    '{"experiment": {"K": 3}, "points": [{"ti': /cut short/,
    "K: 3\n---\nK: 4": /line 2.*a second experiment/,
    '{"K": 3}\nNote: The start is random.': /line 2.*2>&1/,
    "init: 3": /^init: must be a mapping/,
    "eta:": /^eta: has no value/,
    "eta: 0.1:0.1:0.7": /^eta: .*from:to:step/,
    "times: [3, 1]": /^times: must rise/,
    "K: 2\ninit: {Q: [[1, 0], [0]], R: [[0, 0], [0, 0]]}": /^init.Q: is ragged: row 2/,
    "K: 2\nT: [[1, 0.1], [0.2, 1]]": /^T: is not symmetric/,
    "K: 2\nT: [[1, 2], [2, 1]]": /^T: no vectors/,
    "K: 2\ninit: {R: 0.9, S: 0.9, Q: 1, C: 0}": /^init: no vectors/,
    "K: 2\ninit: {Q: [[1, 0], [0, 1]], R: [[0.9, 0.9], [0, 0]]}": /^init: no vectors/,
    "K: 100000\nM: 3": /^K: .*limit of 128/,
    "K: 60\npoints: 100000": /^K, points: .*limit/,
  };
  for (const [text, message] of Object.entries(cases)) {
    t.throws(
      () => dynamics(mergeInputs({ eta: 1, time: 1 }, readExperimentText(text, "file"))),
      { name: "InputError", message },
      text,
    );
  }
});

t.test("flags override the file, part of init at a time", async (t) => {
  const merged = mergeInputs({ k: 2, times: [1], init: { r: 0, S: 0 } }, { K: 3, time: 5, init: { R: 1 } });
  t.strictSame(merged, { K: 3, time: 5, init: { R: 1, S: 0 } });
});

t.test("any value of any key is accepted or refused, never a crash", async (t) => {
  const value = fc.oneof(fc.anything({ maxDepth: 2 }), fc.stringMatching(/^[-\d.,:xe ]{0,8}$/));
  const survives = (input) => {
    try {
      return Boolean(parseExperiment(input));
    } catch (error) {
      return error instanceof InputError;
    }
  };
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.dictionary(fc.constantFrom(...EXPERIMENT_KEYS), value, { maxKeys: 2 }), survives), {
      seed: 1,
      numRuns: 3000,
    }),
  );
});
