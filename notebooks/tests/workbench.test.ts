import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../commands/registry.js";
import { near } from "../../lib/testing.js";
import { editorOf } from "./editor/testing.js";
import { browserTest, numbersIn, shell } from "./testing.js";

const SWEEP = `K: 2
T: data/teacher.csv
eta: [0.5, 1]
N: 20
time: 2
points: 3
runs: 2
figure: { title: "<b>mine</b>", panels: 1 }`;
const TEACHER = "1;0,25\r\n0,25;1\r\n";

browserTest("the workbench gives what the command gives, and keeps its work", "workbench.html", async (t, reader) => {
  const { page, folder } = reader;
  const box = editorOf(page, "Experiment file");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const menu = page.getByRole("combobox", { name: "Command" });
  const line = () => page.locator(".command").textContent();
  const error = page.locator(".outcome .message");
  const saved = async (name) => (await reader.saved("workbench", name)).text;
  async function run() {
    await button("Run").click();
    await page.locator(".outcome[aria-busy=false]").waitFor({ state: "attached" });
  }

  await page.getByRole("combobox", { name: "Example" }).selectOption({ label: "drift.yaml" });
  t.equal(await line(), "committee sweep dynamics experiment.yaml --y epsilon,R", "an example brings its command");
  t.same(
    await menu.locator("option").allTextContents(),
    COMMANDS.map(({ name }) => name),
  );
  await page.getByRole("checkbox", { name: "As a sweep" }).uncheck();
  await menu.selectOption("simulate");

  await box.type("K: 2\neta: -1");
  await run();
  t.match(await error.textContent(), /^eta: /);
  t.same(await box.marks(), [null, "unreadable"]);
  await box.type("K: 2\neta: 1\nN: 1e6\ntime: 1000");
  await button("Run").click();
  await page.locator(".outcome progress:not([hidden])").waitFor();
  await button("Stop").click();
  await page.getByText("Stopped.").waitFor();

  await box.type(SWEEP);
  await run();
  t.match(await error.textContent(), "it is not attached. Attach teacher.csv.");
  await box.upload("Attach files", "teacher.csv", Buffer.from(TEACHER));
  await button("Remove teacher.csv").waitFor();
  await run();
  await page.locator(".picture svg").waitFor();

  await page.reload();
  await button("Remove teacher.csv").waitFor();
  t.equal(await box.text(), SWEEP);
  writeFileSync(join(folder, "experiment.yaml"), SWEEP);
  shell(`mkdir data && printf '${TEACHER}' > data/teacher.csv`, folder);
  const printed = async (flags) => shell(`${await line()} ${flags}`, folder).stdout;
  t.equal(await saved("Save text"), await printed("--plot mine.svg"));
  // Engines may differ in the last digits of a logarithm, so numbers are compared apart from the text around them.
  const files = {
    SVG: readFileSync(join(folder, "mine.svg"), "utf8"),
    CSV: await printed("--csv"),
    JSON: await printed("--json"),
  };
  const withoutNumbers = (text) => text.replace(/-?\d+\.?\d*(e[-+]?\d+)?/g, "0");
  for (const [name, theirs] of Object.entries(files)) {
    const ours = await saved(name);
    t.equal(withoutNumbers(ours), withoutNumbers(theirs), name);
    near(t, numbersIn(ours), numbersIn(theirs), { absolute: 1e-3 }, name);
  }

  await menu.selectOption("plateau");
  t.equal(await page.locator("[inert] .printout").count(), 1, "another command's result cannot be saved");
  await box.upload("Open a file", "mine.svg", readFileSync(join(folder, "mine.svg")));
  await page.getByText("Opened mine.svg").waitFor();
  t.equal(await menu.inputValue(), "simulate", "a saved figure brings its command");
  await button("Undo").click();
  t.equal(await box.text(), SWEEP);
});
