// Not named vite.config.ts: Notebook Kit's own commands would load that as well, and yield empty pages.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { observable } from "@observablehq/notebook-kit/vite";
import { defineConfig } from "vite";

const root = fileURLToPath(new URL(".", import.meta.url));
const kit = fileURLToPath(new URL(".", import.meta.resolve("@observablehq/notebook-kit")));
const pages = readdirSync(root).filter((name) => name.endsWith(".html"));
const theme = { light: "air", dark: "near-midnight" } as const;

export default defineConfig({
  root,
  base: "./",
  appType: "mpa",
  resolve: { alias: [{ find: /^observable:/, replacement: kit }] },
  plugins: [
    observable({
      template: join(root, "page/template.html"),
      transformNotebook: (notebook) => ({ ...notebook, theme }),
    }),
  ],
  // The registry's simulations load Node's threads on demand, which the lessons never ask of them.
  worker: { format: "es", rolldownOptions: { external: [/\/(dispatch|theory-threads)\.js$/] } },
  // A dependency that the dev server meets only when a page runs would make it reload that page.
  optimizeDeps: {
    exclude: ["observable:runtime", "piscina"],
    entries: ["page/index.ts", "worker/main.ts", "worker/painter.ts"],
  },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    rolldownOptions: { input: pages.map((name) => join(root, name)) },
  },
});
