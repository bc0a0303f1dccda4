/** Asserts |got − want| ≤ absolute + relative·|want|, for numbers or for arrays of them. */
export function near(t, got, want, { relative = 0, absolute = 0 }, message = "is near") {
  const [gots, wants] = [[got].flat(3), [want].flat(3)];
  const close = (value, i) => Math.abs(value - wants[i]) <= absolute + relative * Math.abs(wants[i]);
  return t.ok(gots.length === wants.length && gots.every(close), message, { got, want });
}
