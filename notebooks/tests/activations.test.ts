import { equilibrium } from "../../entry/index.js";
import { formatNumber } from "../../lib/format.js";
import { browserTest } from "./testing.js";

const isOnScreen = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
};
const fits = (box) => box.scrollWidth <= box.clientWidth + 1 && box.scrollHeight <= box.clientHeight + 1;

async function onDarkPhone(t, reader) {
  const { page } = reader;

  await t.test("a link gives its setting, and its faults are named", async (t) => {
    await reader.settled("equilibrium", "-K 5");
    t.equal(await reader.number("α_c"), "45.9137");
    await reader.settled("landscape");
    t.equal(await reader.message("Data α"), 'Data α: must be a number, not "many".');
    t.match(await page.locator("main > .message").textContent(), 'no setting "Kay"');
  });

  await t.test("typing in a pinned control does not scroll, and its box fits the value", async (t) => {
    await reader.box("Data α").fill("49.000000");
    await reader.settled("landscape", "--alpha 49.000000");
    await page.getByRole("heading", { name: "The branches" }).evaluate((heading) => heading.scrollIntoView());
    const before = await page.evaluate("scrollY");
    await page.keyboard.type("00");
    await reader.settled("landscape", "49.00000000");
    t.equal(await page.evaluate("scrollY"), before);
    t.ok(await reader.box("Data α").evaluate(fits));
  });

  await t.test("a typed formula reaches the theory, the command and the address", async (t) => {
    const activation = "max(x, 0.3*x)";
    await reader.box("Activation").fill(activation);
    await reader.settled("equilibrium", activation);
    await reader.settled("landscape", activation);
    t.equal(await page.evaluate(() => new URLSearchParams(location.search).get("activation")), activation);
    const { transition } = equilibrium({ activation, K: 5, symmetry: "site" });
    t.equal(await reader.number("α_c"), formatNumber(transition.alphaC));
    const energies = ({ states }) => states.map(({ freeEnergy }) => formatNumber(freeEnergy));
    const shown = await page.locator("td:last-child").allTextContents();
    t.match(await reader.command("landscape"), `--activation '${activation}' -K 5 --alpha 49`);
    t.same(shown, energies(await reader.rerun("landscape")));
  });

  await t.test("the figures are dark, and a table that is cut off is shaded at that side", async (t) => {
    const [background] = (await page.evaluate("getComputedStyle(document.body).backgroundColor")).match(/[\d.]+/);
    t.ok(background < 0.2, `the page is ${background} bright`);
    t.match(
      await page
        .locator(".picture")
        .first()
        .evaluate((picture) => getComputedStyle(picture).filter),
      "invert",
    );
    const table = page.locator(".table .scrolls");
    t.notOk(await table.evaluate(fits));
    t.match(await table.evaluate((element) => getComputedStyle(element).backgroundImage), "to left");
    t.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "nothing sticks out");
  });

  await t.test("a mistyped activation is explained under its box, which shows all of it", async (t) => {
    const typed = "<b>x_1</b> + tanh(x) + tanh(2x) + tanh(3x) + tanh(4x)";
    await reader.box("Activation").evaluate((box) => box.scrollIntoView({ block: "center" }));
    await reader.box("Activation").fill(typed);
    await reader.settled("landscape", typed);
    t.match(await reader.message("Activation"), `"${typed}"`, "text stays text");
    t.ok(await page.locator(".text-box .message").evaluate(isOnScreen));
    t.ok(await reader.box("Activation").evaluate(fits));
  });
}

browserTest("activations, on a dark phone", "activations.html?alpha=many&Kay=3", onDarkPhone, {
  width: 375,
  dark: true,
  isLong: true,
});
