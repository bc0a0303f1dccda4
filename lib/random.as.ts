// xoshiro256++ (period 2²⁵⁶ − 1) and its samplers. random.ts wraps them, and other kernels import them.

/** The generator's four words, the number of bytes left in the pool, and a pool of 16 words for single draws. */
export const STATE: usize = memory.data(168, 16);
const LEFT: usize = STATE + 32;
const POOL: usize = STATE + 40;
export const BATCH: usize = memory.data(2048, 16);

// The ziggurat covers exp(−x²/2) with 1024 layers of equal area. Layer 0 holds the tail.
const LAYERS: usize = 1024;
const TAIL: f64 = 4.038849846109505;
const AREA: f64 = 0.0012263246463530852;
const EDGES: usize = memory.data(8 * 1025, 16);
const HEIGHTS: usize = memory.data(8 * 1025, 16);
/** For floats: each layer's width over 2³¹, and the width of its core. */
const FLOAT_LAYERS: usize = memory.data(8 * 1024, 16);
const SIGNED_UNIT: f64 = 1.0 / 2.0 ** 63;
const HALF_ULP: f64 = 1.0 / 2.0 ** 53;

function stackLayers(): void {
  let edge = TAIL;
  store<f64>(EDGES, AREA / Math.exp(-0.5 * TAIL * TAIL));
  for (let layer: usize = 1; layer < LAYERS; layer++) {
    const height = Math.exp(-0.5 * edge * edge);
    store<f64>(EDGES + 8 * layer, edge);
    store<f64>(HEIGHTS + 8 * layer, height);
    edge = Math.sqrt(-2 * Math.log(AREA / edge + height));
  }
  store<f64>(HEIGHTS + 8 * LAYERS, 1);
  for (let layer: usize = 0; layer < 8 * LAYERS; layer += 8) {
    const unit = load<f64>(layer, EDGES) / 2.0 ** 31;
    store<f32>(layer, unit as f32, FLOAT_LAYERS);
    store<f32>(layer, load<f64>(layer, EDGES + 8) as f32, FLOAT_LAYERS + 4);
  }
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
  fillBits(POOL, 128);
  store<usize>(LEFT, 0);
}

/** Fills at least `size` bytes with whole words. */
function fillBits(start: usize, size: usize): void {
  let a = load<u64>(STATE);
  let b = load<u64>(STATE, 8);
  let c = load<u64>(STATE, 16);
  let d = load<u64>(STATE, 24);
  for (let at = start, end = start + size; at < end; at += 8) {
    store<u64>(at, rotl<u64>(a + d, 23) + a);
    const shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotl<u64>(d, 45);
  }
  store<u64>(STATE, a);
  store<u64>(STATE, b, 8);
  store<u64>(STATE, c, 16);
  store<u64>(STATE, d, 24);
}

function bits(): u64 {
  let left = load<usize>(LEFT);
  if (!left) {
    left = 128;
    fillBits(POOL, left);
  }
  store<usize>(LEFT, left - 8);
  return load<u64>(left, POOL - 8);
}

/** Uniform on (0, 1). */
export function uniform(): f64 {
  return (((bits() >> 11) | 1) as i64 as f64) * HALF_ULP;
}

/** A candidate outside its layer's core is kept, moved to the tail, or drawn again. */
function atEdge(x: f64, layer: usize): f64 {
  if (layer) {
    const low = load<f64>(layer, HEIGHTS);
    return low + uniform() * (load<f64>(layer, HEIGHTS + 8) - low) < Math.exp(-0.5 * x * x) ? x : normal();
  }
  let excess: f64;
  do excess = -Math.log(uniform()) / TAIL;
  while (-2 * Math.log(uniform()) < excess * excess);
  return copysign<f64>(TAIL + excess, x);
}

/** The low bits of a word choose the layer, and the word as a signed fraction the place in it. */
export function normal(): f64 {
  const word = bits();
  const layer = ((word as usize) & (LAYERS - 1)) << 3;
  const x = (word as i64 as f64) * SIGNED_UNIT * load<f64>(layer, EDGES);
  return abs<f64>(x) < load<f64>(layer, EDGES + 8) ? x : atEdge(x, layer);
}

export function fillNormals(start: usize, count: usize): void {
  fillBits(start, count * 8);
  for (let at = start, end = start + count * 8; at < end; at += 8) {
    const word = load<i64>(at);
    const layer = ((word as usize) & (LAYERS - 1)) << 3;
    const x = (word as f64) * SIGNED_UNIT * load<f64>(layer, EDGES);
    store<f64>(at, x);
    if (abs<f64>(x) >= load<f64>(layer, EDGES + 8)) store<f64>(at, atEdge(x, layer));
  }
}

/** Normals as floats, from 32 bits each. `count` is a multiple of 4. */
export function fillFloatNormals(start: usize, count: usize): void {
  fillBits(start, count * 4);
  for (let at = start, end = start + count * 4; at < end; at += 16) {
    const words = v128.load(at);
    const a = (load<usize>(at) & (LAYERS - 1)) << 3;
    const b = (load<usize>(at, 4) & (LAYERS - 1)) << 3;
    const c = (load<usize>(at, 8) & (LAYERS - 1)) << 3;
    const d = (load<usize>(at, 12) & (LAYERS - 1)) << 3;
    const ab = v128.load64_lane(b, v128.load64_zero(a, FLOAT_LAYERS), 1, FLOAT_LAYERS);
    const cd = v128.load64_lane(d, v128.load64_zero(c, FLOAT_LAYERS), 1, FLOAT_LAYERS);
    const x = f32x4.mul(f32x4.convert_i32x4_s(words), v128.shuffle<f32>(ab, cd, 0, 2, 4, 6));
    v128.store(at, x);
    const outside = i32x4.bitmask(f32x4.ge(f32x4.abs(x), v128.shuffle<f32>(ab, cd, 1, 3, 5, 7)));
    if (!outside) continue;
    if (outside & 1) store<f32>(at, atEdge(load<f32>(at), a) as f32);
    if (outside & 2) store<f32>(at, atEdge(load<f32>(at, 4), b) as f32, 4);
    if (outside & 4) store<f32>(at, atEdge(load<f32>(at, 8), c) as f32, 8);
    if (outside & 8) store<f32>(at, atEdge(load<f32>(at, 12), d) as f32, 12);
  }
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
