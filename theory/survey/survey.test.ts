import t from "tap";
import { activationFigure, activationRows, compareActivations } from "../../entry/index.js";
import { near } from "../../lib/testing.js";
import { plateau } from "../online/index.js";

t.test("the rows hold the known plateau and transitions, and the window closes from erf to ReLU", async (t) => {
  const { activations, mixtures } = compareActivations({}, { activations: ["erf", "relu"], mixtures: 6 });
  const critical = ({ alphaS, alphaC, alphaD }) => [alphaS, alphaC, alphaD];
  const known = [
    [44.337803, 45.91372, 62.214562],
    [6.28246, 6.283228, 6.289379],
  ];
  near(t, activations.map(critical), known, { absolute: 1e-6 });
  near(t, [mixtures[0], mixtures[5]].map(critical), known, { absolute: 1e-6 });
  near(t, activations[0].epsilon, (5 / Math.PI) * (Math.PI / 6 - 5 * Math.asin(0.1)), { relative: 1e-9 });
  t.ok(mixtures.every(({ window }, i) => i === 0 || window < mixtures[i - 1].window));
});

t.test("the experiment's activation joins the usual ones, and the result repeats itself", async (t) => {
  const survey = compareActivations({ K: 3, activation: "max(x, 0.2x)" }, { mixtures: 0 });
  t.equal(survey.activations.at(-1).escapeRate, plateau({ K: 3, activation: "max(x, 0.2x)" }).escapeRate);
  t.same(compareActivations(survey.experiment, survey.options), survey);
  t.equal(activationRows(survey).length, 8);
});

t.test("a missing number is null, with the reason in the notes", async (t) => {
  const survey = compareActivations({ K: "inf" }, { activations: ["x^2", (x) => x, "relu"], mixtures: 0 });
  t.same(
    survey.activations.map(({ order }) => order),
    ["continuous", null, "continuous"],
  );
  t.match(survey.notes, [/no plateau. The on-line theory needs a finite K/, /linear network/]);
  t.equal(activationFigure(survey).concat[0].hconcat.length, 1);
});

t.test("bad input names its key", async (t) => {
  t.throws(() => compareActivations({ K: 1 }), { message: /^K: / });
  t.throws(() => compareActivations({}, { mixtures: 1.5 }), { message: /^mixtures: / });
  t.throws(() => compareActivations({}, { activations: ["sign(x)"] }), { message: /^activations: .* has a jump/ });
});
