// The diagram over all overlap matrices: from the search alone, or as what it adds to the site-symmetric diagram.

import { highest, lastOf, lowest, rising, tabulate } from "../../../lib/arrays.js";
import { ComputationError } from "../../../lib/errors.js";
import { type Branch, type BranchName, type Diagram, type Stability, statesAt } from "../branches.js";
import { FEW_ALPHAS } from "../curves.js";
import type { SiteState } from "../state.js";
import type { Transition } from "../transitions.js";
import { branchOf, describe, type SearchedState, siteOverlaps } from "./describe.js";
import { envelopeOf } from "./envelope.js";
import { hasManyUnits, ladder, ladderStart } from "./minima.js";
import { minimize } from "./minimize.js";
import type { Networks } from "./networks.js";
import { Pool } from "./pool.js";
import { isSame, relaxed, resolution } from "./stationary.js";
import type { Track } from "./track.js";

export type FoundState = SearchedState | (SearchedState & SiteState);

export interface Request {
  /** The given values of α. A few of them each get a search of their own. */
  asked: readonly number[];
  /** The α at which states will be read, once the transitions are known. */
  wanted(transitions: readonly Transition[]): number[];
  /** Called now and then with the fraction of the work that is done. */
  onProgress?: (fraction: number) => void;
}

/** The search ends where rounding would leave F, or the least variance, fewer digits than this. */
const MOST_ROUNDING = 1e-6;
/**
 * Branches are followed to this multiple of the α at which the weakest teacher is learned, or past the given α.
 * Many units keep dividing into more kinds as α grows, and each kind makes the search dearer.
 */
const END = { scales: 256, amongMany: 16, past: 1.25 };
/** Wide searches are made an octave apart from `first` to `last` times those α, and then at `far` times. */
const PROBES = { first: 0.5, last: 4, far: 16 };
/** A stretch narrower than this share of α is what rounding makes of the place where its branch is born. */
const SLIVER = 1e-5;
/** Within this share of α past a crossing, rounding can still hide which sizes are better. */
const RUNS_INTO = 1e-6;

const NAMES: BranchName[] = ["unspecialized", "specialized", "anti-specialized", "partly-specialized"];
const STABILITIES: Stability[] = ["global", "metastable", "unstable"];

/** The largest α of a search, to one digit. */
export function reachOf({ rounding, scales }: Networks): number {
  let [reach] = scales;
  while (rounding(2 * reach) < MOST_ROUNDING) reach *= 2;
  return Number(reach.toPrecision(1));
}

export function endOf(networks: Networks, alphas: readonly number[]): number {
  const scales = hasManyUnits(networks) && networks.K > networks.M ? END.amongMany : END.scales;
  const usual = Number((scales * networks.scales[1]).toPrecision(1));
  return Math.min(reachOf(networks), Math.max(usual, END.past * highest(alphas)));
}

function searchWidely(pool: Pool, { asked: alphas, onProgress }: Request, more: number[] = []): void {
  const [first, last] = pool.networks.scales;
  const octaves = Math.ceil(Math.log2((PROBES.last * last) / (PROBES.first * first)));
  const probes = [...tabulate(octaves + 1, (i) => PROBES.first * first * 2 ** i), PROBES.far * last];
  const asked = alphas.length > FEW_ALPHAS ? [lowest(alphas), highest(alphas)] : rising(alphas);
  const all = [...probes, ...more, ...asked].filter((alpha) => alpha > pool.grid[0] && alpha <= lastOf(pool.grid));
  for (const [i, alpha] of all.entries()) {
    pool.search(alpha);
    onProgress?.(i / all.length);
  }
}

/** At K = M, the branches on which one, two, … students have specialized and the others are alike. */
function addLadder(pool: Pool): void {
  const { networks } = pool;
  const { K, M, kinds, scales } = networks;
  if (K !== M || kinds.length > 1) return;
  for (const count of ladder(K).filter((count) => count < K - 1)) {
    const state = relaxed(networks, ladderStart(networks, count), Math.min(PROBES.last * scales[0], lastOf(pool.grid)));
    const isRung = state?.layout.groups.length === 4 && describe(networks, state).specialized === count;
    if (isRung) pool.addBranch(state);
  }
}

/** A branch is named for what it becomes as α grows. */
const nameOf = (networks: Networks, { samples }: Track): BranchName => branchOf(networks, lastOf(samples));

/** The branch of a track, with the stability that it has where it is not global. */
function branchFrom({ networks }: Pool, track: Track, alphas: readonly number[]): Branch<FoundState> {
  for (const alpha of alphas) track.covers(alpha);
  const at: Branch<FoundState>["at"] = (alpha) => {
    const state = track.at(alpha);
    return { ...siteOverlaps(networks, state), ...describe(networks, state), unstableModes: track.modesAt(state) };
  };
  const branch = nameOf(networks, track);
  return { branch, stability: track.stable ? "metastable" : "unstable", from: track.from, to: track.to, start: 1, at };
}

/** By name, then by the number of specialized students, and then the more stable first. */
function inOrder(branches: Branch<FoundState>[]): Branch<FoundState>[] {
  const ranked = branches.map((each) => ({ each, count: each.at(each.to).specialized }));
  const place = ({ branch }: Branch<FoundState>): number => NAMES.indexOf(branch);
  const standing = ({ stability }: Branch<FoundState>): number => STABILITIES.indexOf(stability);
  ranked.sort((a, b) => place(a.each) - place(b.each) || a.count - b.count || standing(a.each) - standing(b.each));
  return ranked.map(({ each }) => each);
}

const isWide = ({ from, to }: Track): boolean => to > from * (1 + SLIVER);

/** Whether one track has only run into another, which has other sizes of the same groups or the very same state. */
function onlyResizes({ networks, resizes }: Pool, transition: Transition, before: Track, after: Track): boolean {
  const { order, alphaC, alphaD } = transition;
  if (!resizes || order !== "first") return false;
  if (alphaD && alphaD < alphaC * (1 + RUNS_INTO)) return true;
  const past = alphaC * (1 + SLIVER);
  return before.covers(past) && after.covers(past) && isSame(networks, before.at(past), after.at(past));
}

/** The search's own diagram. */
export function searchedDiagram(networks: Networks, request: Request): Diagram<FoundState> {
  const pool = new Pool(networks, endOf(networks, request.asked), hasManyUnits(networks));
  const start = relaxed(networks, ladderStart(networks, 0), pool.grid[0]);
  if (!start) throw new ComputationError("The unspecialized state is not found at small α.");
  const origin = pool.addBranch(start);
  addLadder(pool);
  const end = lastOf(pool.grid);
  searchWidely(pool, request, [end / 4, end]);
  const { winners, transitions } = envelopeOf(pool, origin);
  for (const [i, transition] of transitions.entries()) {
    const next = winners[i + 1];
    const { groups } = describe(networks, next.at(Math.max(next.from, transition.alphaC)));
    transition.into = `${nameOf(networks, next)} ${groups}`;
  }
  const listed = transitions.filter((transition, i) => !onlyResizes(pool, transition, winners[i], winners[i + 1]));
  const alphas = request.wanted(listed);

  const branches = pool.tracks.flatMap((track): Branch<FoundState>[] => {
    if (!isWide(track) && !winners.includes(track)) return [];
    const whole = { ...branchFrom(pool, track, alphas), ...(track === origin && { from: 0 }) };
    const pieces: Branch<FoundState>[] = [];
    const add = (stability: Stability, from: number, to: number): void => {
      if (stability === "global" || to > from) pieces.push({ ...whole, stability, from, to });
    };
    // A branch that is born in a continuous transition is global from its start.
    let { from } = whole;
    if (transitions[winners.indexOf(track) - 1]?.order === "continuous") from = Number.POSITIVE_INFINITY;
    for (const [rank, winner] of winners.entries()) {
      if (winner !== track) continue;
      const [low, high] = [transitions[rank - 1]?.alphaC ?? 0, transitions[rank]?.alphaC ?? whole.to];
      add("metastable", from, low);
      add("global", low, high);
      from = high;
    }
    add(whole.stability, from, whole.to);
    return pieces;
  });
  return { transitions: listed, branches: inOrder(branches), junction: origin.to, notes: [] };
}

/** The site-symmetric diagram with the other branches that the search finds; undefined if one of those is ever global. */
export function extendedDiagram(
  networks: Networks,
  site: Diagram<SiteState>,
  request: Request,
): Diagram<SiteState | FoundState> | undefined {
  const pool = new Pool(networks, endOf(networks, request.asked), false, (alpha) => statesAt(site, alpha));
  addLadder(pool);
  searchWidely(
    pool,
    request,
    site.transitions.flatMap(({ order, alphaC }) => (order === "first" ? [alphaC] : [])),
  );
  const alphas = request.wanted(site.transitions);
  const isLowest = ({ alpha, freeEnergy }: Track["samples"][number]): boolean =>
    statesAt(site, alpha).every((state) => freeEnergy < state.freeEnergy - resolution(networks, alpha));
  if (pool.tracks.some(({ samples }) => samples.some(isLowest))) return undefined;
  const found = pool.tracks.filter(isWide).map((track) => branchFrom(pool, track, alphas));
  return { ...site, branches: [...site.branches, ...inOrder(found)] };
}

/** Whether no state with one, half, or all but two of the students specialized lies below this free energy. */
export function siteHolds(networks: Networks, alpha: number, freeEnergy: number): boolean {
  const { K } = networks;
  return rising([1, Math.floor(K / 2), Math.max(1, K - 2)]).every((count) => {
    const state = minimize(networks, ladderStart(networks, count), alpha);
    return !state || state.freeEnergy > freeEnergy - resolution(networks, alpha);
  });
}
