/** The part of odex 2.0.4 that we use. The package ships no declarations. */
export class Solver {
  constructor(size: number);
  initialStepSize: number;
  maxStepSize: number;
  denseOutput: boolean;
  relativeTolerance: number | number[];
  absoluteTolerance: number | number[];
  solve(
    derivative: (x: number, y: number[]) => ArrayLike<number>,
    x: number,
    y: number[],
    xEnd: number,
    onStep: (step: number, xOld: number, x: number, y: number[], dense?: (i: number, x: number) => number) => boolean,
  ): void;
}
