// How fast ε_g finally falls, against η. The blocks of the Jacobian at the exact solution are polynomials in η.
import { lowest, maxAbs } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { eigenvalues } from "../../lib/eigenvalues.js";
import { ComputationError } from "../../lib/errors.js";
import type { Model } from "../model/model.js";
import { hasParts, meanEigenvalue } from "../model/parts.js";
import { movingBlocks } from "../rule/rule.js";
import { type Block, combineBlocks, type DenseBlock, fastestMode } from "./block.js";
import { meanBlocks, spreadBlock } from "./final-modes.js";
import { meanModel } from "./search-model.js";

/** An eigenvalue within this many errors of its block, or this near to 0, is that of a mode which ε_g does not see. */
const IDLE = { errors: 100, rate: 1e-12 };
/** With several parts, the idle modes are those this much slower than the slowest that is expected, which must be as far above the error. */
const GAP = 10;

/** The block x·A + y·B. Its idle modes are those of `probe`. */
interface Pencil<Kind extends Block = Block> {
  A: Kind;
  B: Kind;
  probe: Kind;
}

type Rate = (x: number, y: number) => number;

/** The spread block, with x = η/unit and y = x², and then the mean blocks, with y = 1. */
function pencilsOf(model: Model, unit: number): Pencil[] {
  const at = { ...model, eta: unit };
  const drift = spreadBlock({ ...at, order: "small-eta" });
  const doubled = meanBlocks({ ...at, eta: 2 * unit });
  return [
    { A: drift, B: combineBlocks(spreadBlock(at), 1, drift, -1), probe: drift },
    ...meanBlocks(at).map((probe, j) => {
      const A = combineBlocks(doubled[j], 1, probe, -1);
      return { A, B: combineBlocks(probe, 1, A, -1), probe };
    }),
  ];
}

const idleModes = ({ matrix, error }: DenseBlock): number =>
  eigenvalues(matrix, IDLE.errors * error + IDLE.rate).filter(({ real }) => real === 0).length;

/** The slowest decay rate of a block, without its idle modes. */
function slowestRate({ A, B, probe }: Pencil<DenseBlock>): Rate {
  const idle = idleModes(probe);
  return (x, y) => {
    const rates = eigenvalues((combineBlocks(A, x, B, y) as DenseBlock).matrix).map(({ real }) => -real);
    return Math.min(...rates.sort((a, b) => Math.abs(a) - Math.abs(b)).slice(idle));
  };
}

/** The same for several parts, where `asOne` is the block at the mean eigenvalue, and the least is the `share` of that. */
function slowestByParts({ A, B, probe }: Pencil, asOne: Pencil<DenseBlock>, share: number, isSpread: boolean): Rate {
  const withIdle = idleModes(asOne.probe) > 0 && slowestRate(asOne);
  return (x, y) => {
    const block = combineBlocks(A, x, B, y);
    if (!withIdle) return -fastestMode(block).real;
    const expected = share * withIdle(x, isSpread ? 0 : y);
    if (expected < GAP * maxAbs([x, y]) * probe.error) {
      throw new ComputationError(
        "The least eigenvalue of spectrum is so small that its modes cannot be told from those which ε_g does not see.",
      );
    }
    return Number.isFinite(expected) ? -fastestMode(block, { idle: expected / GAP }).real : expected;
  };
}

export interface DecayRates {
  /** ε_g falls as exp(−rate·t). */
  rate(eta: number): number;
  /** Negative exactly where the exact solution is unstable. All parts rest alike there, so it is taken at the mean eigenvalue. */
  margin(eta: number): number;
}

/** `unit` is the η at which the gradient and its noise are comparable. */
export function decayRates(model: Model, unit: number): DecayRates {
  const asOne = pencilsOf(meanModel(model), unit) as Pencil<DenseBlock>[];
  const rates = asOne.map(slowestRate);
  const share = lowest(model.spectrum?.values.filter(Boolean) ?? [1]) / meanEigenvalue(model);
  const [spread, ...means] = hasParts(model)
    ? pencilsOf(model, unit).map((pencil, j) => slowestByParts(pencil, asOne[j], share, j === 0))
    : rates;
  const mean = (x: number): number => 2 * Math.min(...means.map((rate) => rate(x, 1)));
  // Where only the overlaps move, the mean blocks are in proportion to η.
  const isProportional = movingBlocks(model).length === 2;
  const meanAtUnit = lazy(() => mean(1));
  return {
    rate(eta) {
      const x = eta / unit;
      return Math.min(isProportional ? x * meanAtUnit() : mean(x), spread(x, x * x));
    },
    margin: (eta) => rates[0](eta / unit, (eta / unit) ** 2),
  };
}
