// xoshiro256++ (period 2²⁵⁶ − 1) and its samplers. random.ts wraps them, and other kernels import them.

export const STATE: usize = memory.data(32, 16);
export const BATCH: usize = memory.data(2048, 16);

// The ziggurat covers exp(−x²/2) with 256 layers of equal area. Layer 0 holds the tail.
const TAIL: f64 = 3.654152885361009;
const AREA: f64 = 0.004928673233974655;
const EDGES: usize = memory.data(8 * 257, 16);
const HEIGHTS: usize = memory.data(8 * 257, 16);
const SIGNED_UNIT: f64 = 1.0 / 2.0 ** 63;
const HALF_ULP: f64 = 1.0 / 2.0 ** 53;

function stackLayers(): void {
  let edge = TAIL;
  store<f64>(EDGES, AREA / Math.exp(-0.5 * TAIL * TAIL));
  for (let layer: usize = 1; layer < 256; layer++) {
    const height = Math.exp(-0.5 * edge * edge);
    store<f64>(EDGES + 8 * layer, edge);
    store<f64>(HEIGHTS + 8 * layer, height);
    edge = Math.sqrt(-2 * Math.log(AREA / edge + height));
  }
  store<f64>(HEIGHTS + 8 * 256, 1);
}
stackLayers();

/** SplitMix64's bijection. */
function mix(value: u64): u64 {
  const first = (value ^ (value >> 30)) * (((0xbf58476d as u64) << 32) | 0x1ce4e5b9);
  const second = (first ^ (first >> 27)) * (((0x94d049bb as u64) << 32) | 0x133111eb);
  return second ^ (second >> 31);
}

/** Every pair of whole numbers below 2⁵³ gives another state. */
export function seed(value: f64, stream: f64): void {
  const golden = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
  let word = mix((value as u64) + golden);
  for (let i: usize = 0; i < 32; i += 8) {
    store<u64>(STATE + i, word);
    word = mix(word + golden) ^ mix((stream as u64) - golden * (i + 1));
  }
  bits();
}

function bits(): u64 {
  const a = load<u64>(STATE);
  const b = load<u64>(STATE, 8);
  const c = load<u64>(STATE, 16) ^ a;
  const d = load<u64>(STATE, 24);
  store<u64>(STATE, a ^ d ^ b);
  store<u64>(STATE, b ^ c, 8);
  store<u64>(STATE, c ^ (b << 17), 16);
  store<u64>(STATE, rotl<u64>(d ^ b, 45), 24);
  return rotl<u64>(a + d, 23) + a;
}

/** Uniform on (0, 1). */
export function uniform(): f64 {
  return (((bits() >> 11) | 1) as i64 as f64) * HALF_ULP;
}

/** A candidate outside its layer's core: kept, moved to the tail, or NaN if it is rejected. */
function atEdge(x: f64, layer: usize): f64 {
  if (layer) {
    const low = load<f64>(layer, HEIGHTS);
    return low + uniform() * (load<f64>(layer, HEIGHTS + 8) - low) < Math.exp(-0.5 * x * x) ? x : f64.NaN;
  }
  let excess: f64;
  do excess = -Math.log(uniform()) / TAIL;
  while (-2 * Math.log(uniform()) < excess * excess);
  return copysign<f64>(TAIL + excess, x);
}

export function normal(): f64 {
  let x: f64;
  do {
    const word = bits();
    const layer = ((word as usize) & 255) << 3;
    x = (word as i64 as f64) * SIGNED_UNIT * load<f64>(layer, EDGES);
    if (abs<f64>(x) < load<f64>(layer, EDGES + 8)) return x;
    x = atEdge(x, layer);
  } while (!(abs<f64>(x) >= 0));
  return x;
}

export function fillNormals(start: usize, count: usize): void {
  for (let at = start, end = start + 8 * count; at < end; at += 8) store<f64>(at, normal());
}

export function fillUniforms(start: usize, count: usize): void {
  for (let at = start, end = start + 8 * count; at < end; at += 8) store<f64>(at, uniform());
}

/** χ² with a whole number of degrees of freedom, by Marsaglia and Tsang's gamma sampler. */
export function chiSquared(degrees: f64): f64 {
  if (degrees < 2) {
    const x = normal();
    return degrees * x * x;
  }
  const d = 0.5 * degrees - 1.0 / 3;
  const spread = 1 / Math.sqrt(9 * d);
  while (true) {
    const x = normal();
    const root = 1 + spread * x;
    if (root <= 0) continue;
    const v = root * root * root;
    const u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x || Math.log(u) < 0.5 * x * x + d * (1 - v + Math.log(v))) return 2 * d * v;
  }
}
