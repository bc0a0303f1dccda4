import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { learningRates, plateau } from "../../entry/index.js";
import { findCommand } from "../registry.js";
import { readRequest } from "../request.js";
import { readSweep, sweep, sweepRows } from "./index.js";
import { listOutput } from "./list.js";

const input = { K: [2, 2, 3], noise: [0, 0.1], eta: [0.4, 0.2, 0.1], pair: "eta,k" };
const listed = async (command, keys) => (await listOutput(command, keys)).rows();

t.test("paired keys advance together, and cross the others", async (t) => {
  const save = t.testdir();
  const result = await sweep("plateau", input, { save, threads: 1 });
  const rows = sweepRows(result);
  const settings = ["2 0.4 0", "2 0.4 0.1", "2 0.2 0", "2 0.2 0.1", "3 0.1 0", "3 0.1 0.1"];
  const spelled = (table) => table.map(({ K, eta, noise }) => `${K} ${eta} ${noise}`);
  t.strictSame(spelled(rows), settings);
  t.equal(rows[5].epsilon, plateau({ K: 3, eta: 0.1, noise: 0.1 }).epsilon);
  t.strictSame(spelled(await listed("plateau", input)), settings, "as they are listed");
  t.strictSame(spelled(await listed("plateau", result.experiment)), settings, "and repeated by the echo");
  t.equal(plateau(input).points.length, 6, "also without sweep");

  const folder = join(save, readdirSync(save)[0]);
  t.strictSame(await readSweep(folder), result);
  t.equal(JSON.parse(readFileSync(join(folder, "sweep.json"), "utf8")).formatVersion, 2, "which version 1 cannot say");
});

t.test("a list that a command would take whole can be paired", async (t) => {
  const keys = { K: [2, 3], alpha: [10, 20], pair: ["K", "alpha"] };
  t.equal((await listed("equilibrium", keys)).length, 2);
  t.strictSame(readRequest(findCommand("equilibrium"), keys).listed, ["K", "alpha"]);
  t.throws(() => learningRates({ K: [2, 3], eta: [0.1, 0.2], pair: "K,eta" }), /pair: .* Use sweep/);
});

const REFUSED = [
  [{ eta: [0.1, 0.2] }, /equally many values, but K has 3 and eta has 2/],
  [{ eta: 0.1 }, /pair: eta is not swept/],
  [{ eta: [0.4, 0.4, 0.1] }, /K, eta: lists \[2,0.4\] twice/],
  [{ pair: "K" }, /needs two keys/],
  [{ pair: ["K,eta", "eta,noise"] }, /names eta twice/],
  [{ alpha: [1, 2, 3], pair: "K,alpha" }, /pair: alpha is not swept/],
];
for (const [changes, message] of REFUSED) await t.rejects(listed("plateau", { ...input, ...changes }), message);
