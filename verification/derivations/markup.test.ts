import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import t from "tap";
import { guessMarkup, MARKUP_OF_ENDING } from "./markup.js";
import { PROBLEM_SET } from "./problem-set.js";

const examples = new URL("../../../examples/", import.meta.url);

t.test("a pasted solution is read as its file would be", async (t) => {
  const names = readdirSync(examples, { recursive: true }).filter((name) => MARKUP_OF_ENDING.has(extname(name)));
  t.equal(new Set(names.map((name) => extname(name))).size, 3);
  for (const name of names) {
    t.equal(guessMarkup(readFileSync(new URL(name, examples), "utf8")), MARKUP_OF_ENDING.get(extname(name)), name);
  }
  t.equal(guessMarkup("\\section*{Problem 20}\nSo we have $Q = K R^2$."), "latex", "a part of a document");
});

t.test("a worksheet's comments, powers and dollars do not make it Markdown", async (t) => {
  for (const text of [PROBLEM_SET.general, "# so $x$ is real\nx = x", "x **2 = x**2", "$x = x$\n$y = y$"]) {
    t.equal(guessMarkup(text), "text", text.slice(0, 30));
  }
});
