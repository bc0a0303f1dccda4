/** The input is at fault. The message names the key and the cause. The command exits with 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Valid input whose computation could not finish. The message says where and why. The command exits with 1. */
export class ComputationError extends Error {
  override name = "ComputationError";
}

/** The machine, not the experiment, is at fault, so no result may record it. The command exits with 1. */
export class MemoryError extends Error {
  override name = "MemoryError";
}

/** The errors whose message is meant for users. Any other is a bug, and keeps its stack trace. */
export const USER_ERRORS = [InputError, ComputationError, MemoryError];

export function isUserError(error: unknown): error is Error {
  return USER_ERRORS.some((kind) => error instanceof kind);
}
