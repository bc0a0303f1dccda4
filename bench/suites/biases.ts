import { dynamics } from "../../entry/index.js";
import { fastest, type Suite } from "../timing.js";

const CURVE = { eta: 0.4, etaBias: 0.4, time: 500 };
const TEACHER_BIASES = [0.8, -0.3, 0.2];
const SIZES = { erf: [2, 3], relu: [2, 3], tanh: [2, 3], "leaky-relu": [2] };

/** Curves with trained biases and the η² term. */
const suite: Suite = async () => {
  const rows = [];
  for (const [activation, sizes] of Object.entries(SIZES)) {
    for (const K of sizes) {
      const curve = () => dynamics({ ...CURVE, activation, K, teacherBias: TEACHER_BIASES.slice(0, K) });
      rows.push({ activation, K, "time (ms)": 1000 * (await fastest(curve, 0.2)) });
    }
  }
  return rows;
};

export default suite;
