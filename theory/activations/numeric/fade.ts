/** Rises from 0 to 1 as t does, with a continuous slope. Rules change by it, so that the η² term is smooth in the state. */
export const smoothStep = (t: number): number => (t >= 1 ? 1 : t > 0 ? t * t * (3 - 2 * t) : 0);
