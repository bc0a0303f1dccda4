import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { editorOf } from "./editor/testing.js";
import { browserTest, shell } from "./testing.js";

const SOLUTION = "# Mine\n\nBy definition $\\Delta = R - S$, and so **surely** $\\delta = q + p$.\n";

browserTest("the problem set: slips are marked in place, and no text is lost", "index.html", async (t, reader) => {
  const { page, folder } = reader;
  const box = editorOf(page, "Your solution");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const summary = (text) => page.locator("[aria-busy=false] .summary", { hasText: text }).waitFor();
  async function choose(topic) {
    await page.getByRole("combobox", { name: "Problem" }).selectOption(topic);
    await page.locator(`[data-chosen=${topic}]`).waitFor();
  }
  await page.getByRole("link", { name: "The problem set" }).press("Enter");
  await summary("no claim");
  t.equal(await page.locator(".step").count(), 0, "it opens with no answer");

  const typed = "Q_pl = 1/(2K - 1)\nR_pl = 1/2K + 1\nQ_pl = 1/(2K)\n<b>x</b> = 1";
  await box.type(typed);
  await summary("4 claims");
  t.same(await box.marks(), ["verified", "unreadable", "failed", "unreadable"]);
  t.same(await page.locator(".slip").allTextContents(), ["K", "/"]);
  t.match(await page.locator(".line-note").nth(1).textContent(), /^Fails\. At K = \d+, the left side is/);
  t.equal(await page.locator(".step code").last().textContent(), "<b>x</b> = 1", "text stays text");

  await press("R_pl = 1/K");
  await choose("replica");
  await page.getByRole("heading", { name: "21. The plateau as a saddle point" }).waitFor();
  await summary("no claim");
  // As Windows PowerShell would save it.
  await box.upload("Open a file", "mine.md", Buffer.from(`\uFEFF${SOLUTION.replaceAll("\n", "\r\n")}`, "utf16le"));
  await summary("2 claims: 1 verified");
  writeFileSync(join(folder, "mine.md"), SOLUTION);
  const verdicts = (csv) => csv.match(/,(verified|failed|undecided|unreadable),/g);
  t.same(
    verdicts((await reader.saved("check", "Save verdicts")).text),
    verdicts(shell("committee check --topic replica --csv mine.md", folder).stdout),
  );
  await box.upload("Open a file", "mine.tex", Buffer.from([0x47, 0xfc, 0x74]));
  await page.getByText("Cannot read mine.tex: it is not UTF-8 text").waitFor();
  t.same(
    await reader.saved("check", "Save text"),
    { name: "solution.md", text: SOLUTION },
    "a refused file takes nothing",
  );

  await choose("online");
  await summary("5 claims");
  const kept = () => page.evaluate(() => localStorage.getItem("soft-committee:solution:online"));
  t.equal(await kept(), `${typed}\nR_pl = 1/K`, "the text outlasts the tab");
  await page.evaluate(() => localStorage.setItem("soft-committee:solution:online", "K = K"));
  await page.reload();
  await page.getByText("This is the text of another tab").waitFor();
  t.equal(await box.text(), "K = K");
  await press("Undo");
  t.equal(await box.text(), `${typed}\nR_pl = 1/K`, "neither a reload nor another tab takes anything");
  await press("Undo");
  t.equal(await box.text(), typed, "an example is undone, even after a reload");

  await page.getByText("List the parts of the solution").click();
  const part = page.locator("section", { hasText: "The plateau is a fixed point" });
  await part.getByRole("button", { name: "Show step 1 of 2" }).click();
  t.equal(await page.locator(".worked .step").count(), 2, "one step is revealed, with its two formulas");
  t.equal(await part.locator(".step.verified .katex").count(), 2);

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await press("R_pl = 1/K");
  await choose("replica");
  await choose("online");
  await page.getByText("This browser does not keep the text").waitFor();
  t.equal(await box.text(), `${typed}\nR_pl = 1/K`, "a full storage takes nothing");
  const asks = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  t.ok(await page.evaluate(asks), "the browser asks before it leaves");
  await box.type(" ");
  await page.keyboard.press("Backspace");
  t.notOk(await page.evaluate(asks), "unless there is no text");
});
