// The theory's commands as synchronous functions of the library.

import type { PlateauScan } from "../figures/plateau-scan.js";
import * as thermal from "../theory/equilibrium/index.js";
import type { ExperimentInput, MatrixInit } from "../theory/experiment/schema.js";
import { type FixedSetOptions, type FixedSetResult, fixedSetDynamics } from "../theory/fixed-set/fixed-set.js";
import * as finite from "../theory/fluctuations/fluctuations.js";
import { expectedStay } from "../theory/fluctuations/stay.js";
import type { Overlaps, SymmetricOverlaps } from "../theory/model/overlaps.js";
import * as online from "../theory/online/index.js";
import type { UniformInput } from "../theory/online/plateau.js";
import * as replicas from "../theory/replica/index.js";
import { bestSchedule } from "../theory/schedule/schedule.js";
import * as survey from "../theory/survey/index.js";
import { activationsCommand } from "./activations.js";
import { dynamicsCommand } from "./dynamics.js";
import { equilibriumCommand } from "./equilibrium.js";
import { fixedPointsCommand } from "./fixed-points.js";
import { fluctuationsCommand } from "./fluctuations.js";
import { plateauCommand, plateauTables } from "./plateau.js";
import { plateauOrScan } from "./plateau-scan.js";
import { ratesCommand } from "./rates.js";
import { replicaCommand } from "./replica.js";
import { asFunction } from "./request.js";
import { scheduleCommand } from "./schedule.js";
import type { SweepInput } from "./sweep/options.js";

type OneSetting = Partial<Record<"K" | "M" | "eta" | "N", number>>;

interface Plateau {
  (input: UniformInput & OneSetting): online.PlateauResult<SymmetricOverlaps>;
  (input: ExperimentInput & OneSetting): online.PlateauResult;
  (input: SweepInput): online.PlateauResult | PlateauScan;
}

/**
 * The symmetric plateau of on-line learning. With a list or range at any key, a table of them.
 * @example plateau({ K: 5 }).epsilon // 0.0362263…
 */
export const plateau = asFunction(plateauCommand, (input: SweepInput) =>
  plateauOrScan(input, plateauTables, expectedStay),
) as Plateau;

type OnFixedSet = ExperimentInput & Required<Pick<ExperimentInput, "alpha">>;
type Dynamics = {
  (input: OnFixedSet & { init?: MatrixInit }, options?: FixedSetOptions): FixedSetResult<Overlaps>;
  (input: OnFixedSet, options?: FixedSetOptions): FixedSetResult;
} & typeof online.dynamics;

/**
 * The learning curve as N → ∞: from the on-line ODEs, or with `alpha` from the theory of a fixed training set.
 * @example dynamics({ K: 3, eta: 0.5, time: 600 }).points.at(-1).epsilon
 */
export const dynamics = asFunction(dynamicsCommand, (input: ExperimentInput, options?: object) =>
  input.alpha === undefined ? online.dynamics(input, options) : fixedSetDynamics(input, options),
) as Dynamics;
export const fixedPoints = asFunction(fixedPointsCommand, online.fixedPoints);
export const learningRates = asFunction(ratesCommand, online.learningRates);
export const schedule = asFunction(scheduleCommand, bestSchedule);
export const fluctuations = asFunction(fluctuationsCommand, finite.fluctuations);
export const equilibrium = asFunction(equilibriumCommand, thermal.equilibrium);
export const equilibriumPhases = asFunction(equilibriumCommand, thermal.equilibriumPhases);
export const landscape = asFunction(equilibriumCommand, thermal.landscape);
export const replica = asFunction(replicaCommand, replicas.replica);
export const replicaPhases = asFunction(replicaCommand, replicas.replicaPhases);
export const compareActivations = asFunction(activationsCommand, survey.compareActivations);
