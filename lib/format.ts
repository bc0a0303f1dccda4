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
  return JSON.stringify(value, (_key, item) => (item === Number.POSITIVE_INFINITY ? "Infinity" : item));
}

/** A formatted number with a true minus sign. */
export function withMinus(number: string): string {
  return number.replace(/^-/, "−");
}

/** Such as "1 point" or "3 points". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
