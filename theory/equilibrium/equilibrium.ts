import { distinct, type Matrix } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { checkResultSize, DEFAULT_POINTS, type Result, single, valuesOf } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import {
  type Branch,
  type Diagram,
  diagramOf,
  type Label,
  phasesOf,
  statesAt,
  type Thermodynamics,
} from "./branches.js";
import { type Curves, closeUpOf, curvesFor } from "./curves.js";
import type { Kernel } from "./kernel.js";
import { type LandscapePoint, landscapePoints } from "./landscape.js";
import type { PhaseTable } from "./phase-table.js";
import { matricesOf, type SearchedState } from "./search/describe.js";
import { type FoundState, type Request, siteHolds } from "./search/diagram.js";
import { echoAlpha, type Solved, solveAt } from "./setting.js";
import {
  equilibriumDiagram,
  networksFor,
  type Search,
  type Setup,
  type Solution,
  setupOf,
  siteAttempt,
  siteKernel,
  siteNotes,
  siteOnly,
  siteSolutions,
} from "./solve.js";
import type { SiteState } from "./state.js";

/** A state without site symmetry. `Q` and `R` are left out where they would be too large; `blocks` always holds them. */
export type MatrixState = SearchedState & { Q?: Matrix; R?: Matrix };
type AnyState = SiteState | FoundState | MatrixState;
export type EquilibriumState = Label & AnyState;
export type SiteEquilibriumState = Label & SiteState;
/** A point of a curve has no matrices and no blocks. */
export type CurveState = SiteState | Omit<SearchedState, "blocks">;

export interface EquilibriumStates<State = AnyState> extends Result, Solved<State> {
  alphaDefinition: string;
  /** Null where no state comes from a search. */
  search: Search | null;
}

export interface EquilibriumResult<State = AnyState> extends EquilibriumStates<State> {
  curves: Curves<CurveState>;
  /** The curves around a narrow first-order transition, unless a single α was given. */
  closeUp: Curves<CurveState> | null;
  /** At a single α, where the transitions are between site-symmetric states: the `points` of its landscape. */
  landscape: LandscapePoint[] | null;
}

/** What `symmetry: "site"` gives. */
export type SiteEquilibrium = EquilibriumResult<SiteState>;

export interface Landscape extends EquilibriumStates<SiteState> {
  /** The lowest site-symmetric free energy at each Δ = R − S, in rising order. The `states` are its stationary points. */
  points: LandscapePoint[];
}

export interface EquilibriumPhases extends Result, PhaseTable<{ K: number }, AnyState> {
  alphaDefinition: string;
}

type Options = Pick<Request, "onProgress">;

const alphaDefinition = "α = βP/(KN)";
/** A result holds whole matrices up to this many numbers in all, which are some 20 MB of JSON. */
const MOST_ENTRIES = 1e6;
/** About the numbers in the states at one α. */
const NUMBERS_PER_ALPHA = { site: 40, searched: 400 };

/** The branches of the high-temperature free energy among the site-symmetric states at one K. */
export function siteDiagram(kernel: Kernel, K: number): Diagram<SiteState> {
  return diagramOf(siteSolutions(kernel, K));
}

function noiseNotes({ noise }: Experiment): string[] {
  return noise > 0
    ? ["As β → 0 label noise changes no state. It only adds α·noise²/2 per hidden unit to the free energy."]
    : [];
}

/** Label noise adds noise²/2 to the training error of every state. At K = ∞ the free energy is that of one unit. */
function noiseTerm({ noise }: Experiment, K: number, alpha: number): number {
  return (alpha * (Number.isFinite(K) ? K : 1) * noise ** 2) / 2;
}

function mapStates<From, To>(
  diagram: Diagram<From>,
  change: (state: ReturnType<Branch<From>["at"]>, alpha: number) => ReturnType<Branch<To>["at"]>,
): Diagram<To> {
  // The stretches of one branch are known by their common `at`.
  const changed = cached(
    diagram.branches.length,
    (at: Branch<From>["at"]) => (alpha: number) => change(at(alpha), alpha),
  );
  return { ...diagram, branches: diagram.branches.map((branch) => ({ ...branch, at: changed(branch.at) })) };
}

/** The solvers leave the noise out, since it would only cost their differences of F digits. */
function withNoise<State extends Thermodynamics>(diagram: Diagram<State>, experiment: Experiment, K: number) {
  return mapStates<State, State>(diagram, (state, alpha) => ({
    ...state,
    freeEnergy: state.freeEnergy + noiseTerm(experiment, K, alpha),
  }));
}

function solutionOf(experiment: Experiment, setup: Setup, onProgress: Options["onProgress"]): Solution {
  const solution = equilibriumDiagram(experiment, setup, onProgress);
  return { ...solution, diagram: withNoise(solution.diagram, experiment, setup.K) };
}

function landscapeOf(experiment: Experiment, kernel: Kernel, K: number, wells: SiteEquilibriumState[], count: number) {
  const term = noiseTerm(experiment, K, wells[0].alpha);
  return landscapePoints(kernel, K, wells, count).map((point) => ({ ...point, freeEnergy: point.freeEnergy + term }));
}

function oneSetup(experiment: Experiment): Setup {
  if (valuesOf(experiment, "K").length > 1) {
    throw new InputError("K: takes one value here. A list of K gives the phase diagram, from equilibriumPhases.");
  }
  return setupOf(experiment, single(experiment, "K"));
}

/** The states at each α, with matrices for those without site symmetry if all fit into `room` numbers. */
function statesOf({ diagram, alphas, networks }: Solution, room = MOST_ENTRIES) {
  const states: EquilibriumState[] = alphas.flatMap((alpha) => statesAt(diagram, alpha));
  const bare = states.filter((state): state is Label & MatrixState => !("S" in state));
  if (!networks || !bare.length) return { states, notes: [] };
  const { K, M } = networks;
  if (K + M > LIMITS.fields || bare.length * K * (K + M) > room) {
    return {
      states,
      notes: ["The matrices Q and R would be too large to list. Each state's blocks hold all their values."],
    };
  }
  for (const state of bare) Object.assign(state, matricesOf(networks, state.blocks));
  return { states, notes: [] };
}

function solve(input: ExperimentInput, { onProgress }: Options) {
  const experiment = parseExperiment(input);
  const setup = oneSetup(experiment);
  const { symmetry } = experiment;
  const solution = solutionOf(experiment, setup, onProgress);
  const { diagram, search } = solution;
  const { states, notes } = statesOf(solution);
  const [transition = null, ...laterTransitions] = diagram.transitions;
  const result: EquilibriumStates = {
    experiment: { ...setup.echo, ...(symmetry && { symmetry }), ...echoAlpha(experiment) },
    ...{ version, notes: [...diagram.notes, ...noiseNotes(experiment), ...notes], alphaDefinition },
    ...{ transition, laterTransitions, states, search },
  };
  return { ...solution, experiment, K: setup.K, result };
}

/** `equilibrium` without the curves of its figure. */
export function equilibriumStates(input: ExperimentInput, options: Options = {}): EquilibriumStates {
  return solve(input, options).result;
}

function solveSite(input: ExperimentInput, subject: string) {
  const experiment = parseExperiment(input);
  const setup = oneSetup(experiment);
  const { K, echo } = setup;
  const kernel = siteKernel(setup, subject);
  const diagram = withNoise(siteDiagram(kernel, K), experiment, K);
  const result: EquilibriumStates<SiteState> = {
    experiment: { ...echo, symmetry: "site", ...echoAlpha(experiment) },
    ...{ version, notes: [...siteNotes(kernel, K), ...diagram.notes, ...noiseNotes(experiment)], alphaDefinition },
    ...{ ...solveAt(experiment, diagram), search: null },
  };
  return { K, kernel, result };
}

/** The site-symmetric states alone, which take no search. */
export function siteStates(input: ExperimentInput): EquilibriumStates<SiteState> {
  return solveSite(input, "a site-symmetric state").result;
}

function withoutBlocks(diagram: Solution["diagram"]): Diagram<CurveState> {
  return mapStates<SiteState | FoundState, CurveState>(diagram, (state) => {
    if (!("blocks" in state)) return state;
    const { blocks: _, ...rest } = state;
    return rest;
  });
}

/**
 * High-temperature equilibrium at one K: the branches at each α = βP/(KN), and the transitions.
 *
 * @example equilibrium({ activation: "erf", K: 5, alpha: 50 }).transition // α_c = 45.9137…
 */
export function equilibrium(input: ExperimentInput & { symmetry: "site" }): SiteEquilibrium;
export function equilibrium(input: ExperimentInput, options?: Options): EquilibriumResult;
export function equilibrium(input: ExperimentInput, options: Options = {}): EquilibriumResult {
  const { experiment, K, kernel, diagram, result } = solve(input, options);
  const alphas = valuesOf(experiment, "alpha");
  const wells = result.states.filter((state): state is Label & SiteState => "S" in state);
  const landscape = kernel && alphas.length === 1 ? landscapeOf(experiment, kernel, K, wells, DEFAULT_POINTS) : null;
  const plain = withoutBlocks(diagram);
  return {
    ...result,
    curves: curvesFor(plain, alphas),
    closeUp: alphas.length === 1 ? null : closeUpOf(plain),
    landscape,
  };
}

/**
 * The free energy of site-symmetric states against Δ = R − S at one α, minimized over the other two order parameters.
 *
 * @example landscape({ activation: "relu", K: 5, alpha: 17 }).points
 */
export function landscape(input: ExperimentInput): Landscape {
  const given = parseExperiment(input);
  for (const key of ["K", "alpha"] as const) single(given, key);
  const { K, kernel, result } = solveSite(input, "the landscape");
  const { points: count = DEFAULT_POINTS } = given;
  const points = landscapeOf(given, kernel, K, result.states, count);
  return { ...result, experiment: { ...result.experiment, points: count }, points };
}

/** The transitions of the site-symmetric solver, unless a quick search finds a lower state at one of them. */
function quickPhases(
  experiment: Experiment,
  setup: Setup,
): { transitions: Diagram<SiteState>["transitions"]; notes: string[] } | undefined {
  const { K, obstacle } = setup;
  const reason = siteOnly(experiment, setup);
  if (obstacle && !reason) return undefined;
  const kernel = siteKernel(setup, reason ?? "");
  const solve = () => phasesOf(siteSolutions(kernel, K));
  const phases = reason ? solve() : siteAttempt(solve);
  if (!phases) return undefined;
  const { transitions, winners } = phases;
  const holds = (alpha: number, i: number): boolean =>
    siteHolds(networksFor(setup), alpha, winners[i].at(alpha).freeEnergy);
  if (!reason && !transitions.every(({ order, alphaC }, i) => order === "continuous" || holds(alphaC, i)))
    return undefined;
  const searched =
    "At K = M the search for states without site symmetry was short: a few partly specialized ones at each α_c.";
  return { transitions, notes: [...siteNotes(kernel, K), ...(reason ? [] : [searched])] };
}

/**
 * The phase diagram in (α, K): the transitions at each K of a list, and the states too if α is given.
 *
 * @example equilibriumPhases({ activation: "erf", K: "2:20" }).transitions
 */
export function equilibriumPhases(input: ExperimentInput, { onProgress }: Options = {}): EquilibriumPhases {
  const experiment = parseExperiment(input);
  const { K, M, alpha, symmetry } = experiment;
  const [sizes, alphas] = [valuesOf(experiment, "K"), valuesOf(experiment, "alpha")];
  if (!sizes.length) throw new InputError("K: is required, and has no default.");
  checkResultSize(NUMBERS_PER_ALPHA[symmetry === "site" ? "site" : "searched"] * sizes.length * alphas.length, [
    "K",
    "alpha",
  ]);
  const follows = M === undefined || String(M) === String(K);
  const setups = sizes.map((size) => setupOf(experiment, size, follows ? size : single(experiment, "M")));
  const table: PhaseTable<{ K: number }, AnyState> = { transitions: [], states: [], notes: [] };
  for (const [i, setup] of setups.entries()) {
    const report = (share: number): void => onProgress?.((i + share) / setups.length);
    const quick = alphas.length ? undefined : quickPhases(experiment, setup);
    const solution = quick ? undefined : solutionOf(experiment, setup, report);
    const { transitions, notes } = quick ?? (solution as Solution).diagram;
    const listed =
      solution && alphas.length ? statesOf(solution, MOST_ENTRIES / setups.length) : { states: [], notes: [] };
    for (const transition of transitions) table.transitions.push({ K: setup.K, ...transition });
    for (const state of listed.states) table.states.push({ K: setup.K, ...state });
    table.notes = distinct([...table.notes, ...notes, ...listed.notes]);
  }
  const { M: _, ...echo } = Object.assign({}, ...setups.map((setup) => setup.echo)) as ExperimentInput;
  return {
    experiment: {
      ...echo,
      K,
      ...(!follows && { M }),
      ...(symmetry && { symmetry }),
      ...(alpha !== undefined && { alpha }),
    },
    ...{ version, notes: [...table.notes, ...noiseNotes(experiment)], alphaDefinition },
    ...{ transitions: table.transitions, states: table.states },
  };
}
