import { check } from "../../verification/derivations/index.js";
import { fastest, type Suite } from "../timing.js";

const CLAIMS = [
  ["identity in K", "online", "eps_pl = K/6 - K^2/pi * asin(1/(2K))"],
  ["failure with hints", "online", "eps_pl = K/6 - K/(2 pi)"],
  ["fixed point", "online", "fixed point at R = R_pl, Q = Q_pl"],
  ["limit", "online", "eps_pl/K -> 1/6 - 1/(2 pi) as K -> inf"],
  ["derivative of f", "replica", "df/dCtilde = (delta + phat - (Delta + Shat)^2)/Ctilde^2"],
];

const suite: Suite = async () => {
  const start = performance.now();
  await check();
  const rows = [{ job: "problem set, first call", ms: performance.now() - start }];
  rows.push({ job: "problem set", ms: 1000 * (await fastest(() => check())) });
  for (const [job, topic, claim] of CLAIMS)
    rows.push({ job, ms: 1000 * (await fastest(() => check(claim, { topic }), 0.3)) });
  return rows;
};

export default suite;
