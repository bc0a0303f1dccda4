import { readFileSync } from "node:fs";
import t from "tap";

const manual = readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8");
const ENTRIES = {
  index: "soft-committee",
  verification: "soft-committee/verification",
  browser: "soft-committee/browser",
};

/** The names in the rows of the manual's index that start with an entry point. */
const listed = (entry) =>
  manual
    .split("\n")
    .map((line) => line.split("|"))
    .filter(([, entries]) => entries?.includes(`\`${entry}\``))
    .flatMap(([, , names]) => [...names.matchAll(/`(\w+)`/g)].map((match) => match[1]));

t.test("each entry point exports exactly the names that the manual lists for it", async (t) => {
  for (const [file, entry] of Object.entries(ENTRIES)) {
    const short = entry.replace("soft-committee/", "/");
    t.same(Object.keys(await import(`./${file}.js`)).sort(), listed(short).sort(), entry);
  }
});
