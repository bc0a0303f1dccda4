import { dot, matrix, sum, tabulate } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import { errorFunction } from "../../theory/model/error.js";
import { teacherWeights } from "../../theory/model/model.js";
import { teacherFirstCovariance } from "../../theory/model/overlaps.js";
import { createPlain } from "./plain/plain.js";
import { planSimulation } from "./plan.js";
import { runJobs } from "./run.js";

export const lastPoints = (runs) => runs.map(({ points }) => points.at(-1));

/** The runs of the plain simulator, also of a model that the kernels know. */
export function plainRuns(input, keepsWeights?) {
  const plan = planSimulation({ runs: 1, ...input });
  const learners = { create: (P) => createPlain(plan, P, keepsWeights), release() {} };
  return [...runJobs(plan, plan.jobs, learners)].filter((event) => event.points);
}

/** The last states of the plain simulator on all N weights, which it does not otherwise keep on-line. */
export const onWeights = (input) => lastPoints(plainRuns(input, true));

/** The model's definition in plain code, on N weights of norm √N, as the Gibbs sampler's independent check. */
export function plainNetworks({ model, start, N, jobs }, random) {
  const { K, M, student, teacher } = model;
  const rows = cholesky(teacherFirstCovariance(model, start));
  const vectors = rows.map((row) => tabulate(N, (j) => Math.sqrt(N) * (row[N - 1 - j] ?? 0)));
  const [teachers, a] = [vectors.slice(0, M), teacherWeights(model)];
  const fields = (weights, input) => weights.map((w) => dot(w, input) / Math.sqrt(N));
  const example = () => {
    const input = tabulate(N, random.normal);
    return { input, label: dot(a, fields(teachers, input).map(teacher.value)) + model.noise * random.normal() };
  };
  const error = (w, v, { input, label }) => label - dot(v, fields(w, input).map(student.value));
  const set = tabulate(jobs[0].P, example);
  const measure = (w, v) => {
    const Q = matrix(K, K, (i, k) => dot(w[i], w[k]) / N);
    const R = matrix(K, M, (i, n) => dot(w[i], teachers[n]) / N);
    const trainingError = set.length ? sum(set.map((each) => error(w, v, each) ** 2)) / 2 / set.length : undefined;
    return { Q, R, v, trainingError, epsilon: errorFunction(model)({ Q, R, v }) };
  };
  return { students: vectors.slice(M), set, example, fields, error, measure };
}

/** The largest difference between two samples of states, in standard errors, over the entries and their spreads. */
export function largestGap(ours, theirs) {
  const entries = ({ epsilon, trainingError = 0, Q, R, v, bias = [], stageErrors = [], weighted = {} }) =>
    [epsilon, trainingError, Q, R, v, bias, stageErrors, Object.values(weighted)].flat(3);
  const samples = [ours.map(entries), theirs.map(entries)];
  const gap = (a, b) =>
    Math.abs(mean(a) - mean(b)) /
    (1e-9 + Math.hypot(standardDeviation(a) / Math.sqrt(a.length), standardDeviation(b) / Math.sqrt(b.length)));
  const gaps = samples[0][0].flatMap((_, j) => {
    const [a, b] = samples.map((sample) => sample.map((row) => row[j]));
    const centre = mean(b);
    const deviations = (values) => values.map((value) => Math.abs(value - centre));
    return [gap(a, b), gap(deviations(a), deviations(b))];
  });
  return Math.max(...gaps);
}
