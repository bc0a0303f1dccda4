// The η² term by a series, for weights W = c cᵀ and many weakly correlated fields.
//
// Let C be the correlations under the weight g'(x_i). For a second student k let w_a = C_ka = sin θ_a. Then
//
//   ρ'_ab = C_ab sec θ_a sec θ_b − tan θ_a tan θ_b
//
// and where C_ab, w_a and w_b are all small, up to terms of the eighth order in them,
//
//   asin ρ' = asin(C sec θ_a) + asin(C sec θ_b) − asin C − asin(tan θ_a tan θ_b) − x_a B x_b + y_a E y_b
//
//   B = (1 − C²)^(−1/2) − 1     x = sec² θ tan θ
//   E = ¾ C (1 − C²)^(−3/2)     y = w² (1 + 5w²/4 + 35w⁴/24)
//
// Summed over a and b, the first four terms need only power sums, and the last two are a product of matrices for all k.
// The series takes the diagonal and each large C_ab and w_a as 0, and those few entries and rows are then corrected.
import { both, difference, minus, plus, times, total, twice } from "../../../lib/lanes.as";
import { anyArcsine, arcsine, SMALL, SMALL_END, smallArcsine } from "./arcsine.as";
import { layOutForms, panelWidth, storeVectors, tabulateRow } from "./forms.as";
import { c, line, n, out, pairs, row, scales, sigma, take, variances, weights } from "./layout.as";

/** With more than this share of the entries or of the rows to correct, the direct sum is as fast. */
const MOST_LARGE = 0.15;
/** The rounding of the forms in floats, over Σ_ab |c_a c_b| C_ab² w_a², which is twice the sum of their terms' sizes. */
const FLOAT_ERROR = 4 * <f64>f32.EPSILON;

/** Lists over the fields: Σ_ia/√(1 + Σ_ii); w and sec θ; the same and tan θ with large w taken as 0. */
let u: usize = 0;
let sines: usize = 0;
let secants: usize = 0;
let smallSecants: usize = 0;
let smallTangents: usize = 0;
/** For each field a, in this order: c_a Σ_b c_b times the five terms of asin C_ab, and |c_a| Σ_b |c_b| times C_ab² and C_ab⁴. */
let rowSums: usize = 0;
/** For each large entry with b < a: the places of a and b in a list, C_ab, and its weight in the sum. */
let large: usize = 0;
let largeEnd: usize = 0;
const LARGE_BYTES: usize = 24;
/** The places of the fields with a large w. */
let near: usize = 0;
/** A bound on the series' error, for each k. */
export let errors: usize = 0;
/** C_aa, and seven lists with the Taylor coefficients of c_a² (asin ρ'_aa + asin t) in t = tan² θ_a. */
let ownCorrelations: usize = 0;
let diagonalTerms: usize = 0;
/** Zeros, with all bits set in the middle entry. A window of it picks out one field. */
let marks: usize = 0;
/** Σ_ab c_a c_b asin C_ab over the small entries. */
let plainSum: f64 = 0;

/** The coefficients of t to t⁶ in asin t. */
const OF_ARCSINE = memory.data<f64>([1, 0, 1.0 / 6.0, 0, 3.0 / 40.0, 0]);
const NUMBERS = memory.data<f64>([SMALL_END, 1, 0.5, 1.25, 35.0 / 24.0, 1.0 / 6.0, 3.0 / 40.0]);

export function layOutSeries(): void {
  u = take(line);
  sines = take(line);
  secants = take(line);
  smallSecants = take(line);
  smallTangents = take(line);
  near = take(line);
  errors = take(line);
  rowSums = take(7 * line);
  ownCorrelations = take(line);
  diagonalTerms = take(7 * line);
  marks = take(2 * line);
  layOutForms();
  large = take(n * row + 2 * LARGE_BYTES * n);
}

/** Finds c, and returns Σ|c_a|; or 0 if W is not c cᵀ. */
export function factorWeights(): f64 {
  let pivot: usize = 0;
  for (let a: usize = 0; a < row; a += 8)
    if (load<f64>(weights + a * (n + 1)) > load<f64>(weights + pivot * (n + 1))) pivot = a;
  const square = load<f64>(weights + pivot * (n + 1));
  if (!(square > 0)) return 0;
  let size: f64 = 0;
  for (let a: usize = 0; a < row; a += 8) {
    store<f64>(c + a, load<f64>(weights + pivot * n + a) / Math.sqrt(square));
    size += Math.abs(load<f64>(c + a));
    for (let b: usize = 0; b <= a; b += 8) {
      const weight = load<f64>(weights + a * n + b);
      if (!(Math.abs(weight - load<f64>(c + a) * load<f64>(c + b)) <= 8 * f64.EPSILON * Math.abs(weight))) return 0;
    }
  }
  return size;
}

function squared(x: f64): f64 {
  return x * x;
}

/** Two entries of a row of C, from those of Σ, u and the scales. */
function correlation(covariance: v128, uA: v128, uB: v128, scaleA: v128, scaleB: v128): v128 {
  return times(minus(covariance, times(uA, uB)), times(scaleA, scaleB));
}

function listIfLarge(end: usize, a: usize, b: usize, C: f64): usize {
  if (b >= a || C * C <= SMALL_END) return end;
  store<u32>(end, a, 0);
  store<u32>(end, b, 4);
  store<f64>(end, C, 8);
  store<f64>(end, 2 * load<f64>(c + a) * load<f64>(c + b), 16);
  return end + LARGE_BYTES;
}

/** Writes the small entries of C's row to `sines`, with 0 for the others, and lists the large ones. */
function splitRow(a: usize): void {
  const from = sigma + a * n;
  const uA = twice(u + a);
  const scaleA = twice(scales + a);
  const limit = twice(NUMBERS);
  const toScale = scales - u;
  const toSine = sines - u;
  const toMark = marks + row - a - u;
  let end = largeEnd;
  for (let entry = from, at = u, stop = u + row; at < stop; entry += 16, at += 16) {
    const any = inline.always(correlation(v128.load(entry), uA, v128.load(at), scaleA, v128.load(at + toScale)));
    const C = v128.andnot(any, v128.load(at + toMark));
    const isLarge = f64x2.gt(times(C, C), limit);
    v128.store(at + toSine, v128.andnot(C, isLarge));
    if (!v128.any_true(isLarge)) continue;
    end = inline.always(listIfLarge(end, a, entry - from, f64x2.extract_lane(C, 0)));
    end = inline.always(listIfLarge(end, a, entry - from + 8, f64x2.extract_lane(C, 1)));
  }
  largeEnd = end;
}

/** Writes the `rowSums` of the row in `sines`. */
function sumRow(a: usize): void {
  let sum1 = f64x2.splat(0);
  let sum2 = sum1;
  let sum3 = sum1;
  let sum4 = sum1;
  let sum5 = sum1;
  let sum7 = sum1;
  let sum9 = sum1;
  const toWeight = c - sines;
  for (let at = sines, stop = sines + row; at < stop; at += 16) {
    const C = v128.load(at);
    const z = times(C, C);
    const first = times(v128.load(at + toWeight), C);
    const third = times(first, z);
    const fifth = times(third, z);
    const seventh = times(fifth, z);
    sum1 = plus(sum1, first);
    sum2 = plus(sum2, f64x2.abs(times(first, C)));
    sum3 = plus(sum3, third);
    sum4 = plus(sum4, f64x2.abs(times(third, C)));
    sum5 = plus(sum5, fifth);
    sum7 = plus(sum7, seventh);
    sum9 = plus(sum9, times(seventh, z));
  }
  const weight = load<f64>(c + a);
  const to = rowSums + a;
  store<f64>(to, weight * total(sum1));
  store<f64>(to + line, weight * load<f64>(SMALL, 0) * total(sum3));
  store<f64>(to + 2 * line, weight * load<f64>(SMALL, 8) * total(sum5));
  store<f64>(to + 3 * line, weight * load<f64>(SMALL, 16) * total(sum7));
  store<f64>(to + 4 * line, weight * load<f64>(SMALL, 24) * total(sum9));
  store<f64>(to + 5 * line, Math.abs(weight) * total(sum2));
  store<f64>(to + 6 * line, Math.abs(weight) * total(sum4));
  for (let term: usize = 0; term < 5; term++) plainSum += load<f64>(to + term * line);
}

/**
 * Writes the `diagonalTerms` of two fields. With ρ' = C − (1 − C) t and β² = (1 − C)/(1 + C), the slope of asin ρ' is
 * −β ((1 + t)(1 − β² t))^(−1/2), whose coefficients obey (j + 1) g_j+1 = j β² g_j−1 − (j + ½)(1 − β²) g_j.
 */
function expandDiagonal(a: usize, C: v128): void {
  const one = twice(NUMBERS + 8);
  const weight = times(v128.load(c + a), v128.load(c + a));
  const square = f64x2.div(minus(one, C), plus(one, C));
  v128.store(ownCorrelations + a, C);
  v128.store(diagonalTerms + a, times(weight, anyArcsine(C, times(C, C))));
  let before = f64x2.splat(0);
  let g = f64x2.neg(f64x2.sqrt(square));
  for (let j: usize = 0; j < 6; j++) {
    const share = f64x2.splat(1 / <f64>(j + 1));
    v128.store(diagonalTerms + a + (j + 1) * line, times(weight, plus(times(share, g), twice(OF_ARCSINE + 8 * j))));
    const next = minus(
      times(f64x2.splat(<f64>j), times(square, before)),
      times(f64x2.splat(<f64>j + 0.5), times(minus(one, square), g)),
    );
    before = g;
    g = times(share, next);
  }
}

/** Prepares all that depends on the student i alone. False if too many entries of C are large. */
export function condition<T>(i: usize): bool {
  const one = twice(NUMBERS + 8);
  store<i64>(marks + row, -1);
  const first = f64x2.splat(1 / Math.sqrt(1 + load<f64>(variances + 8 * i)));
  for (let a: usize = 0; a < row; a += 16) {
    const along = v128.andnot(times(first, v128.load(sigma + i * row + a)), v128.load(marks + a));
    v128.store(u + a, along);
    const variance = minus(v128.load(variances + a), times(along, along));
    const square = f64x2.div(one, plus(one, variance));
    v128.store(scales + a, f64x2.sqrt(square));
    expandDiagonal(a, times(variance, square));
  }
  // A vector that reaches into the next row of Σ finds a scale of 0.
  store<f64>(scales + row, 0);
  const most = large + LARGE_BYTES * <usize>(MOST_LARGE * <f64>((n * n) / 2));
  largeEnd = large;
  plainSum = 0;
  for (let a: usize = 0; a < row; a += 8) {
    splitRow(a);
    if (largeEnd > most) return false;
    sumRow(a);
    tabulateRow<T>(a, sines);
  }
  memory.fill(largeEnd, 0, LARGE_BYTES);
  return true;
}

/** Writes the lists of w, sec θ and tan θ for the student k, and returns the end of the list of `near` fields. */
function writeAngles(k: usize): usize {
  const from = sigma + k * n;
  const uK = twice(u + k);
  const scaleK = twice(scales + k);
  const limit = twice(NUMBERS);
  const one = twice(NUMBERS + 8);
  let end = near;
  for (let a: usize = 0; a < row; a += 16) {
    const w = inline.always(correlation(v128.load(from + a), uK, v128.load(u + a), scaleK, v128.load(scales + a)));
    const z = times(w, w);
    const secant = f64x2.div(one, f64x2.sqrt(minus(one, z)));
    const isNear = f64x2.gt(z, limit);
    v128.store(sines + a, w);
    v128.store(secants + a, secant);
    v128.store(smallSecants + a, v128.bitselect(one, secant, isNear));
    v128.store(smallTangents + a, v128.andnot(times(w, secant), isNear));
    const lanes = i64x2.bitmask(isNear);
    if (!lanes) continue;
    store<u32>(end, a);
    end += 4 * (lanes & 1);
    store<u32>(end, a + 8);
    end += 2 * (lanes & 2);
  }
  return end;
}

/** The terms that are sums of asin(C sec θ), and the diagonal. */
function rowTerms(): f64 {
  let rows = f64x2.splat(0);
  let diagonal = rows;
  const step = line;
  const toSecant = smallSecants - rowSums;
  const toTangent = smallTangents - rowSums;
  const toDiagonal = diagonalTerms - rowSums;
  for (let at = rowSums, stop = at + row; at < stop; at += 16) {
    const secant = v128.load(at + toSecant);
    const s = times(secant, secant);
    let sum = inline.always(horner(v128.load(at + 4 * step), s, at + 3 * step, step));
    sum = inline.always(horner(sum, s, at + step, step));
    rows = plus(rows, times(secant, sum));
    const t = times(v128.load(at + toTangent), v128.load(at + toTangent));
    const terms = at + toDiagonal;
    sum = inline.always(horner(v128.load(terms + 6 * step), t, terms + 5 * step, step));
    sum = inline.always(horner(sum, t, terms + 3 * step, step));
    diagonal = plus(diagonal, inline.always(horner(sum, t, terms + step, step)));
  }
  return 2 * total(rows) - plainSum + total(diagonal);
}

/** Two steps of Horner's rule, with the coefficient at an address and then the one `step` before it. */
function horner(sum: v128, x: v128, at: usize, step: usize): v128 {
  return plus(v128.load(at - step), times(x, plus(v128.load(at), times(x, sum))));
}

/**
 * The term −asin(tan θ_a tan θ_b). If k itself is near, also what its row and column lack: C_kb = w_b, so that
 * ρ'_kb = κ tan θ_b with κ = (1 − w_k) sec θ_k, where the series has tan θ_b.
 */
function tangentTerms(k: usize): f64 {
  let sum1 = f64x2.splat(0);
  let sum3 = sum1;
  let sum5 = sum1;
  let sum7 = sum1;
  let sum9 = sum1;
  const toWeight = c - smallTangents;
  for (let at = smallTangents, stop = at + row; at < stop; at += 16) {
    const tangent = v128.load(at);
    const t = times(tangent, tangent);
    const first = times(v128.load(at + toWeight), tangent);
    const third = times(first, t);
    const fifth = times(third, t);
    const seventh = times(fifth, t);
    sum1 = plus(sum1, first);
    sum3 = plus(sum3, third);
    sum5 = plus(sum5, fifth);
    sum7 = plus(sum7, seventh);
    sum9 = plus(sum9, times(seventh, t));
  }
  const products = squared(total(sum1)) + squared(total(sum3)) / 6 + (3 * squared(total(sum5))) / 40;
  const w = load<f64>(sines + k);
  if (w * w <= SMALL_END) return -products;
  // Σ_b c_b asin(κ tan θ_b), and the same at κ = 1.
  const kappa = f64x2((1 - w) * load<f64>(secants + k), 1);
  const z = times(kappa, kappa);
  let sums = f64x2.splat(load<f64>(SMALL, 24) * total(sum9));
  sums = plus(f64x2.splat(load<f64>(SMALL, 16) * total(sum7)), times(z, sums));
  sums = plus(f64x2.splat(load<f64>(SMALL, 8) * total(sum5)), times(z, sums));
  sums = plus(f64x2.splat(load<f64>(SMALL, 0) * total(sum3)), times(z, sums));
  sums = times(kappa, plus(f64x2.splat(total(sum1)), times(z, sums)));
  return 2 * load<f64>(c + k) * difference(sums) - products;
}

/** What the diagonal entry of a near field lacks in the series, which has asin C_aa for it. */
function nearDiagonal(a: usize): f64 {
  const C = load<f64>(ownCorrelations + a);
  const tangent = load<f64>(sines + a) * load<f64>(secants + a);
  const rho = f64x2(C - (1 - C) * tangent * tangent, C);
  return squared(load<f64>(c + a)) * difference(anyArcsine(rho, times(rho, rho)));
}

/**
 * Writes c x and c y, and returns a bound on the series' error. What it leaves out of one entry is at first
 *
 *   −¾ C² w_a³ w_b³ − ⅜ C⁴ w_a w_b (w_a² + w_b²) + (15/32) C w_a⁴ w_b⁴ + (15/16) C³ w_a² w_b² (w_a² + w_b²)
 *
 * Young's inequality turns their sums into sums over one field, and the factors below have room for the higher orders.
 */
function writeVectors<T>(slot: usize): f64 {
  const end = (row + panelWidth<T>() - 1) & ~(panelWidth<T>() - 1);
  const squares = rowSums + 5 * line;
  const fourths = rowSums + 6 * line;
  let bound = f64x2.splat(0);
  let moment = bound;
  let size = bound;
  for (let a: usize = 0; a < end; a += 16) {
    const weight = v128.load(c + a);
    const secant = v128.load(smallSecants + a);
    const tangent = v128.load(smallTangents + a);
    const w = v128.and(v128.load(sines + a), f64x2.ne(tangent, f64x2.splat(0)));
    const z = times(w, w);
    const weighted = times(weight, z);
    const factor = plus(twice(NUMBERS + 8), times(z, plus(twice(NUMBERS + 24), times(z, twice(NUMBERS + 32)))));
    inline.always(
      storeVectors<T>(slot, a, times(times(weight, tangent), times(secant, secant)), times(weighted, factor)),
    );
    if (sizeof<T>() === 4) size = plus(size, times(z, v128.load(squares + a)));
    bound = plus(bound, times(times(z, z), plus(times(z, v128.load(squares + a)), v128.load(fourths + a))));
    moment = plus(moment, f64x2.abs(times(weighted, z)));
  }
  return total(bound) + 0.05 * squared(total(moment)) + FLOAT_ERROR * total(size);
}

/** What the large entries lack in the series, which has −asin(tan θ_a tan θ_b) for them. */
function largeEntries(): f64 {
  let sum = f64x2.splat(0);
  for (let at = large, stop = largeEnd; at < stop; at += 2 * LARGE_BYTES) {
    const a0: usize = load<u32>(at, 0);
    const b0: usize = load<u32>(at, 4);
    const a1: usize = load<u32>(at, LARGE_BYTES);
    const b1: usize = load<u32>(at, LARGE_BYTES + 4);
    const rest = minus(
      both(at + 8, at + LARGE_BYTES + 8),
      times(both(sines + a0, sines + a1), both(sines + b0, sines + b1)),
    );
    const rho = times(rest, times(both(secants + a0, secants + a1), both(secants + b0, secants + b1)));
    const T = times(both(smallTangents + a0, smallTangents + a1), both(smallTangents + b0, smallTangents + b1));
    const z = times(T, T);
    const series = plus(T, times(times(T, z), plus(twice(NUMBERS + 40), times(z, twice(NUMBERS + 48)))));
    sum = plus(sum, times(both(at + 16, at + LARGE_BYTES + 16), plus(inline.always(arcsine(rho)), series)));
  }
  return total(sum);
}

/** What the small entries in the row and the column of a near field lack in the series, which has asin(C sec θ_b) for them. */
function nearRow(a: usize): f64 {
  const from = sigma + a * n;
  const uA = twice(u + a);
  const scaleA = twice(scales + a);
  const wA = twice(sines + a);
  const secantA = twice(secants + a);
  const mark = marks + row - a;
  const limit = twice(NUMBERS);
  let sum = f64x2.splat(0);
  for (let b: usize = 0; b < row; b += 16) {
    const C = inline.always(correlation(v128.load(from + b), uA, v128.load(u + b), scaleA, v128.load(scales + b)));
    const isLarge = v128.or(f64x2.gt(times(C, C), limit), v128.load(mark + b));
    const w = v128.load(sines + b);
    const rho = v128.andnot(times(minus(C, times(wA, w)), times(secantA, v128.load(secants + b))), isLarge);
    const series = inline.always(smallArcsine(v128.andnot(times(C, v128.load(smallSecants + b)), isLarge)));
    const lack = times(v128.load(c + b), minus(inline.always(arcsine(rho)), series));
    // The entry of two near fields is met from both.
    sum = plus(sum, plus(lack, v128.andnot(lack, f64x2.gt(times(w, w), limit))));
  }
  return load<f64>(c + a) * total(sum);
}

/** Writes a pair's sum but for the two quadratic forms, whose vectors go to `slot`. */
export function beginPair<T>(place: usize, slot: usize): void {
  const k: usize = 8 * load<u32>(pairs + place, 4);
  const nearEnd = writeAngles(k);
  if (<f64>(nearEnd - near) > 4 * (2 + MOST_LARGE * <f64>n)) {
    store<f64>(errors + 8 * slot, Number.POSITIVE_INFINITY);
    return;
  }
  store<f64>(errors + 8 * slot, writeVectors<T>(slot));
  let sum = rowTerms() + tangentTerms(k) + largeEntries();
  for (let at = near; at < nearEnd; at += 4) {
    const a: usize = load<u32>(at);
    sum += nearDiagonal(a) + (a === k ? 0 : nearRow(a));
  }
  store<f64>(out + place, sum);
}
