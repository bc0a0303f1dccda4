// The browser tests of one process share a build and a browser, which start with the first of them.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import t from "tap";
import { MAIN } from "../../commands/cli/testing.js";
import { LONG } from "../../lib/testing.js";
import { browserName, browserPath, LONGEST_WAIT, openSite, type Site } from "../site.js";

/** Runs a command line in a real shell, in which `committee` is the built command. */
export function shell(line, cwd) {
  const env = { ...process.env, NODE: process.execPath, MAIN };
  return spawnSync("sh", ["-c", `committee() { "$NODE" "$MAIN" "$@"; }\n${line}`], { cwd, env, encoding: "utf8" });
}

export const numbersIn = (text) => text.match(/-?\d+\.?\d*(e[-+]?\d+)?/g).map(Number);

const noBrowser = !browserPath && `no ${browserName} is on the PATH, and ${browserName.toUpperCase()} is not set`;
if (noBrowser) console.error(`Skipped the notebooks' browser tests: ${noBrowser}.`);

/** Holds the site, and the plots of the commands that the tests run. */
export const folder = mkdtempSync(join(tmpdir(), "notebooks-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** The server and the browser, which are closed when no test is left. */
let shared: Promise<Site> | undefined;
let testsLeft = 0;

async function release() {
  if (--testsLeft) return;
  const opened = shared;
  shared = undefined;
  await (await opened).close();
}

/** What a reader can do and see on a page. */
function readerOf(page, site, built: Site) {
  const figure = (job) => page.locator(`[data-job=${job}]`).first();
  const box = (label) => page.getByRole("textbox", { name: label });
  const command = (job) => figure(job).locator(".command").textContent();
  return {
    page,
    site,
    folder,
    figure,
    box,
    command,
    slider: (label) => page.getByRole("slider", { name: label }),
    number: (label) => page.locator(`[data-label="${label}"] dd`).textContent(),
    /** What a figure's command prints as JSON. Drawing doubles its cost, so only with `plot` is that left in `folder`. */
    async rerun(job, { plot = false } = {}) {
      const line = await command(job);
      return JSON.parse(shell(`${plot ? line : line.replace(/ --plot \S+$/, "")} --json`, folder).stdout);
    },
    /** The message by a control. */
    message: (label) => page.locator(".messages .message", { hasText: label }).textContent(),
    /** Waits until a figure has answered the input whose command holds `words`, and the notebook's cells have followed. */
    async settled(job, words = "committee") {
      // The words must end where a word does, or the answer to 1000 would pass for that to 100.
      const hasText = new RegExp(`${words.replace(/[^\w ]/g, "\\$&")}(?![\\w.])`);
      await figure(job).and(page.locator("[aria-busy=false]", { hasText })).waitFor({ state: "attached" });
      await page.evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      });
    },
    /** The file that a figure's button saves, or that `act` causes. */
    async saved(job, button, act = () => figure(job).getByRole("button", { name: button }).press("Enter")) {
      return (await Promise.all([built.nextDownload(page), act()]))[0];
    },
  };
}

/**
 * Opens `address` in the page that the tests share, and runs `body(t, reader)`. The test also fails on a console error, on a request
 * that leaves the site, and if it ends with a blank that nothing explains. The options are `width`, `dark`, `isLong`, and
 * `serve(t)`, which gives the address of another server.
 */
export function browserTest(name, address, body, { serve = undefined, isLong = false, ...screen } = {}) {
  const skip = noBrowser || (isLong && LONG.skip);
  if (!skip) testsLeft++;
  t.test(name, { skip, timeout: 2 * LONGEST_WAIT }, async (t) => {
    shared ??= openSite(folder);
    const built = await shared;
    t.teardown(release);
    const site = serve ? await serve(t) : built.address;
    const page = await built.page(screen);
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
      "request",
      (request) =>
        request.url().includes(new URL(site).origin) || /^data:/.test(request.url()) || problems.push(request.url()),
    );
    try {
      await page.goto(site + address);
      await body(t, readerOf(page, site, built));
      t.same(problems, [], "no console error and no outside request");
      const unexplained = page.locator("main:not(:has(.exhibit.failed, [aria-busy=true])) .no-result");
      t.equal(await unexplained.count(), 0, "every blank has a reason");
    } finally {
      for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
      await page.goto("about:blank");
    }
  });
}
