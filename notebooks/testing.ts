import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAIN } from "../commands/cli/testing.js";

export const configFile = fileURLToPath(new URL("../../notebooks/site.config.ts", import.meta.url));

/** The program that CHROMIUM names, which must then work, or else a browser on the PATH. */
export const browserPath =
  process.env.CHROMIUM ||
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** Runs a command line in a real shell, in which `committee` is the built command. */
export function shell(line, cwd) {
  const env = { ...process.env, NODE: process.execPath, MAIN };
  return spawnSync("sh", ["-c", `committee() { "$NODE" "$MAIN" "$@"; }\n${line}`], { cwd, env, encoding: "utf8" });
}

/** Opens a page as a reader. At its end, `t` fails on any console error, or any request that is not below `site`. */
export async function visit(t, browser, site, name, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  await page.context().route(
    (url) => !url.href.startsWith(site),
    (route) => {
      problems.push(`request for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(`${site}${name}`);
  const figure = (job) => page.locator(`[data-job=${job}]`).first();
  return {
    page,
    figure,
    box: (label) => page.getByRole("textbox", { name: label }),
    slider: (label) => page.getByRole("slider", { name: label }),
    command: (job) => figure(job).locator(".command").textContent(),
    /** Waits until a figure has answered the input whose command holds `words`, and the notebook's cells have followed. */
    async settled(job, words = "committee") {
      await figure(job)
        .and(page.locator("[aria-busy=false]", { hasText: words }))
        .waitFor();
      await page.evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      });
    },
    number: (label) => page.locator(`[data-label="${label}"] dd`).textContent(),
    async saved(job, button) {
      const download = page.waitForEvent("download");
      await figure(job).getByRole("button", { name: button }).press("Enter");
      return readFileSync(await (await download).path(), "utf8");
    },
    async leave() {
      t.same(problems, [], "no console error and no outside request");
      await page.close();
    },
  };
}
