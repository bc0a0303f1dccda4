import { lastOf, matrix } from "../../lib/arrays.js";
import { type Kernel, loadKernel } from "../../lib/kernel.js";
import { teacherWeights } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { activationTable } from "./activation-table.js";
import bytes from "./kernel/index.wasm.js";
import { activate, coordinates, RUN_STREAM, type Setting } from "./learner.js";

type Address = "FIELDS" | "UNITS" | "OUTPUTS" | "NORMS" | "TEACHERS" | "STUDENT_TABLE" | "TEACHER_TABLE" | "HEAP";
/** Does `count` pieces of work, or returns how many are left when it needs an activation outside its table. */
type Task = (count: number, resumed: boolean) => number;

/** The exports of kernel/index.as.ts. Vectors are given by their addresses. */
interface Functions extends Record<Address, WebAssembly.Global> {
  seed(value: number, stream: number): void;
  uniform(): number;
  normal(): number;
  dot(a: number, b: number, bytes: number): number;
  setSizes(K: number, M: number, N: number): void;
  setRule(eta: number, etaOutput: number, weightDecay: number, noise: number, spherical: boolean): void;
  startChain(start: number, width: number, period: number): void;
  advanceChain: Task;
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
  /** Seeds a run, and writes the starting students into `weights`, as K rows of equal width. */
  begin(seed: number, start: Overlaps, weights: Float64Array): void;
  /** The overlaps of the students in `weights`. */
  overlaps(weights: Float64Array): Overlaps;
  /** Runs a task to its end. Its fields are those of `students` student units, and then of `teachers` teacher units. */
  drive(task: Task, count: number, students: number, teachers: number): void;
  /** Hands the memory on to the next machine. */
  release(): void;
}

// The memory of a large set is freed only by a garbage collection, so it is used again until then.
let idle: WeakRef<Kernel<Functions>> | undefined;

export function createMachine(plan: Setting): Machine {
  const { model, start, N } = plan;
  const { K, M } = model;
  const last = idle?.deref();
  const kernel = last && last.room >= plan.bytes ? last : loadKernel<Functions>(bytes, plan.bytes);
  idle = undefined;
  const { functions } = kernel;
  const view = (name: Address, length: number): Float64Array =>
    new Float64Array(kernel.reserve(0), functions[name].value, length);
  const rows = coordinates(model, start);
  const write = (name: Address, values: ArrayLike<number>): void => view(name, values.length).set(values);
  functions.setSizes(K, M, N);
  functions.setRule(model.eta, model.etaOutput, model.weightDecay, model.noise, model.spherical);
  write("STUDENT_TABLE", activationTable(model.student));
  write("TEACHER_TABLE", activationTable(model.teacher));
  write("TEACHERS", matrix(M, M, (n, m) => rows[n][m]).flat());
  write(
    "NORMS",
    start.Q.map((row, i) => row[i]),
  );
  let [fields, units, outputs]: Float64Array[] = [];

  const activateExactly = (students: number, teachers: number, left: number): void => {
    for (let i = 0; i < students + teachers; i++) {
      const { value, slope } = activate(i < students ? model.student : model.teacher, fields[i], left);
      units[2 * i] = value;
      units[2 * i + 1] = slope;
    }
  };

  return {
    functions,
    allocate(lengths) {
      const starts = [functions.HEAP.value as number];
      for (const length of lengths) starts.push(lastOf(starts) + 64 * Math.ceil(length / 8));
      const buffer = kernel.reserve(lastOf(starts));
      [fields, units, outputs] = [view("FIELDS", 512), view("UNITS", 1024), view("OUTPUTS", K + M)];
      return lengths.map((length, i) => new Float64Array(buffer, starts[i], length));
    },
    begin(seed, own, weights) {
      const students = (own === start ? rows : coordinates(model, own)).slice(M);
      functions.seed(seed, RUN_STREAM);
      outputs.set([...own.v, ...teacherWeights(model)]);
      fields.fill(0);
      weights.fill(0);
      for (let i = 0; i < K; i++) weights.set(students[i], (i * weights.length) / K);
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
        v: start.v.map((_, i) => outputs[i]),
      };
    },
    drive(task, count, students, teachers) {
      for (let left = task(count, false); left > 0; left = task(left, true)) activateExactly(students, teachers, left);
    },
    release() {
      idle = new WeakRef(kernel);
    },
  };
}
