// The built site in a real browser, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser } from "playwright-core";
import type { InlineConfig, PreviewServer } from "vite";

const PROGRAMS: Record<string, string[]> = {
  chromium: ["chromium", "chromium-browser", "google-chrome"],
  firefox: ["firefox", "firefox-esr"],
};

export const browserName = process.env.TEST_BROWSER || "chromium";
if (!PROGRAMS[browserName]) throw new Error(`TEST_BROWSER: must be chromium or firefox, not "${browserName}".`);

/** The program that CHROMIUM or FIREFOX names, which must then work, or else one on the PATH. */
export const browserPath =
  process.env[browserName.toUpperCase()] ||
  PROGRAMS[browserName]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

export async function launchBrowser(): Promise<Browser> {
  const { chromium, firefox } = await import("playwright-core");
  return browserName === "firefox"
    ? firefox.launch({ executablePath: browserPath, channel: "moz-firefox" })
    : chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Vite's settings for a site that writes only to `folder`, and listens on a free local port. */
export function viteSettings(folder: string): InlineConfig {
  const address = { host: "127.0.0.1", port: 0 };
  return {
    configFile: fileURLToPath(new URL("../../notebooks/site.config.ts", import.meta.url)),
    logLevel: "error",
    cacheDir: join(folder, "cache"),
    build: { outDir: process.env.SITE ?? join(folder, "site") },
    server: address,
    preview: address,
  };
}

/** Serves the site that SITE names, or else builds one in `folder`. It is built without knowing its path on the server. */
export async function serveSite(folder: string): Promise<PreviewServer> {
  const vite = await import("vite");
  if (!process.env.SITE) await vite.build(viteSettings(folder));
  return vite.preview({ ...viteSettings(folder), base: "/any/path/" });
}
