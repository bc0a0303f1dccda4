import type { Slopes } from "../activations/activation.js";
import type { UniformModel } from "../model/start.js";
import { blurOf } from "./chart.js";
import { representativeFields } from "./symmetric-fields.js";

/**
 * Site-symmetric variables, or their rates of change. The differences Δ = R − S and E = Q − C are variables of their
 * own, so that they keep their digits however small they are, and stay zero if they start so.
 */
export interface SiteState {
  S: number;
  C: number;
  Delta: number;
  E: number;
  v: number;
}

const emptySiteState = (): SiteState => ({ S: 0.5, C: 0.5, Delta: 0.5, E: 0.5, v: 0.5 });
const emptySlopes = (): Slopes => ({ J: 0.5, H: 0.5 });

/** The general ODEs with each distinct term counted by its multiplicity. K = M, or else Δ = 0. */
export class SymmetricFlow {
  readonly rate = emptySiteState();
  /** The size of the terms that make up each rate, which sets its rounding noise. */
  readonly size = emptySiteState();
  /** (dΔ/dt)/Δ, which at Δ = 0 is the escape rate. */
  growth = 0.5;
  growthSize = 0.5;
  private readonly atQ = emptySlopes();
  private readonly atC = emptySlopes();
  private readonly atR = emptySlopes();
  private readonly atS = emptySlopes();
  private readonly fields: ReturnType<typeof representativeFields>;
  private readonly fourPoint: Float64Array;

  /** `areIdentical` promises E = 0. */
  constructor(
    private readonly model: UniformModel,
    private readonly areIdentical: boolean,
  ) {
    this.fields = representativeFields(model, areIdentical ? 1 : 2);
    this.fourPoint = new Float64Array(areIdentical ? 1 : 2);
  }

  evaluate({ S, C, Delta, E, v }: SiteState, isFull: boolean): void {
    const { K, M, T, a, eta, etaOutput, noise, weightDecay, spherical, averages } = this.model;
    const { rate, size, atQ, atC, atR, atS, fourPoint } = this;
    const [R, Q, t, u] = [S + Delta, C + E + blurOf(this.model), T.diagonal, T.offDiagonal];
    averages.students.slopes(Q, Q, Q, atQ);
    averages.students.slopes(Q, Q, this.areIdentical ? Q : C, atC);
    averages.mixed.slopes(Q, t, R, atR);
    averages.mixed.slopes(Q, t, S, atS);
    const pull = eta * v;
    const h = a * (atR.H + (M - 1) * atS.H) - v * (atQ.H + (K - 1) * atC.H);
    const isClose = Math.abs(Delta) < 0.02 * (Math.sqrt(Q * t) - Math.abs(S));
    const secant = isClose ? this.meanCurvature(Q, S, Delta) : Delta && (atR.J - atS.J) / Delta;
    const alike = pull * (h - v * (atQ.J - atC.J)) - weightDecay;
    const together = pull * (h - v * (atQ.J + (K - 1) * atC.J)) - weightDecay;
    this.growth = alike + pull * a * secant * (t - u);
    rate.S = together * S + pull * (a * (atR.J * u + atS.J * (t + (M - 2) * u)) - v * atC.J * Delta);
    rate.C = 2 * (together * C + pull * (a * ((atR.J + (M - 1) * atS.J) * S + atS.J * Delta) - v * atC.J * E));
    rate.E = 2 * (alike * E + pull * a * secant * Delta * Delta);

    const terms = Math.abs(pull * v) * (atQ.J + K * Math.abs(atC.H)) + Math.abs(pull * a * M * atS.H) + weightDecay;
    this.growthSize = terms;
    const all = terms + Math.abs(pull * v * K * atC.J) + Math.abs(pull * a * M * atS.J);
    size.Delta = terms * Math.abs(Delta) + Math.abs(pull * a * t * (isClose ? secant * Delta : 2 * atR.J));
    size.S = all * (Math.abs(S) + Math.abs(u)) + Math.abs(pull * a * atS.J * t);
    size.C = 2 * all * (Math.abs(C) + Math.abs(S)) + 2 * terms * Math.abs(E);
    size.E = 2 * (terms * Math.abs(E) + size.Delta * Math.abs(Delta));
    if (this.model.order === "full") {
      const means = K * v * averages.studentMean(Q);
      const squaredError =
        means * means + K * v * v * atQ.J * (Q + K * Math.abs(C)) + M * a * a * (t + M * Math.abs(u));
      size.C += pull * pull * atQ.J * squaredError;
      size.E += pull * pull * atQ.J * squaredError;
    }

    if (isFull) {
      averages.fourPoint(this.fields(R, S, Q, this.areIdentical ? Q : C, v), fourPoint);
      const cross = fourPoint[fourPoint.length - 1];
      rate.C += pull * pull * (cross + noise * noise * atC.J);
      rate.E += pull * pull * (fourPoint[0] - cross + noise * noise * (atQ.J - atC.J));
    }
    if (etaOutput) {
      const { students, mixed } = averages;
      const mean = averages.studentMean(Q);
      const teacher =
        mixed.covariance(Q, t, R) + (M - 1) * mixed.covariance(Q, t, S) + M * mean * averages.teacherMean(t);
      const student = students.covariance(Q, Q, Q) + (K - 1) * students.covariance(Q, Q, C) + K * mean * mean;
      rate.v = etaOutput * (a * teacher - v * student);
      size.v = etaOutput * (Math.abs(a * teacher) + Math.abs(v * student));
    }
    if (spherical) {
      const swelling = (rate.C + rate.E) / (2 * Q);
      this.growth -= swelling;
      rate.S -= swelling * S;
      rate.C = (rate.C * E - rate.E * C) / Q;
      rate.E = -rate.C;
      size.Delta += ((size.C + size.E) * Math.abs(Delta)) / Q;
    }
    rate.Delta = Delta && this.growth * Delta;
  }

  /** (J(R) − J(S))/Δ without the subtraction: the mean of ∂J/∂c by Gauss's three-point rule. */
  private meanCurvature(Q: number, S: number, Delta: number): number {
    const { T, averages } = this.model;
    const [middle, offset] = [S + Delta / 2, Delta * Math.sqrt(0.15)];
    const central = averages.mixed.curvature(Q, T.diagonal, middle);
    if (Math.abs(Delta) < 1e-8 * Math.sqrt(Q * T.diagonal)) return central;
    const sides =
      averages.mixed.curvature(Q, T.diagonal, middle - offset) +
      averages.mixed.curvature(Q, T.diagonal, middle + offset);
    return (8 * central + 5 * sides) / 18;
  }
}
