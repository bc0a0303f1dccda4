import { createRateGauge, type RateGauge } from "../../lib/ode/stiffness.js";
import type { OdeSystem } from "../../lib/ode/system.js";

/** A gauge's first reading can be half the rate, at which a step blows up. After this many it has found the fastest mode. */
const READINGS = 6;
/** It reads anew only at a new time, so those are this far apart, relative to the time. */
const INSTANT = 1e-12;

/** A gauge of the fastest rate whose first reading is good too. */
export function fastestRateOf(system: OdeSystem): RateGauge {
  const gauge = createRateGauge(system);
  let readings = 1;
  return (y, time) => {
    for (; readings < READINGS; readings++) gauge(y, time + readings * INSTANT * (1 + time));
    return gauge(y, time);
  };
}
