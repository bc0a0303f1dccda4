import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import t from "tap";
import { mapInWorkers } from "./workers.js";

// Every worker but the first takes a while to load, and leaves a file when it has.
const WORKER = `
  import { mkdirSync, writeFileSync } from "node:fs";
  import { threadId } from "node:worker_threads";
  try {
    mkdirSync(new URL("first", import.meta.url));
  } catch {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  }
  writeFileSync(new URL("loaded/" + threadId, import.meta.url), "");
  export default ({ task }) => {
    if (task < 0) throw new RangeError("task " + task);
    return 2 * task;
  };
`;

function setUp(t) {
  const folder = t.testdir({ "worker.mjs": WORKER, loaded: {} });
  return {
    module: pathToFileURL(join(folder, "worker.mjs")),
    loaded: () => readdirSync(join(folder, "loaded")).length,
  };
}

t.test("no worker is stopped while it loads, after a result", async (t) => {
  const { module, loaded } = setUp(t);
  t.strictSame(await mapInWorkers(module, [1, 2], 3), [2, 4]);
  t.equal(loaded(), 3);
});

t.test("no worker is stopped while it loads, after a failure", async (t) => {
  const { module, loaded } = setUp(t);
  await t.rejects(mapInWorkers(module, [-1, -2, -3], 3), { message: "task -1" });
  t.equal(loaded(), 3);
});
