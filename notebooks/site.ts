// The built site in a real browser, for the tests and the benchmark.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import type { InlineConfig } from "vite";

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

const isFirefox = browserName === "firefox";

async function launch(dark: boolean, downloadsPath: string): Promise<Browser> {
  const { chromium, firefox } = await import("playwright-core");
  const firefoxUserPrefs = {
    "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1,
    // Playwright does not notice a page that Back takes from the cache.
    "browser.sessionhistory.max_total_viewers": 0,
    // Keeps Firefox from calling its own services. The site is served by its number.
    "network.dns.disabled": true,
    // The panel would take the keyboard from the page.
    "browser.download.alwaysOpenPanel": false,
  };
  return isFirefox
    ? firefox.launch({ executablePath: browserPath, channel: "moz-firefox", firefoxUserPrefs, downloadsPath })
    : chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
}

interface SavedFile {
  name: string;
  text: string;
}

/** Milliseconds. They end a wait for what will never come, and are far beyond what a busy machine needs. */
export const LONGEST_WAIT = 100_000;
const DOWNLOAD_PAUSE = 50;

/** Takes the next file that `page` saves. Playwright misses Firefox's downloads, which are looked for in `folder`. */
async function nextDownload(page: Page, folder: string): Promise<SavedFile> {
  if (!isFirefox) {
    const download = await page.waitForEvent("download");
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }
  for (let waited = 0; waited < LONGEST_WAIT; waited += DOWNLOAD_PAUSE) {
    await sleep(DOWNLOAD_PAUSE);
    // Until it is whole, a file is empty, and has a twin that ends in .part.
    const [name] = readdirSync(folder).filter((each) => !each.endsWith(".part") && statSync(join(folder, each)).size);
    if (!name) continue;
    const text = readFileSync(join(folder, name), "utf8");
    rmSync(join(folder, name));
    return { name, text };
  }
  throw new Error("Nothing was downloaded.");
}

/** Vite's settings for a site that writes only to `folder`, and listens on a free local port. */
export function viteSettings(folder: string): InlineConfig {
  const address = { host: "127.0.0.1", port: 0 };
  return {
    configFile: fileURLToPath(new URL("../../notebooks/site.config.ts", import.meta.url)),
    logLevel: "error",
    cacheDir: join(folder, "cache"),
    build: { outDir: process.env.SITE ?? join(folder, "site") },
    server: { ...address, watch: null },
    preview: address,
  };
}

export interface Site {
  address: string;
  /** The browser's one page. A window is costly, so there is a new one, in a fresh profile, only once this is closed. */
  page(screen?: { width?: number; dark?: boolean }): Promise<Page>;
  nextDownload(page: Page): Promise<SavedFile>;
  close(): Promise<unknown>;
}

/** Serves the site that SITE names, or else builds one in `folder`. It is built without knowing its path on the server. */
export async function openSite(folder: string): Promise<Site> {
  const vite = await import("vite");
  if (!process.env.SITE) await vite.build(viteSettings(folder));
  const host = await vite.preview({ ...viteSettings(folder), base: "/any/path/" });
  const downloads = join(folder, "downloads");
  mkdirSync(downloads, { recursive: true });
  const browsers: Record<string, Promise<Browser>> = {};
  const pages: Record<string, Page> = {};
  return {
    address: host.resolvedUrls?.local[0] as string,
    async page({ width = 1280, dark = false } = {}) {
      const theme = dark ? "dark" : "light";
      // Firefox cannot change the theme of one page, so it is started once for each.
      const key = isFirefox ? theme : "any";
      browsers[key] ??= launch(dark, downloads);
      if (!pages[key] || pages[key].isClosed()) pages[key] = await (await browsers[key]).newPage();
      const page = pages[key];
      page.setDefaultTimeout(LONGEST_WAIT);
      await page.setViewportSize({ width, height: 800 });
      if (!isFirefox) await page.emulateMedia({ colorScheme: theme });
      return page;
    },
    nextDownload: (page) => nextDownload(page, downloads),
    close: () =>
      Promise.all([host.close(), ...Object.values(browsers).map(async (browser) => (await browser).close())]),
  };
}
