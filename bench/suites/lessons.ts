import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "d3-array";
import type { Page } from "playwright-core";
import type { Row } from "../../lib/table.js";
import { openSite } from "../../notebooks/site.js";
import type { Suite } from "../timing.js";

/** Stops from the slider's usual one: one down, and back. */
const MOVES = [-1, 0];

/** Runs in the page. The seconds until an exhibit has painted its first and its last picture, or null if it ignores the slider. */
async function timeMove([exhibit, slider, stop]: number[]): Promise<number[] | null> {
  const figure = document.querySelectorAll(".exhibit")[exhibit];
  const range = document.querySelectorAll<HTMLInputElement>("input[type=range]")[slider];
  const painted = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  figure.scrollIntoView({ block: "end" });
  const answers: Promise<number>[] = [];
  const begin = performance.now();
  const record = (): unknown => answers.push(painted().then(() => (performance.now() - begin) / 1000));
  figure.addEventListener("input", record);
  range.valueAsNumber = stop;
  range.dispatchEvent(new Event("input", { bubbles: true }));
  for (let frame = 0; frame < 3; frame++) await painted();
  while (document.querySelector("[aria-busy=true]")) await new Promise((resolve) => setTimeout(resolve, 20));
  figure.removeEventListener("input", record);
  return answers.length ? Promise.all([answers[0], answers[answers.length - 1]]) : null;
}

/** The mean times of an exhibit under the first slider that it follows. */
async function timeExhibit(page: Page, exhibit: number, usual: number[]): Promise<Row> {
  for (const [slider, stop] of usual.entries()) {
    const times: number[][] = [];
    for (const move of MOVES) {
      const seconds = await page.evaluate(timeMove, [exhibit, slider, stop + move]);
      if (seconds) times.push(seconds);
    }
    if (!times.length) continue;
    return {
      slider: await page.getByRole("slider").nth(slider).getAttribute("aria-label"),
      "first picture, s": mean(times, ([first]) => first),
      "finished, s": mean(times, ([, last]) => last),
    };
  }
  return { slider: "none" };
}

async function timePage(page: Page, name: string): Promise<Row[]> {
  await page.waitForFunction(() => document.querySelector(".exhibit") && !document.querySelector("[aria-busy=true]"));
  const opening = await page.evaluate(() => performance.now() / 1000);
  const usual = await page.getByRole("slider").evaluateAll((all: HTMLInputElement[]) => all.map(({ value }) => +value));
  const rows: Row[] = [];
  for (const [index, figure] of (await page.locator(".exhibit").all()).entries()) {
    if (!(await figure.isVisible())) continue;
    const exhibit = await figure.getAttribute("data-job");
    rows.push({ page: name, "opens in, s": opening, exhibit, ...(await timeExhibit(page, index, usual)) });
  }
  return rows;
}

const suite: Suite = async () => {
  const pages = new URL("../../../notebooks/", import.meta.url);
  const hasSlider = (name: string): boolean => readFileSync(new URL(name, pages), "utf8").includes("slider(");
  const folder = mkdtempSync(join(tmpdir(), "lessons-"));
  const site = await openSite(folder);
  const rows: Row[] = [];
  try {
    for (const name of readdirSync(pages).filter((name) => name.endsWith(".html") && hasSlider(name))) {
      const page = await site.page();
      await page.goto(site.address + name);
      rows.push(...(await timePage(page, name)));
      await page.close();
    }
  } finally {
    await site.close();
    rmSync(folder, { recursive: true });
  }
  return rows;
};

export default suite;
