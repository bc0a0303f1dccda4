import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { toJson } from "../../lib/format.js";
import { LONG } from "../../lib/testing.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { COMMANDS } from "../registry.js";
import { sweep } from "../sweep/index.js";
import { readExperiment } from "./experiment-flags.js";
import { withGiven } from "./saved-result.js";
import { committee } from "./testing.js";

// Each line has what version 0.1.0 printed for `committee COMMAND --json`, with the flags `typed`.
const OLD = readFileSync(new URL("../../../commands/cli/results-0.1.0.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
/** These would start a long computation that has nothing to do with saved results. */
const SLOW = { plateau: "N", replica: "K" };
const changesOf = (command) =>
  [
    { scaling: "sqrt", seed: 1, eta: 0.5, time: 0.4 },
    { K: 3, N: 30, activation: "relu" },
  ].map(({ [SLOW[command]]: _, ...change }) => change);
const file = join(t.testdir(), "saved.json");

/** What `--json` prints for `flags`, on top of a saved result if there is one; or the message of a refusal. */
async function run(command, typed, saved) {
  if (saved) writeFileSync(file, toJson(saved));
  const { input, flags } = await readExperiment(saved && file, typed);
  const [first, swept] = command.split(" ");
  try {
    const result = swept
      ? await sweep(swept, input, { save: false })
      : await (await COMMANDS.find(({ name }) => name === first).load()).compute(input, flags);
    return JSON.parse(toJson(await withGiven(result, input)));
  } catch (error) {
    if (error.name !== "InputError") throw error;
    return error.message;
  }
}

/** A result without the remarks on how it was asked for. */
const numbers = (result) => (typeof result === "string" ? result : { ...result, notes: [], given: [] });
const flagsOf = (typed) => ({ ...typed, ...(typed.of && { of: [typed.of] }) });

t.test("a flag acts on a saved result as on its experiment", LONG, async (t) => {
  for (const { command, typed, result: old } of OLD) {
    const fresh = await run(command, flagsOf(typed));
    t.strictSame(numbers(await run(command, {}, fresh)), numbers(fresh), `${command} repeats`);
    for (const change of changesOf(command).filter(({ activation }) => !(activation && typed.of))) {
      const expected = numbers(await run(command, { ...flagsOf(typed), ...change }));
      const name = `${command} ${toJson(typed)} with ${toJson(change)}`;
      t.strictSame(numbers(await run(command, change, old)), expected, name);
    }
  }
});

t.test("with no flags, a result of 0.1.0 repeats its run", async (t) => {
  const error = (result) => {
    const curve = result.simulations?.at(-1) ?? result;
    const last = (curve.points ?? curve.states ?? curve.activations)?.at(-1) ?? curve;
    const { epsilon } = last.rows?.at(-1) ?? last.mean ?? last;
    return epsilon;
  };
  for (const { command, result } of OLD.filter(({ command }) => !["rates", "fixed-points"].includes(command))) {
    t.ok(Math.abs(error(await run(command, {}, result)) / error(result) - 1) < 1e-6, command);
  }
});

t.test("a typed value stays, even if it equals the derived one", async (t) => {
  const init = { R: 0.01, S: 0, Q: 0.5, C: 0, v: 1 };
  const typed = { K: 2, M: 2, a: 1, teacherActivation: "erf", eta: 1, time: 1, points: 2, init };
  const saved = await run("dynamics", typed);
  t.strictSame(saved.given, ["init.v", "a", "M", "teacherActivation"]);
  const change = { K: 3, scaling: "sqrt", activation: "relu" };
  writeFileSync(file, toJson(await run("dynamics", {}, saved)));
  t.has((await readExperiment(file, change)).input, { ...typed, ...change });

  const drawn = (await run("dynamics", { K: 2, eta: 1, time: 1, N: 20 })).experiment.init;
  const pinned = await run("simulate", { K: 2, eta: 1, time: 0.1, N: 20, runs: 1, init: drawn });
  t.strictSame((await run("simulate", { seed: 1 }, pinned)).experiment.init, drawn);
});

t.test("a value that was edited into a saved result stays", async (t) => {
  const saved = await run("plateau", { K: 2 });
  const edited = { ...saved, experiment: { ...saved.experiment, a: 0.5, M: 3 } };
  t.has((await run("plateau", { K: 4 }, edited)).experiment, { K: 4, M: 3, a: 0.5 });
});

t.test("a saved result opens at any size that --json prints, and a cut one is named", async (t) => {
  const text = toJson({ ...OLD[0].result, padding: "0".repeat(LIMITS.fileBytes) });
  const cwd = t.testdir({ "long.json": text, "cut.json": text.slice(0, -9) });
  t.has(JSON.parse(committee(["plateau", "long.json", "-K", "4", "--json"], { cwd }).stdout).experiment, { M: 4 });
  t.match(committee(["plateau", "cut.json"], { cwd }), { status: 2, stderr: /^Error: cut.json: .*not whole JSON/ });
});
