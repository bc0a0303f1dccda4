import { viteSettings } from "../site.js";
import { browserTest, folder } from "./testing.js";

async function serve(t) {
  const { createServer } = await import("vite");
  const server = await (await createServer(viteSettings(folder))).listen();
  t.teardown(() => server.close());
  return server.resolvedUrls.local[0];
}

browserTest(
  "the development server runs a notebook too",
  "plateaus.html?menu=third",
  async (t, reader) => {
    await reader.settled("dynamics");
    t.equal(await reader.number("ε_pl"), "0.0320998");
    // Only here can a test reach the page's modules, and add a control of its own.
    await reader.page.evaluate(`import("/page/index.ts").then(({ choice, setting }) => {
      document.querySelector("main").append(setting("menu", choice("Menu", { first: "first", second: "second" })));
    })`);
    t.match(await reader.message("Menu"), /^Menu: the address asks for "third", which is not on offer/);
    await reader.page.getByRole("combobox").selectOption("second");
    t.equal(await reader.page.locator(".messages .message").count(), 0);
    t.equal(await reader.page.evaluate("location.search"), "?menu=second");
  },
  { serve, isLong: true },
);
