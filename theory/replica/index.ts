export type { FiniteReplicaPhases, FiniteReplicaResult, FiniteReplicaState, ReplicaOptions } from "./finite/replica.js";
export { replicaFreeEnergy } from "./free-energy.js";
export type { ReplicaPhases, ReplicaResult, ReplicaState } from "./infinite.js";
export { replica, replicaPhases } from "./replica.js";
export type { ReplicaSymmetry } from "./replicon.js";
export type { ReplicaPoint } from "./saddle.js";
