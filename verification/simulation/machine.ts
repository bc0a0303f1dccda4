import { lastOf, type Matrix, matrix } from "../../lib/arrays.js";
import { type Kernel, loadKernel } from "../../lib/kernel.js";
import { activationTable } from "../../theory/activations/activation-table.js";
import { teacherBiases, teacherWeights } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import bytes from "./kernel/index.wasm.js";
import { activate, coordinates, Divergence, RUN_STREAM, type Setting } from "./learner.js";
import type { RunStage } from "./protocol.js";

type Address =
  | "FIELDS"
  | "BIASES"
  | "SCHEDULE"
  | "UNITS"
  | "OUTPUTS"
  | "NORMS"
  | "TEACHERS"
  | "STUDENT_TABLE"
  | "TEACHER_TABLE"
  | "HEAP";
/** Does `count` pieces of work, or returns how many are left when it needs an activation outside its table. */
type Task = (count: number, resumed: boolean) => number;

/** The exports of kernel/index.as.ts. Vectors are given by their addresses. */
interface Functions extends Record<Address, WebAssembly.Global> {
  MOST_UNITS: WebAssembly.Global;
  seed(value: number, stream: number): void;
  uniform(): number;
  normal(): number;
  dot(a: number, b: number, bytes: number): number;
  setSizes(K: number, M: number, N: number): void;
  setRates(eta: number, etaOutput: number, etaBias: number, weightDecay: number): void;
  setRule(noise: number, spherical: boolean, hasBiases: boolean): void;
  followSchedule(): void;
  startChain(start: number, width: number, period: number): void;
  advanceChain: Task;
  startGeneralChain(blocks: number, spare: number, factors: number, mostFactors: number): void;
  setBatchAndDrift(batch: number, teacherFactor: number): void;
  advanceGeneralChain: Task;
  placeSet(P: number, width: number, examples: number, probe: number, force: number): void;
  drawExamples(count: number, resumed: boolean, end: number): number;
  passOver(count: number, resumed: boolean, end: number, withForce: boolean): number;
  takeEnergy(): number;
  startDescent(weights: number, work: number): void;
  advanceDescent: Task;
  readStudent(i: number, target: number): void;
}

/** A kernel that is set up for the networks of a plan. */
export interface Machine {
  functions: Functions;
  /** Arrays of doubles with these lengths, in the kernel's memory. They replace those of an earlier call. */
  allocate(lengths: readonly number[]): Float64Array[];
  /** Seeds a run, and writes the starting students into any `weights`, as K rows of equal width. */
  begin(seed: number, start: Overlaps, weights?: Float64Array): void;
  /** Goes on to a later stage, in which the students begin with the overlaps `Q`. */
  enter(stage: RunStage, Q: Matrix): void;
  /** The output weights and biases. */
  units(): Pick<Overlaps, "v" | "bias">;
  /** Puts other output weights and biases in place. */
  setUnits(state: Pick<Overlaps, "v" | "bias">): void;
  /** The overlaps of the students in `weights`. */
  overlaps(weights: Float64Array): Overlaps;
  /** Runs a task to its end. It has `perStudent` fields for each student, and then those of `teachers` teacher units. */
  drive(task: Task, count: number, perStudent: number, teachers: number): void;
  /** The same for steps of SGD, at the rates of the stage. */
  takeSteps(task: Task, count: number, teachers: number): void;
  /** Hands the memory on to the next machine. */
  release(): void;
}

/** The steps whose rates fit the kernel's SCHEDULE. */
const SCHEDULED_STEPS = 512;

// The memory of a large set is freed only by a garbage collection, so it is used again until then.
let idle: WeakRef<Kernel<Functions>> | undefined;

/** `room` is for the bytes of its learners' large arrays. */
export function createMachine(plan: Setting, room = plan.bytes): Machine {
  const { model, start, N } = plan;
  const { K, M } = model;
  const last = idle?.deref();
  const kernel = last && last.room >= room ? last : loadKernel<Functions>(bytes, room);
  idle = undefined;
  const { functions } = kernel;
  const most = functions.MOST_UNITS.value;
  if (K + M > most) throw new RangeError(`The simulator's kernel takes at most ${most} units, not ${K + M}.`);
  const view = (name: Address, length: number): Float64Array =>
    new Float64Array(kernel.reserve(0), functions[name].value, length);
  const rows = coordinates(model, start);
  const write = (name: Address, values: ArrayLike<number>): void => view(name, values.length).set(values);
  functions.setSizes(K, M, N);
  write("STUDENT_TABLE", activationTable(model.student));
  write("TEACHERS", matrix(M, M, (n, m) => rows[n][m]).flat());
  let [fields, units, outputs, biases, schedule]: Float64Array[] = [];
  let stage: RunStage | undefined;
  let taken = 0;

  const setStage = (next: RunStage): void => {
    const { eta, etaOutput, etaBias, weightDecay, noise, spherical, teacher } = next.model;
    functions.setRates(eta, etaOutput, etaBias, weightDecay);
    functions.setRule(noise, spherical, model.hasBiases);
    if (teacher !== stage?.model.teacher) write("TEACHER_TABLE", activationTable(teacher));
    outputs.set(teacherWeights(next.model), K);
    biases.set(teacherBiases(next.model), K);
    if (next.head) outputs.set(next.head);
    stage = next;
  };
  const holdNorms = (Q: Matrix): void =>
    write(
      "NORMS",
      Q.map((row, i) => row[i]),
    );
  const readUnits: Machine["units"] = () => ({
    v: start.v.map((_, i) => outputs[i]),
    ...(model.hasBiases && { bias: start.v.map((_, i) => biases[i]) }),
  });
  const setUnits: Machine["setUnits"] = ({ v, bias = v.map(() => 0) }) => {
    outputs.set(v);
    biases.set(bias);
  };

  const activateExactly = (perStudent: number, teachers: number, left: number): void => {
    const { student, teacher } = (stage as RunStage).model;
    for (let i = 0; i < perStudent * K + teachers; i++) {
      const unit = Math.floor(i / perStudent);
      const { value, slope } = activate(unit < K ? student : teacher, fields[i] + biases[unit], left);
      units[2 * i] = value;
      units[2 * i + 1] = slope;
    }
  };
  const drive: Machine["drive"] = (task, count, perStudent, teachers) => {
    for (let left = task(count, false); left > 0; left = task(left, true)) activateExactly(perStudent, teachers, left);
  };

  const scheduleSteps = ({ ratesAt }: RunStage, count: number): void => {
    for (let step = 0; step < count; step++) {
      const { eta, etaOutput, etaBias, weightDecay } = ratesAt(taken + step);
      schedule[4 * step] = eta;
      schedule[4 * step + 1] = etaOutput;
      schedule[4 * step + 2] = etaBias;
      schedule[4 * step + 3] = weightDecay;
    }
    functions.followSchedule();
  };

  return {
    ...{ functions, units: readUnits, setUnits, drive },
    allocate(lengths) {
      const starts = [functions.HEAP.value as number];
      for (const length of lengths) starts.push(lastOf(starts) + 64 * Math.ceil(length / 8));
      const buffer = kernel.reserve(lastOf(starts));
      [fields, units, outputs] = [view("FIELDS", 4 * most), view("UNITS", 8 * most), view("OUTPUTS", K + M)];
      [biases, schedule] = [view("BIASES", K + M), view("SCHEDULE", 4 * SCHEDULED_STEPS)];
      return lengths.map((length, i) => new Float64Array(buffer, starts[i], length));
    },
    begin(seed, own, weights) {
      functions.seed(seed, RUN_STREAM);
      setUnits(own);
      setStage(plan.stages[0]);
      holdNorms(own.Q);
      taken = 0;
      fields.fill(0);
      if (!weights) return;
      const students = (own === start ? rows : coordinates(model, own)).slice(M);
      weights.fill(0);
      for (let i = 0; i < K; i++) weights.set(students[i], (i * weights.length) / K);
    },
    enter(next, Q) {
      if (!stage?.model.spherical) holdNorms(Q);
      setStage(next);
    },
    overlaps(weights) {
      const width = weights.length / K;
      const address = (i: number): number => weights.byteOffset + 8 * i * width;
      const teacherOverlap = (i: number, n: number): number => {
        let total = 0;
        for (let j = 0; j <= n; j++) total += weights[i * width + j] * rows[n][j];
        return total;
      };
      return {
        Q: start.Q.map((row, i) => row.map((_, k) => functions.dot(address(i), address(k), 8 * width))),
        R: start.R.map((row, i) => row.map((_, n) => teacherOverlap(i, n))),
        ...readUnits(),
      };
    },
    takeSteps(task, count, teachers) {
      const scheduled = stage?.model.schedules && stage;
      const end = taken + count;
      while (taken < end) {
        const steps = Math.min(end - taken, scheduled ? SCHEDULED_STEPS : count);
        if (scheduled) scheduleSteps(scheduled, steps);
        taken += steps;
        try {
          drive(task, steps, 1, teachers);
        } catch (error) {
          throw error instanceof Divergence ? new Divergence(error.message, error.left + end - taken) : error;
        }
      }
    },
    release() {
      idle = new WeakRef(kernel);
    },
  };
}
