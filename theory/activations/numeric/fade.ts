// Whatever the η² term leaves out fades out gradually, so that the term is smooth in the state and the solvers take long steps.

/** Rises from 0 to 1 as t does, with a continuous slope. */
export const smoothStep = (t: number): number => (t >= 1 ? 1 : t > 0 ? t * t * (3 - 2 * t) : 0);

/** Below this size a term has faded out, here and in the kernel. */
export const FADED = 0.25;

/** The share that is kept of a term whose size is given in tolerances. */
export const fade = (size: number): number => smoothStep((size - FADED) * (1 / (1 - FADED)));
