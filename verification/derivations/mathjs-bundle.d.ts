// mathjs in one file, which loads several times faster than its modules and has no types of its own.
declare module "mathjs/lib/browser/math.js" {
  import type { BigNumber, MathJsInstance } from "mathjs";

  interface BigNumberClass {
    new (value: string | number): BigNumber;
    clone(settings: { precision: number }): BigNumberClass;
  }
  const math: MathJsInstance & { BigNumber: BigNumberClass };
  export default math;
}
