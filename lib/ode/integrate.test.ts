import t from "tap";
import { tabulate } from "../arrays.js";
import { ComputationError } from "../errors.js";
import { near } from "../testing.js";
import { integrateStiff } from "./bdf.js";
import { emptyStatistics, integrate } from "./integrate.js";
import { magnifySystem } from "./magnified.js";
import { reduceSystem } from "./reduced.js";
import { Stalled } from "./system.js";

const systemOf = (size, flow, scaleOf = (_value) => 1) => ({
  size,
  flow,
  measure(y, scale, rounding) {
    scale.set(y.map(scaleOf));
    rounding.fill(0);
  },
});

function solve(system, start, times, tolerance = { relative: 1e-9, floor: 1e-14 }, driver = integrate) {
  const states = [];
  const observe = (step) => {
    while (times[states.length] <= step.to) states.push([...step.at(times[states.length])]);
    return true;
  };
  const statistics = driver(system, { time: 0, y: Float64Array.from(start), end: times.at(-1), tolerance, observe });
  return { states, statistics };
}

const TIGHT = { relative: 1e-14, floor: 1e-14 };
const oscillator = systemOf(2, (y, out) => out.set([y[1], -y[0]]));

t.test("odex does the work where it is the cheaper, and every output time is met", async (t) => {
  const times = tabulate(100, (i) => (i + 1) / 2);
  const { states, statistics } = solve(oscillator, [0, 1], times, TIGHT);
  near(
    t,
    states,
    times.map((time) => [Math.sin(time), Math.cos(time)]),
    { absolute: 1e-9 },
  );

  t.ok(statistics.explicitSteps > 20 && statistics.stiffSteps < 400, JSON.stringify(statistics));
  const loose = solve(oscillator, [0, 1], times, { relative: 1e-5, floor: 1e-14 }).statistics;
  t.equal(loose.explicitSteps, 0, "at a loose tolerance BDF is the cheaper");
});

t.test("odex takes over again when the stiffness has gone", async (t) => {
  // y = (sin t, cos t), drawn to the circle at a rate that falls from 1e6 to nothing around t = 14.
  const system = systemOf(2, (y, out, time) => {
    const rate = 1e6 * Math.exp(-time);
    out.set([y[1] - rate * (y[0] - Math.sin(time)), -y[0] - rate * (y[1] - Math.cos(time))]);
  });
  const [early, whole] = [8, 100].map((end) => solve(system, [0, 1], [end], TIGHT));
  near(t, whole.states[0], [Math.sin(100), Math.cos(100)], { absolute: 1e-9 });
  t.ok(early.statistics.evaluations < 5000, JSON.stringify(early.statistics));
  t.ok(whole.statistics.explicitSteps > early.statistics.explicitSteps + 30, JSON.stringify(whole.statistics));
});

t.test("a state at rest takes long steps, though the fast modes oscillate or the Jacobian is rough", async (t) => {
  for (const [turning, roughness] of [
    [1, 1],
    [4, 1],
    [0, 1.3],
    [2, 0.8],
  ]) {
    // A spiral into (0.3, 0.7).
    const spiral =
      (factor) =>
      ([a, b], out) =>
        out.set([factor * (0.3 - a + turning * (b - 0.7)), factor * (0.7 - b - turning * (a - 0.3))]);
    const { states, statistics } = solve({ ...systemOf(2, spiral(1)), cheapFlow: spiral(roughness) }, [1, 0], [1e12]);
    near(t, states[0], [0.3, 0.7], { absolute: 1e-13 });
    t.ok(statistics.stiffSteps < 3000, JSON.stringify(statistics));
  }
});

t.test("Robertson's reactions switch to the stiff method and reach the published values", async (t) => {
  const flow = ([a, b, c], out) =>
    out.set([-0.04 * a + 1e4 * b * c, 0.04 * a - 1e4 * b * c - 3e7 * b * b, 3e7 * b * b]);
  const { states, statistics } = solve(
    systemOf(3, flow, (value) => Math.abs(value) + 1e-8),
    [1, 0, 0],
    [40],
  );
  near(t, states[0], [0.7158270687, 9.185534765e-6, 0.2841637457], { relative: 1e-7 });
  t.ok(statistics.stiffSteps > 0 && statistics.evaluations < 10_000, JSON.stringify(statistics));
});

t.test("a flow may depend on time, under either method and in other variables", async (t) => {
  // Prothero and Robinson's problem y' = −λ(t)(y − sin t) + cos t has the solution sin t + y(0) exp(−∫λ).
  const times = [0.5, 3, 10];
  const partition = { leader: Int32Array.of(0, 0), sign: Int8Array.of(1, 1) };
  for (const rate of [0.1, 1e5]) {
    const system = systemOf(2, (y, out, time) =>
      out.set(y.map((value) => -rate * (1 + time) * (value - Math.sin(time)) + Math.cos(time))),
    );
    const exact = (start) => times.map((time) => Math.sin(time) + start * Math.exp(-rate * (time + time ** 2 / 2)));
    const start = Float64Array.of(1, 1.5);
    const plain = solve(system, start, times);
    const column = ({ states }, j) => states.map((state) => state[j]);
    near(t, column(plain, 1), exact(1.5), { absolute: 1e-8 });
    near(t, column(solve(reduceSystem(system, partition).system, [1], times), 0), exact(1), { absolute: 1e-8 });
    if (rate > 1) continue;
    const magnified = magnifySystem(system, partition, start);
    const gaps = exact(1.5).map((value, i) => value - exact(1)[i]);
    near(t, column(solve(magnified.system, magnified.toInner(start), times), 1), gaps, { relative: 1e-7 });
  }
});

t.test("the stiff method has order seven", async (t) => {
  const run = (relative) => {
    const driver = (system, course) => {
      const statistics = emptyStatistics();
      const observe = (step) => ++statistics.stiffSteps && course.observe(step);
      integrateStiff(system, { ...course, observe }, 1, { work: 0 });
      return statistics;
    };
    const { states, statistics } = solve(oscillator, [0, 1], [200], { relative, floor: 1e-14 }, driver);
    return [Math.hypot(states[0][0] - Math.sin(200), states[0][1] - Math.cos(200)), statistics.stiffSteps];
  };
  const [[coarse, few], [fine, many]] = [run(1e-6), run(1e-10)];
  near(t, Math.log(coarse / fine) / Math.log(many / few), 7, { absolute: 0.6 });
});

t.test("a large stiff system is solved without a dense Jacobian at first, and with one later", async (t) => {
  const rates = tabulate(80, (i) => 10 ** (i / 16 - 2));
  const system = systemOf(80, (y, out) => out.set(y.map((value, i) => rates[i] * (1 - value))));
  const { states } = solve(
    system,
    rates.map(() => 0),
    [1, 300],
  );
  near(
    t,
    states,
    [1, 300].map((time) => rates.map((rate) => 1 - Math.exp(-rate * time))),
    { absolute: 1e-8 },
  );
});

t.test("a blow-up stalls at its time instead of returning NaN", async (t) => {
  const system = systemOf(1, ([y], out) => out.fill(y * y), Math.abs);
  try {
    solve(system, [1], [2]);
    t.fail("went past the singularity");
  } catch (error) {
    t.type(error, Stalled);
    near(t, error.time, 1, { absolute: 1e-6 });
  }
});

t.test("a flow's refusal rejects a trial step, and ends the run only if it persists", async (t) => {
  let calls = 0;
  const refusing = (isRefused) =>
    systemOf(1, ([y], out) => {
      if (isRefused(y)) throw new ComputationError("out of range");
      out.fill(1 - y / 10);
    });
  near(
    t,
    solve(
      refusing(() => ++calls === 30),
      [0],
      [5],
    ).states[0],
    10 * (1 - Math.exp(-0.5)),
    { absolute: 1e-9 },
  );
  t.throws(
    () =>
      solve(
        refusing((y) => y > 2),
        [0],
        [5],
      ),
    { refusal: { message: "out of range" } },
  );
});

t.test("a NaN in a Jacobian leaves no trace, with an inverse or with GMRES", async (t) => {
  for (const size of [30, 61]) {
    const decay = (y, out) => out.set(y.map((value, i) => -(1 + (i % 3)) * value));
    let calls = 0;
    const cheapFlow = (y, out) => (++calls === 20 ? out.fill(Number.NaN) : decay(y, out));
    const start = tabulate(size, () => 1);
    const { states, statistics } = solve({ ...systemOf(size, decay), cheapFlow }, start, [10]);
    near(
      t,
      states[0],
      tabulate(size, (i) => Math.exp(-10 * (1 + (i % 3)))),
      { absolute: 1e-11 },
    );
    t.ok(calls > 20 && statistics.explicitSteps === 0, JSON.stringify(statistics));
  }
});

t.test("an observer may integrate another system", async (t) => {
  const course = { time: 0, y: Float64Array.of(0, 1), end: 1, tolerance: { relative: 1e-9, floor: 1e-14 } };
  integrate(oscillator, { ...course, observe: () => solve(oscillator, [5, 5], [0.3]).statistics.stiffSteps > 0 });
  near(t, [...course.y], [Math.sin(1), Math.cos(1)], { absolute: 1e-8 });
});

t.test("a very large system does without odex", async (t) => {
  const system = systemOf(1001, (y, out) => out.set(y.map((value) => -value)));
  const { states, statistics } = solve(system, new Float64Array(1001).fill(1), [1]);
  near(t, states[0].at(-1), Math.exp(-1), { relative: 1e-8 });
  t.equal(statistics.explicitSteps, 0);
});
