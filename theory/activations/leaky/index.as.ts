export { VECTORS } from "./angles.as";
export { centredSums } from "./centred.as";
export { EVEN, ODD, SUMS, WANTED, WEIGHTS } from "./sums.as";
