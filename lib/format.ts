/** A number to `digits` significant digits, without trailing zeros. Integers stay whole. */
export function formatNumber(value: number, digits = 6): string {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e9 ? rounded.toExponential() : String(rounded);
}

/** Text that is safe in HTML or SVG content and in quoted attributes. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** JSON in which an infinite number is the string "Infinity", which experiments accept, instead of null. */
export function toJson(value: unknown): string {
  const plain = JSON.stringify(value);
  // A replacer is slow, and most values have no need of it.
  if (!plain?.includes("null")) return plain;
  return JSON.stringify(value, (_key, item) => (item === Number.POSITIVE_INFINITY ? "Infinity" : item));
}

/** A list of this many items or more is written item by item. A shorter one may hold long lists, and is taken apart. */
const LONG_LIST = 64;

/** The text of `toJson` for plain data, in pieces. A generator stands for a list. The whole would take several times the memory of the numbers. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (value instanceof Object && Symbol.iterator in value) {
    const isShort = Array.isArray(value) && value.length < LONG_LIST;
    let count = 0;
    yield "[";
    for (const item of value as Iterable<unknown>) {
      if (count++) yield ",";
      yield* isShort ? jsonPieces(item ?? null) : [toJson(item ?? null)];
    }
    yield "]";
  } else if (value instanceof Object && value.constructor === Object) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined && typeof item !== "function");
    yield "{";
    for (const [index, [key, item]] of entries.entries()) {
      yield `${index ? "," : ""}${toJson(key)}:`;
      yield* jsonPieces(item);
    }
    yield "}";
  } else yield toJson(value);
}

/** A formatted number with a true minus sign. */
export function withMinus(number: string): string {
  return number.replace(/^-/, "−");
}

/** Such as "1 point" or "3 points". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
