// Standard normals from Sobol's points, by the tables that normals.ts lays out. Addresses and widths are in bytes.

/** A float's exponent and first six bits name a cell of the quantiles, and these others the place in it. */
const PLACE_BITS = 17;

/** One axis of the points from `index` on, whose bits are flipped by `shift`. */
export function fillSobol<T>(
  out: usize,
  width: usize,
  directions: usize,
  quantiles: usize,
  shift: u32,
  index: u32,
): void {
  let point = shift;
  for (let gray = index ^ (index >> 1); gray; gray &= gray - 1) point ^= load<u32>(directions + 4 * ctz(gray));
  for (const end = out + width; out < end; out += sizeof<T>()) {
    const distance = point ^ ((point as i32) >> 31);
    const bits = reinterpret<u32>((distance | 1) as i32 as f32) - reinterpret<u32>(1.0 as f32);
    const cell = quantiles + 4 * (bits >> PLACE_BITS);
    const place = ((bits & ((1 << PLACE_BITS) - 1)) as i32 as f32) * (1 / ((1 << PLACE_BITS) as f32));
    const size = load<f32>(cell) + place * (load<f32>(cell, 4) - load<f32>(cell));
    store<T>(out, reinterpret<f32>(reinterpret<u32>(size) ^ (point & 0x80000000)) as T);
    point ^= load<u32>(directions + 4 * ctz(++index));
  }
}
