/**
 * `{ ...base, ...changes }`, for objects that inner loops read. A literal that begins with a spread has a new hidden class
 * each time, which throws away the compiled code of its readers.
 */
export const changed = <Base extends object>(base: Base, changes: Partial<Base>): Base =>
  Object.assign({}, base, changes);
