import { lastOf, leastBy, maxAbs } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { asymmetry, EQUAL } from "./coarsen.js";
import type { State } from "./free-energy.js";
import { flatness, minimize } from "./minimize.js";
import type { Networks } from "./networks.js";
import type { Blocks } from "./partition.js";
import { resized } from "./sizes.js";
import { curvaturesBelow, unstableModes, wayDown } from "./stability.js";
import { isSame, resolution } from "./stationary.js";

/** The relative width to which an end is narrowed at first, and where its place matters: within `doubt` of it. */
const END = { rough: 3e-3, sharp: 1e-9, doubt: 0.02 };
/** A step that changes an overlap by more may have left the branch. */
const LARGEST_CHANGE = 0.15;
/** A grid and a bisection take about a hundred steps. Far more means that only the shortest ones succeed. */
const MOST_STEPS = 1500;
/** Toward a merger the least curvature falls by at most this many times the relative change of α. */
const MERGING = 100;
/** Away from a transition the overlaps change by less than this many times that. */
const SMOOTH = 10;

/** The largest difference of an overlap between two states of one layout. */
const distance = (a: Blocks, b: Blocks): number => maxAbs(a.x.map((value, e) => value - b.x[e]));

function lost(alpha: number): never {
  throw new ComputationError(`A branch of the search is lost at α = ${formatNumber(alpha)}.`);
}

/** Toward larger α, or smaller. */
export type Side = 1 | -1;
export const SIDES: readonly Side[] = [1, -1];

export interface TrackOptions {
  /** The rising values of α at which it is sampled. It goes no farther than their ends. */
  grid: readonly number[];
  stable: boolean;
  /** Whether it takes the best sizes of its groups at each α. */
  resizes: boolean;
  sides?: readonly Side[];
  /** Whether a state lies on another track, where this one then ends. */
  isTaken(state: State): boolean;
}

/** A range of α on which a state is a minimum within its own symmetry, and either stable against all or not. */
export class Track {
  /** In order of α. */
  readonly samples: State[];
  readonly stable: boolean;
  /** On each side, the nearest α that it is known not to reach. */
  private readonly limits = new Map<Side, number>();
  /** The directions in which a continuous symmetry lets its states drift, as with a quadratic kernel. */
  private readonly flats: number;
  private readonly counts = new Map<State, number>();

  constructor(
    private readonly networks: Networks,
    seed: State,
    private readonly options: TrackOptions,
  ) {
    this.samples = [seed];
    this.stable = options.stable;
    this.flats = curvaturesBelow(networks, seed, flatness(networks, seed.alpha));
    for (const side of options.sides ?? SIDES) this.extend(side, END.rough);
  }

  get from(): number {
    return this.samples[0].alpha;
  }

  get to(): number {
    return lastOf(this.samples).alpha;
  }

  private end(side: Side): State {
    return side > 0 ? lastOf(this.samples) : this.samples[0];
  }

  /** The state at α on the same branch as `near`, whatever its stability. */
  private continued(near: State, alpha: number): State | undefined {
    const { networks } = this;
    const state = minimize(networks, near, alpha, 0);
    if (!state) return undefined;
    const change = distance(state, near);
    if (change > LARGEST_CHANGE) return undefined;
    if (asymmetry(networks, state) < asymmetry(networks, near)) {
      // Branches merge with a jump, or where a curvature vanishes. Elsewhere a difference has become too small to see.
      const step = Math.abs(alpha / near.alpha - 1) + flatness(networks, alpha);
      const jumps = !this.flats && change > EQUAL + SMOOTH * step;
      if (jumps || curvaturesBelow(networks, near, MERGING * step) > this.flats) return undefined;
    }
    return this.options.resizes ? resized(networks, state) : state;
  }

  private advance(side: Side, alpha: number): boolean {
    const state = this.continued(this.end(side), alpha);
    if (!state || this.options.isTaken(state) || !wayDown(this.networks, state) !== this.stable) return false;
    this.samples[side > 0 ? "push" : "unshift"](state);
    return true;
  }

  /** Steps along the grid, and bisects toward a step that fails. That step is tried again once it is short. */
  private extend(side: Side, tolerance: number): void {
    const { grid } = this.options;
    for (let gains = 0, steps = 0; ; steps++) {
      const { alpha } = this.end(side);
      if (steps === MOST_STEPS) lost(alpha);
      const limit = this.limits.get(side);
      const isShort = limit !== undefined && Math.abs(limit - alpha) < tolerance * alpha;
      const target = limit ?? (side > 0 ? grid.find((each) => each > alpha) : grid.findLast((each) => each < alpha));
      if (target === undefined) return;
      const next = limit === undefined || isShort || gains === 2 ? target : (alpha + target) / 2;
      if (this.advance(side, next)) {
        gains++;
        if (next === target) this.limits.delete(side);
      } else {
        if (isShort) return;
        gains = 0;
        this.limits.set(side, next);
      }
    }
  }

  /** Narrows one end as far as rounding allows. */
  sharpen(side: Side): void {
    const limit = this.limits.get(side);
    if (limit !== undefined && Math.abs(limit / this.end(side).alpha - 1) > END.sharp) this.extend(side, END.sharp);
  }

  /** The state just past one end, if only its stability changes there. */
  beyond(side: Side): State | undefined {
    this.sharpen(side);
    const limit = this.limits.get(side);
    return limit === undefined ? undefined : this.continued(this.end(side), limit);
  }

  covers(alpha: number): boolean {
    for (const side of SIDES) {
      const past = side * (alpha / this.end(side).alpha - 1);
      if (past > 0 && past < END.doubt) this.sharpen(side);
    }
    return alpha >= this.from && alpha <= this.to;
  }

  /** Whether a state is on this track. F is concave in α, so most states are told apart without solving. */
  holds(state: State): boolean {
    const { networks } = this;
    const { alpha, freeEnergy } = state;
    if (alpha < this.from || alpha > this.to) return false;
    const [below, above] = this.around(alpha);
    const gain = networks.K * (alpha - below.alpha);
    const excess = freeEnergy - below.freeEnergy;
    const slack = resolution(networks, alpha);
    return (
      excess < gain * below.epsilon + slack &&
      excess > gain * above.epsilon - slack &&
      isSame(networks, state, this.at(alpha))
    );
  }

  /** The samples on each side of α. Beyond an end, both are that end. */
  private around(alpha: number): [State, State] {
    const above = this.samples.find((sample) => sample.alpha >= alpha) ?? this.end(1);
    return [this.samples.findLast((sample) => sample.alpha <= alpha) ?? above, above];
  }

  at(alpha: number): State {
    const [below, above] = this.around(alpha);
    if (below.alpha === alpha) return below;
    if (below === above) return minimize(this.networks, below, alpha) ?? lost(alpha);
    const share = (1 / alpha - 1 / below.alpha) / (1 / above.alpha - 1 / below.alpha);
    const { layout, x } = below;
    const between = layout === above.layout && { layout, x: x.map((value, e) => value + share * (above.x[e] - value)) };
    const states = (between ? [between] : [below, above]).flatMap((start) => {
      const state = minimize(this.networks, start, alpha, 0) ?? (between && minimize(this.networks, start, alpha));
      if (!state || (!between && distance(state, start) > LARGEST_CHANGE)) return [];
      return this.options.resizes ? resized(this.networks, state) : state;
    });
    if (states.length) {
      // F need not be convex in the sizes, so the two samples can lead to different ones.
      const lowest = leastBy(states, ({ freeEnergy }) => freeEnergy);
      // New sizes are kept, since their well can be too shallow to be found again from afar.
      if (lowest.layout !== layout && lowest.layout !== above.layout) this.insert(lowest);
      return lowest;
    }
    if (between || above.alpha / below.alpha < 1 + END.sharp) lost(alpha);
    // The sizes of neither sample reach this far, so a nearer one is made.
    this.insert(this.at((below.alpha + alpha) / 2));
    return this.at(alpha);
  }

  private insert(state: State): void {
    const place = this.samples.findIndex(({ alpha }) => alpha >= state.alpha);
    if (this.samples[place] !== state) this.samples.splice(place, 0, state);
  }

  /** The unstable modes of one of its states. A saddle stays one at its very end, where the count is in doubt. */
  modesAt(state: State): number {
    if (this.stable) return 0;
    const count = (each: State): number => {
      if (!this.counts.has(each)) this.counts.set(each, Math.max(1, unstableModes(this.networks, each)));
      return this.counts.get(each) as number;
    };
    const [below, above] = this.around(state.alpha).map(count);
    return below === above ? below : Math.max(1, unstableModes(this.networks, state));
  }
}
