import { createChain } from "./chain.js";
import { simulatorFor } from "./coverage.js";
import { createDescent } from "./descent.js";
import { createGeneralChain, generalChainBytes } from "./general-chain.js";
import { createGibbs } from "./gibbs.js";
import type { Learner, Setting } from "./learner.js";
import { createMachine } from "./machine.js";
import { createPlain } from "./plain/plain.js";

/** The learners of a simulation. Each takes the memory of the one before it. */
export interface Learners {
  /** For a set of P examples, or on-line if P is 0. */
  create(P: number): Learner;
  release(): void;
}

/** The kernels where they cover every stage, and otherwise the plain simulator. */
export function createLearners(setting: Setting): Learners {
  const isGibbs = setting.beta !== undefined;
  const simulator = simulatorFor(setting.stages, setting.bytes === 0);
  if (simulator === "plain") return { create: (P) => createPlain(setting, P), release() {} };
  const machine = createMachine(setting, simulator === "general" ? generalChainBytes(setting) : setting.bytes);
  const createOnline = simulator === "basic" ? createChain : createGeneralChain;
  return {
    create: (P) => (P ? (isGibbs ? createGibbs : createDescent)(setting, P, machine) : createOnline(setting, machine)),
    release: machine.release,
  };
}
