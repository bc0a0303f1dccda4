// Memory is handed out in order, and given back from some address on.

const PAGE_BITS = 16;

/** The first free address, and the end of the memory as it was last seen. */
let free: usize = 0;
let end: usize = 0;
/** The bytes that were wanted when the memory could not grow. */
export let lacking: usize = 0;

/** Numbers or objects in a row. */
@unmanaged
export class List<T> {
  @inline
  @operator("[]")
  get(index: i32): T {
    return load<T>(changetype<usize>(this) + sizeof<T>() * index);
  }

  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + sizeof<T>() * index, value);
  }

  /** The numbers at `index` and after it, as two lanes. */
  @inline
  lanes(index: i32): v128 {
    return v128.load(changetype<usize>(this) + sizeof<T>() * index);
  }

  @inline
  setLanes(index: i32, lanes: v128): void {
    v128.store(changetype<usize>(this) + sizeof<T>() * index, lanes);
  }
}

function grow(bytes: usize): void {
  const missing = i32(bytes >> PAGE_BITS) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) {
    lacking = bytes;
    unreachable();
  }
  end = usize(memory.size()) << PAGE_BITS;
}

/** Makes sure that the memory reaches to an address. */
export function reach(address: usize): void {
  if (address > end) grow(address);
}

/** Takes back all memory from an address on, or from the end of the kernel's own data. */
export function release(from: usize): void {
  free = max(from, __heap_base);
  lacking = 0;
}

/** The address of new bytes. It is a multiple of `alignment`, a power of 2. */
export function aligned(bytes: usize, alignment: usize): usize {
  const address = (free + alignment - 1) & -alignment;
  free = address + bytes;
  reach(free);
  return address;
}

export function allocate(bytes: usize): usize {
  return aligned(bytes, 16);
}

/** An object whose members are yet to be set. */
export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

/** A list with room for one more entry, which a second lane may take. */
export function list<T>(length: i32): List<T> {
  return changetype<List<T>>(allocate(sizeof<T>() * (length + 1)));
}
