import { rising, tabulate } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import type { Thermodynamics } from "../branches.js";
import type { State } from "./free-energy.js";
import { searchMinima } from "./minima.js";
import type { Networks } from "./networks.js";
import { wayDown } from "./stability.js";
import { isSame } from "./stationary.js";
import { SIDES, Track } from "./track.js";

/** Of the minima that one search meets, only this many of the lowest are followed. */
const MOST_FOLLOWED = 8;
/** Far more than the searches at all their α add, unless each transition keeps leading to others. */
const MOST_TRACKS = 400;
/** The grid has this many steps to an octave of α near the transitions, and one elsewhere. */
const DENSE = { steps: 4, below: 4, above: 8 };
/** The grid starts this far below the first transition. There the entropy makes F convex. */
const LOWEST = 2 ** -10;
/** A branch whose stability changes more often is taken to be lost in rounding. */
const MOST_CHANGES = 6;

function gridOf({ scales: [first, last] }: Networks, end: number): number[] {
  const steps = DENSE.steps * Math.ceil(Math.log2(end / (first * LOWEST)));
  const all = tabulate(steps, (i) => first * LOWEST * 2 ** (i / DENSE.steps));
  const isDense = (alpha: number): boolean => alpha > first / DENSE.below && alpha < last * DENSE.above;
  return rising([...all.filter((alpha, i) => alpha < end && (i % DENSE.steps === 0 || isDense(alpha))), end]);
}

/** The branches that searches at several α have met, each followed as far as `end`. */
export class Pool {
  readonly tracks: Track[] = [];
  readonly grid: number[];
  private searches = 0;

  /** `resizes` is that of a `Track`. The states that are `known` at each α are left out. */
  constructor(
    readonly networks: Networks,
    end: number,
    readonly resizes: boolean,
    private readonly known: (alpha: number) => Thermodynamics[] = () => [],
  ) {
    this.grid = gridOf(networks, end);
  }

  private statesAt(alpha: number): State[] {
    return this.tracks.filter((track) => track.stable && track.covers(alpha)).map((track) => track.at(alpha));
  }

  /** Adds the whole branch of a state, also where it is a saddle. */
  addBranch(seed: State): Track {
    const options = { grid: this.grid, resizes: false, isTaken: () => false };
    const first = new Track(this.networks, seed, { ...options, stable: !wayDown(this.networks, seed) });
    this.tracks.push(first);
    for (const side of SIDES) {
      for (let [track, changes] = [first, 0]; changes < MOST_CHANGES; changes++) {
        const next = track.beyond(side);
        if (!next) break;
        track = new Track(this.networks, next, { ...options, stable: !track.stable, sides: [side] });
        this.tracks.push(track);
      }
    }
    return first;
  }

  /** Adds the range on which a minimum stays one. */
  private addMinimum(seed: State): void {
    const { networks, grid, resizes } = this;
    if (this.tracks.length >= MOST_TRACKS) {
      throw new ComputationError(
        `The search stops near α = ${formatNumber(seed.alpha)}: there are over ${MOST_TRACKS} branches.`,
      );
    }
    const earlier = this.tracks.filter(({ stable }) => stable);
    const met = new Set<Track>();
    const isTaken = (state: State): boolean => earlier.some((other) => other.holds(state) && met.add(other));
    const track = new Track(networks, seed, { grid, stable: true, resizes, isTaken });
    // A track that this one runs into may have ended only at a bend too tight for its steps.
    for (const other of met) for (const side of SIDES) other.sharpen(side);
    if (![...met].some((other) => other.holds(seed))) this.tracks.push(track);
  }

  /** Searches at one α, around the given states or else widely, and follows what is new. Returns whether there was any. */
  search(alpha: number, around?: readonly State[]): boolean {
    const { networks, resizes } = this;
    const held = this.statesAt(alpha);
    const stream = around ? undefined : this.searches++;
    const minima = searchMinima(networks, alpha, { from: [...held, ...(around ?? [])], stream, resizes });
    const known = this.known(alpha);
    const fresh = minima
      .slice(0, MOST_FOLLOWED)
      .filter((state) => ![...held, ...known].some((other) => isSame(networks, state, other)));
    for (const seed of fresh) this.addMinimum(seed);
    return fresh.length > 0;
  }
}
