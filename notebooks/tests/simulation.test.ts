import { near } from "../../lib/testing.js";
import { formatEstimate } from "../../verification/comparison/describe.js";
import { browserTest, numbersIn } from "./testing.js";

browserTest(
  "simulation: runs are drawn as they go, and a new input cancels them",
  "simulation.html?N=200&K=2&time=20",
  async (t, reader) => {
    const figure = reader.figure("compare");
    const [verdict, band] = [reader.page.locator(".verdicts"), figure.locator("svg", { hasText: "predicted band" })];
    await reader.settled("compare");
    t.match(await verdict.textContent(), "N = 200: The runs agree with the theory");
    t.match(await band.textContent(), "Plain: the ODEs", "the caption holds in the dark theme too");
    const prediction = reader.figure("fluctuations");
    t.equal(await prediction.getAttribute("aria-busy"), "false", "a folded figure keeps no one waiting");
    t.equal(await reader.command("fluctuations"), "", "nor is it computed");
    const fold = reader.page.getByText("Predict the band");
    await fold.click();
    await reader.settled("fluctuations", "-N 200");
    t.match(await reader.page.locator("details .why").textContent(), "Too few runs have escaped");
    await fold.click();
    await figure.scrollIntoViewIfNeeded();

    // The map would take a second core for as long as these runs last, so it is folded away.
    await reader.figure("heatMap").evaluate((map) => {
      const fold = map.parentElement.appendChild(Object.assign(document.createElement("details"), { id: "map" }));
      fold.append(map);
    });
    await reader.box("Size N").fill("1e6");
    await figure.locator("progress:not([value='0'])").waitFor();
    await figure.locator(".mark-area path").first().waitFor({ state: "attached" });
    // One point of this run takes minutes, so only ending its worker can stop it.
    await reader.box("Size N").fill("4e8");
    await figure.getByText("4e8").waitFor();
    // The page's timers are hurried, since that run takes a core for as long as the page waits for it.
    await reader.page.evaluate(
      "{ const wait = setTimeout; window.setTimeout = (act, _time, ...values) => wait(act, 0, ...values); }",
    );
    await reader.box("Size N").fill("50");
    await reader.settled("compare", "-N 50");
    const shown = await reader.page.locator("td").last().textContent();
    t.equal(shown, formatEstimate((await reader.rerun("compare")).simulations[0].deviation));
    await reader.page.locator("#map").evaluate((fold) => fold.toggleAttribute("open"));
    await reader.settled("heatMap", "-N 50");
    const last = numbersIn((await reader.saved("heatMap", "CSV")).text.trim().split("\n").at(-2)).slice(0, 6);
    const { theory, simulations: one } = await reader.rerun("heatMap");
    near(t, last, [50, 20, 2, 1, theory.points.at(-1).S, one[0].firstRun.at(-1).R[1][0]], { absolute: 1e-6 });
    t.match(await verdict.textContent(), "There is no band and no verdict, since N is too small");
    t.equal(await band.count(), 0);
  },
);
