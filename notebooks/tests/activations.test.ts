import { equilibrium, landscape } from "../../entry/index.js";
import { formatNumber } from "../../lib/format.js";
import { browserTest } from "./testing.js";

browserTest(
  "activations: a typed formula reaches the theory and the command",
  "activations.html",
  async (t, reader) => {
    await reader.settled("equilibrium");
    t.equal(await reader.number("α_c"), "45.9137");
    const activation = "max(x, 0.3*x)";
    await reader.box("Activation").fill(activation);
    await reader.slider("Data α").press("ArrowLeft");
    await reader.settled("equilibrium", activation);
    await reader.settled("landscape", `'${activation}' -K 5 --alpha 49`);
    t.equal(await reader.number("α_c"), formatNumber(equilibrium({ activation, K: 5 }).transition.alphaC));
    t.equal(await reader.number("α_c"), formatNumber((await reader.rerun("equilibrium")).transition.alphaC));
    const energies = ({ states }) => states.map(({ freeEnergy }) => formatNumber(freeEnergy));
    const shown = await reader.page.locator("td:last-child").allTextContents();
    t.same(shown, energies(landscape({ activation, K: 5, alpha: 49 })));
    t.same(shown, energies(await reader.rerun("landscape")));
    await reader.box("Activation").fill("<b>x</b>");
    await reader.settled("equilibrium", "<b>x</b>");
    t.match(await reader.figure("equilibrium").getByRole("alert").textContent(), '"<b>x</b>"', "text stays text");
  },
);
