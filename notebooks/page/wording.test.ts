import t from "tap";
import { keyAtFault, reworded } from "./wording.js";

const LABELS = { beta: "β = 1/T", eta: "Rate η", activation: "Activation", weightDecay: "Decay γ" };

t.test("a message names controls, and no key, flag or function that the page lacks", async (t) => {
  for (const [message, expected] of [
    ["eta: must be greater than 0, not -1.", "Rate η: must be greater than 0, not -1."],
    [
      "beta: takes one value here. A list of β gives the phase diagram, from replicaPhases.",
      "β = 1/T: takes one value here.",
    ],
    ["It diverged. Lower it; committee rates gives the limit. Or wait.", "It diverged. Lower it. Or wait."],
    ["It varies. Give a constant, or follow the run with dynamics.", "It varies. Give a constant."],
    ["It takes one value. For several, use sweep.", "It takes one value."],
    ["Write 0.5 for one number or [0, 5] for a list.", "Write 0.5 for one number or 0, 5 for a list."],
    ["eta, entry 2: must be a number.", "Rate η: must be a number."],
    ["x is unknown. Choose a problem with --topic.", "x is unknown."],
    ["No point lies near init. Give init as {R, S, Q, C}.", "No point lies near the start."],
    ["The norms grow. Lower eta, or raise weightDecay.", "The norms grow. Lower η, or raise Decay γ."],
    ['activation: "eta. --init myName ␚0␚" is unknown.', 'Activation: "eta. --init myName ␚0␚" is unknown.'],
  ]) {
    t.equal(
      reworded(message, (key) => LABELS[key]),
      expected,
    );
  }
  t.same(["init.R: bad.", "K, points: bad.", "It ended: bad."].map(keyAtFault), ["init", "K", undefined]);
});
