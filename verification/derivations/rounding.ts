import { binary, type Expression, literal, parts } from "../../lib/formula/expression.js";

const significant = (digits: string): number => digits.replace(/e.*|\./gi, "").replace(/^0+/, "").length;

/** The number in a side that may have been rounded: its longest decimal, or the side itself if it is a number. */
export function roundedNumber(side: Expression): (Expression & { kind: "number" }) | undefined {
  const bare = side.kind === "negate" ? side.args[0] : side;
  if (bare.kind === "number") return significant(bare.digits) > 0 || bare.digits.includes(".") ? bare : undefined;
  const decimals = parts(side)
    .filter((part) => part.kind === "number")
    .filter(({ digits }) => digits.includes("."));
  return decimals.sort((a, b) => significant(b.digits) - significant(a.digits))[0];
}

export const hasDecimal = (side: Expression): boolean => !!roundedNumber(side)?.digits.includes(".");

/** `side` with `number` lowered, and raised, by half a unit of its last digit. */
export function roundingRange(side: Expression, number: Expression & { kind: "number" }): Expression[] {
  const [, decimals = "", exponent = "0"] = /^\d*(?:\.(\d*))?(?:e(.*))?$/i.exec(number.digits) ?? [];
  const half = literal(`5e${BigInt(exponent) - BigInt(decimals.length + 1)}`);
  return (["-", "+"] as const).map((operator) => {
    const shift = (part: Expression): Expression => {
      if (part === number) return binary(operator, part, half);
      return "args" in part ? ({ ...part, args: part.args.map(shift) } as Expression) : part;
    };
    return shift(side);
  });
}
