/** Asserts |got − want| ≤ absolute + relative·|want|, for numbers or for arrays of them. */
export function near(t, got, want, { relative = 0, absolute = 0 }, message = "is near") {
  const [gots, wants] = [[got].flat(3), [want].flat(3)];
  const close = (value, i) => Math.abs(value - wants[i]) <= absolute + relative * Math.abs(wants[i]);
  return t.ok(gots.length === wants.length && gots.every(close), message, { got, want });
}

/** `npm test` must end within five minutes on a slow machine, so it leaves some work to `npm run test:long`. */
export const isLongRun = Boolean(process.env.LONG_TESTS);
export const LONG = { skip: !isLongRun && "runs in npm run test:long" };
