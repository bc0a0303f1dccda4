/** `compute`, remembering its results. Past `size` of them, the oldest is forgotten. */
export function cached<Key, Value>(size: number, compute: (key: Key) => Value): (key: Key) => Value {
  const results = new Map<Key, Value>();
  // A new iterator would have to pass all the entries that were deleted.
  const oldest = results.keys();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const value = compute(key);
    if (results.size >= size) results.delete(oldest.next().value as Key);
    results.set(key, value);
    return value;
  };
}

/** `compute`, run at most once and only when it is needed. */
export function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** `target` with one more member, which is computed when it is first read, as by `JSON.stringify`. */
export function withLazy<Target extends object, Key extends string, Value>(
  target: Target,
  key: Key,
  compute: () => Value,
): Target & Readonly<Record<Key, Value>> {
  return Object.defineProperty(target, key, { get: lazy(compute), enumerable: true }) as Target & Record<Key, Value>;
}
