import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { claimFolder, fillFolder } from "./folder.js";
import { reproduce } from "./reproduce.js";

const refusal = (message) => ({ name: "InputError", message });

t.test("our own files are replaced, and others are left alone", async (t) => {
  const folder = t.testdir({ "notes.txt": "mine" });
  for (const text of ["first", "second", "third"]) await fillFolder(folder, { "a.csv": text });
  t.same(
    ["a.csv", "notes.txt"].map((name) => readFileSync(join(folder, name), "utf8")),
    ["third", "mine"],
  );
});

t.test("a file that was edited, or a link, is not ours", async (t) => {
  const folder = join(t.testdir(), "new", "folder");
  await fillFolder(folder, { "a.csv": "first" });
  symlinkSync("a.csv", join(folder, "b.csv"));
  t.throws(() => claimFolder(folder, ["a.csv", "b.csv"]), refusal(/overwrite b\.csv in/));
  writeFileSync(join(folder, "a.csv"), "edited");
  await t.rejects(fillFolder(folder, { "a.csv": "second" }), refusal(/overwrite a\.csv in/));
  t.equal(readFileSync(join(folder, "a.csv"), "utf8"), "edited");
});

t.test("bad input is refused before any work", async (t) => {
  const folder = t.testdir({ "index.html": "mine" });
  const onProgress = () => t.fail("the work has started");
  await t.rejects(reproduce({}, { folder, onProgress }), refusal(/overwrite index\.html/));
  await t.rejects(reproduce({}, { folder: join(folder, "index.html"), onProgress }), refusal(/it is a file/));
  await t.rejects(reproduce({ seed: -1 }, { onProgress }), refusal(/^seed/));
  await t.rejects(reproduce({ quick: "no" }, { onProgress }), refusal(/^quick/));
  await t.rejects(reproduce({ fast: true }, { onProgress }), refusal(/^fast/));
  await t.rejects(reproduce({}, { threads: 0, onProgress }), refusal(/^threads/));
});
