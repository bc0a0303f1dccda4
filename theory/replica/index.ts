export { replicaFreeEnergy } from "./free-energy.js";
export {
  type ReplicaPhases,
  type ReplicaResult,
  type ReplicaState,
  replica,
  replicaPhases,
} from "./replica.js";
export type { ReplicaPoint } from "./saddle.js";
