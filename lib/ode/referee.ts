import { LONGEST } from "./explicit.js";
import type { RateGauge } from "./stiffness.js";
import type { Course } from "./system.js";
import { type Meter, WORK } from "./work.js";

/** The evaluations that a step of odex takes at our tolerances, until they have been measured. */
const EXPLICIT_EVALUATIONS = 90;
/** BDF's price is measured over this many steps, which include a change of step and its inverse. */
const WINDOW = 12;
/** While BDF's step grows by more than this within a window, it is still starting up and its price means nothing. */
const STARTING = 1.8;
/** odex must promise to be this much cheaper, since BDF needs a new Jacobian and some short steps after it. */
const MARGIN = 1.5;
/** BDF gets cheaper as fast modes die out. It is tried again after this many steps of odex, doubled at each turn. */
const FIRST_PATIENCE = 2;
/** Then BDF keeps the course, so that one without end stalls there. */
const MOST_EXPLICIT_STEPS = 2000;

/**
 * Gives the course to the cheaper method. A price is the measured work per relaxation time 1/λ of the fastest mode.
 * odex's stays about the same, since λ limits its step, while BDF's falls as the solution smooths out.
 */
export class Referee {
  /** Whose turn it is. The first call of `nextTurn` gives it to BDF. */
  isExplicit = true;
  /** λ, as last measured. */
  fastest = 0;
  private explicitPrice: number;
  private stiffPrice = 0;
  private patience = FIRST_PATIENCE;
  private explicitSteps = 0;
  /** The steps of this turn. */
  private steps = 0;
  /** The work at which the present measurement began, and the length of the step before. */
  private mark = { work: 0, h: 0 };

  constructor(
    private readonly course: Course,
    private readonly meter: Meter,
    private readonly gauge: RateGauge,
    flowWork: number,
  ) {
    this.explicitPrice = (EXPLICIT_EVALUATIONS * (flowWork + WORK.extrapolation)) / LONGEST;
  }

  nextTurn(): void {
    this.isExplicit = !this.isExplicit && Number.isFinite(this.explicitPrice);
    this.steps = 0;
    this.measureRate();
    this.mark = { work: this.meter.work, h: 0 };
  }

  retireExplicit(): void {
    this.explicitPrice = Number.POSITIVE_INFINITY;
  }

  /** Whether the method that took a step of length `h` keeps its turn. */
  allows(h: number): boolean {
    this.steps++;
    return this.isExplicit ? this.allowsExplicit(h) : this.allowsStiff(h);
  }

  private allowsExplicit(h: number): boolean {
    const work = this.workSinceMark(h);
    this.explicitSteps++;
    // The first step of a turn is a cautious one, and says nothing of the price.
    if (this.steps === 1) return true;
    this.measureRate();
    this.explicitPrice = work / (h * this.fastest);
    if (this.explicitSteps >= MOST_EXPLICIT_STEPS) this.retireExplicit();
    if (this.explicitPrice > this.stiffPrice) return false;
    if (this.steps < this.patience) return true;
    this.patience *= 2;
    return false;
  }

  private allowsStiff(h: number): boolean {
    if (this.steps % WINDOW) return true;
    const isStarting = h > STARTING * this.mark.h;
    const pace = this.workSinceMark(h) / (WINDOW * h);
    if (isStarting) return true;
    const isBeaten = (): boolean => pace > MARGIN * this.explicitPrice * this.fastest;
    // λ is measured again before it decides a change of method, and otherwise ever more rarely.
    if (isBeaten() || Number.isInteger(Math.log2(this.steps / WINDOW))) this.measureRate();
    this.stiffPrice = pace / this.fastest;
    return !isBeaten();
  }

  /** Also moves the mark to the step just taken. */
  private workSinceMark(h: number): number {
    const work = this.meter.work - this.mark.work;
    this.mark = { work: this.meter.work, h };
    return work;
  }

  /** A mode that is slower than the rest of the course is long does not matter. */
  private measureRate(): void {
    const { y, time, end } = this.course;
    this.fastest = Math.max(this.gauge(y, time), LONGEST / (end - time));
  }
}
