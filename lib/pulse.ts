// A sign of life from the inner loops, for work that cannot tell how much of it is done.

let listener: (() => void) | undefined;

/** Says that a step of some computation is done. */
export function pulse(): void {
  listener?.();
}

/** Sets who hears the pulses of this thread, or nobody. */
export function onPulse(next: (() => void) | undefined): void {
  listener = next;
}
