// Not named vite.config.ts: Notebook Kit's own commands would load that as well, and yield empty pages.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { observable } from "@observablehq/notebook-kit/vite";
import { defaultClientConditions, defineConfig } from "vite";

const root = fileURLToPath(new URL(".", import.meta.url));
const kit = fileURLToPath(new URL(".", import.meta.resolve("@observablehq/notebook-kit")));
const pages = readdirSync(root).filter((name) => name.endsWith(".html"));
const theme = { light: "air", dark: "near-midnight" } as const;

/** What takes the place of the modules that need Node, so that a worker can run the commands' own code. */
const STAND_INS = [
  { find: /^node:(os|timers\/promises)$/, replacement: join(root, "worker/host/machine.ts") },
  { find: /^(.*\/lib\/(files|memory|workers)|\.\.?\/files)\.js$/, replacement: join(root, "worker/host/machine.ts") },
  { find: "../sweep/sweep.js", replacement: join(root, "worker/host/sweep.ts") },
  { find: "node:path", replacement: "pathe" },
];

export default defineConfig({
  root,
  base: "./",
  appType: "mpa",
  resolve: {
    alias: [{ find: /^observable:/, replacement: kit }, ...STAND_INS],
    // Without this, the reader of Markdown asks for a document, which a worker does not have.
    conditions: ["worker", ...defaultClientConditions],
  },
  plugins: [
    observable({
      template: join(root, "page/template.html"),
      transformNotebook: (notebook) => ({ ...notebook, theme }),
    }),
  ],
  worker: { format: "es" },
  // A dependency that the dev server meets only when a page runs would make it reload that page.
  optimizeDeps: {
    exclude: ["observable:runtime"],
    entries: ["page/**/*.ts", "worker/**/*.ts", "!**/*.test.ts"],
  },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    rolldownOptions: { input: pages.map((name) => join(root, name)) },
  },
});
