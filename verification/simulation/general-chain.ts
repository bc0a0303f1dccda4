import { highest, sum, tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { type Learner, PLACEMENT_STREAM, type RunState, type Setting } from "./learner.js";
import type { Machine } from "./machine.js";
import { isPool } from "./parts.js";
import { placedSpaces } from "./plain/placement.js";
import { overlapsIn } from "./plain/state.js";
import { triangulate } from "./plain/vectors.js";
import type { RunStage } from "./protocol.js";

/** The doubles before a block's rows. */
const HEADER = 8;
/** A batch's factors are reduced to K when there are this many, or 2K if that is more. */
const MANY_FACTORS = 256;

/** The sizes of each part's block, and the lengths of the two arrays: the blocks with their spare rows, and the factors. */
function layoutOf({ model: { K, M }, parts }: Setting) {
  const count = K + M;
  // A rotation costs (K + M)² for each axis, and each further axis costs K + M in every step.
  const mostAxes = parts.map((part) => (isPool(part) ? part.size : 2 * count + 8));
  // A step adds up to K + M axes, and the rows are padded.
  const widths = mostAxes.map((axes) => 2 * Math.ceil((axes + count + 3) / 2));
  const lengths = widths.map((width) => HEADER + (count + K + 2) * width);
  const mostFactors = Math.max(MANY_FACTORS, 2 * K);
  const arrays = [sum(lengths) + (count + M) * highest(widths), 2 * K * mostFactors];
  return { mostAxes, widths, lengths, mostFactors, arrays };
}

export const generalChainBytes = (setting: Setting): number => 8 * sum(layoutOf(setting).arrays);

/** On-line SGD with batches, drift or a spectrum. kernel/general-chain.as.ts has the method and the layout. */
export function createGeneralChain(setting: Setting, machine: Machine): Learner {
  const { model, parts, N, costs } = setting;
  const { K, M } = model;
  const { functions } = machine;
  const count = K + M;
  const { mostAxes, widths, lengths, mostFactors, arrays } = layoutOf(setting);
  const [memory, factors] = machine.allocate(arrays);
  const blocks = lengths.map((length, j) => memory.subarray(sum(lengths.slice(0, j))).subarray(0, length));
  const rowOf = (j: number, row: number): Float64Array =>
    blocks[j].subarray(HEADER + row * widths[j]).subarray(0, widths[j]);
  const pieces = parts.map((_, j) => ({
    vectors: tabulate(count, (a) => rowOf(j, a)),
    deviation: (axis: number) => rowOf(j, count + K + 1)[axis],
  }));

  const read = (): RunState => ({ ...overlapsIn(model, pieces), ...machine.units() });
  const setStage = ({ model: { batch, drift } }: RunStage): void => functions.setBatchAndDrift(batch, 1 - drift / N);

  return {
    *begin(seed, start) {
      machine.begin(seed, start);
      memory.fill(0);
      for (const [j, space] of placedSpaces(setting, start, createRandom(seed, PLACEMENT_STREAM)).entries()) {
        if (!isPool(space.part)) triangulate(space.vectors);
        blocks[j].set([widths[j], space.axes, mostAxes[j], space.part.size, space.part.share]);
        for (const [a, u] of space.vectors.entries()) rowOf(j, a).set(u);
        rowOf(j, count + K + 1).set(tabulate(mostAxes[j], (axis) => space.deviation(axis)));
      }
      functions.startGeneralChain(
        memory.byteOffset,
        memory.byteOffset + 8 * sum(lengths),
        factors.byteOffset,
        mostFactors,
      );
      setStage(setting.stages[0]);
      yield 0;
    },
    *enter(stage) {
      machine.enter(stage, read().Q);
      setStage(stage);
      yield 0;
    },
    *advance(steps) {
      machine.takeSteps(functions.advanceGeneralChain, steps, M);
      yield steps * costs.chainStep;
    },
    *state() {
      yield costs.point;
      return read();
    },
  };
}
