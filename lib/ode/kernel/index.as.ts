// The loops of an implicit step. Vectors are byte addresses, and each is `line` bytes long, a multiple of 64, padded with zeros.
export { invert, multiply } from "./inverse.as";
export { advance, correct, largest, largestRatio, predict, residual, weigh } from "./step.as";
export { combine, fill, inner } from "./vectors.as";
