// Seeded random experiments through every command, with each verdict judged by a second route. The first argument sets
// how many, and the second the first seed.
import t from "tap";
import { COMMANDS } from "../commands/registry.js";
import { answer, readRequest } from "../commands/request.js";
import { createChooser, randomExperiment, withRandomBiases, withRandomSpectrum } from "./experiments.js";
import { checkNumbers, isClear } from "./invariants.js";
import { checkKey } from "./keys.js";
import { changesInTime, judgeProtocol, withRandomProtocol } from "./protocols.js";
import { TRIALS } from "./trials.js";

const [count = 20, firstSeed = 0] = process.argv.slice(2).map(Number);
const WHEEL = COMMANDS.flatMap((command) => new Array(TRIALS[command.name].weight ?? 1).fill(command));
const ORDINARY_SHARE = 0.6;
const KEY_SHARE = 0.3;

const run = async (command, input) =>
  answer(command, readRequest(command, input), { threads: 1, ...TRIALS[command.name].options });

/** Runs one experiment, and returns how it ended. Throws if a verdict or an error is not justified. */
async function attempt(command, input, isOrdinary, chooser) {
  const { judge, excuses, options } = TRIALS[command.name];
  const result = await run(command, input).catch((error) => {
    if (!isClear(error) || (isOrdinary && !excuses?.(input, error.message))) throw error;
  });
  if (!result) return "refusals";
  checkNumbers(result);
  if (changesInTime(input)) {
    if (command.name === "dynamics" && !input.alpha) judgeProtocol(result);
    return "results";
  }
  await judge?.(result, chooser, input);
  if (!options && chooser.chance(KEY_SHARE)) await checkKey(input, result, chooser, (changed) => run(command, changed));
  return "results";
}

t.setTimeout(20_000 * count);
t.test(
  `${count} random experiments end in true verdicts or a justified error`,
  { timeout: 20_000 * count },
  async (t) => {
    const tally = { results: 0, refusals: 0 };
    for (let seed = firstSeed; seed < firstSeed + count; seed++) {
      const chooser = createChooser(seed);
      const [command, isOrdinary] = [WHEEL[seed % WHEEL.length], chooser.chance(ORDINARY_SHARE)];
      const biased = withRandomBiases(randomExperiment(chooser, isOrdinary), seed);
      const experiment = withRandomSpectrum(biased, seed, isOrdinary);
      const plain = TRIALS[command.name].input?.(experiment, chooser) ?? experiment;
      const input = JSON.parse(JSON.stringify(withRandomProtocol(plain, seed, command)));
      const begin = process.cpuUsage();
      try {
        tally[await attempt(command, input, isOrdinary, chooser)]++;
      } catch (error) {
        t.fail(`seed ${seed}, ${command.name}: ${error.message}`, {
          input: JSON.stringify(input),
          at: null,
          stack: "",
        });
      }
      const seconds = process.cpuUsage(begin).user / 1e6;
      if (seconds > 5)
        t.comment(`seed ${seed}, ${command.name} took ${Math.round(seconds)} s: ${JSON.stringify(input)}`);
    }
    t.ok(tally.results > 0.7 * count, JSON.stringify(tally));
  },
);
