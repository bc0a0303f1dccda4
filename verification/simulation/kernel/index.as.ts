// The simulator's kernel. machine.ts declares these functions and loads them.
export { normal, seed, uniform } from "../../../lib/random.as";
export { advanceChain, startChain } from "./chain.as";
export { advanceDescent, readStudent, startDescent } from "./descent.as";
export { drawExamples, passOver, placeSet, takeEnergy } from "./examples.as";
export { advanceGeneralChain, setBatchAndDrift, startGeneralChain } from "./general-chain.as";
export {
  BIASES,
  FIELDS,
  followSchedule,
  HEAP,
  MOST_UNITS,
  NORMS,
  OUTPUTS,
  SCHEDULE,
  STUDENT_TABLE,
  setRates,
  setRule,
  setSizes,
  TEACHER_TABLE,
  TEACHERS,
  UNITS,
} from "./network.as";
export { dot } from "./vectors.as";
