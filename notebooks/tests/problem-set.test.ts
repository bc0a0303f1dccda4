import { browserTest } from "./testing.js";

browserTest(
  "the problem set, reached from the index: a claim is checked as it is typed",
  "index.html",
  async (t, reader) => {
    t.equal(await reader.page.locator("main li a").count(), 5);
    await reader.page.getByRole("link", { name: "The problem set" }).press("Enter");
    await reader.settled("check");
    const verdict = reader.page.locator(".solution").first();
    t.match(await verdict.textContent(), "Verified numerically");
    await reader.box("Your claim").fill("Q_pl = 1/(2K");
    await reader.settled("check", "Q_pl");
    t.match(await reader.figure("check").getByRole("alert").textContent(), /^line 1, column/);
    await reader.box("Your claim").pressSequentially(" + 1)");
    await reader.settled("check", "+ 1)");
    const { counterexample } = (await reader.rerun("check")).lines[0];
    t.match(await verdict.textContent(), "Fails.");
    t.match(await verdict.textContent(), `the left side is ${counterexample.left} and`);
    await reader.box("Your claim").fill("\n\n\\begin{document} $K = 1/2K$ and $K > 0$ \\end{document}");
    await reader.settled("check", "1/2K");
    t.match(await verdict.textContent(), /Cannot be read. Line 3, column 8: this is ambiguous.*Verified numerically/s);
    await reader.page.getByRole("combobox").selectOption("replica");
    await reader.page.getByRole("heading", { name: "21(c)" }).waitFor();
    t.equal(await reader.page.locator(".step.failed, .step.undecided, .katex-error").count(), 0);
  },
);
