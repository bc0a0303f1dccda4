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
  "plateaus.html",
  async (t, reader) => {
    await reader.settled("dynamics");
    t.equal(await reader.number("ε_pl"), "0.0320998");
  },
  { serve },
);
