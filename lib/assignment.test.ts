import t from "tap";
import { matrix, sum } from "./arrays.js";
import { bestAssignment } from "./assignment.js";
import { createRandom } from "./random.js";

const bestTotal = ([row, ...rest], used = []) =>
  row ? Math.max(...row.map((score, j) => (used.includes(j) ? -Infinity : score + bestTotal(rest, [...used, j])))) : 0;

t.test("the assignment is as good as the best by exhaustion, with ties and spare columns", async (t) => {
  const random = createRandom(1);
  const wrong = [];
  for (let trial = 0; trial < 300; trial++) {
    const rows = 1 + (trial % 5);
    const scores = matrix(rows, rows + (trial % 3), () => Math.round(4 * random.normal()));
    const columns = bestAssignment(scores);
    if (new Set(columns).size < rows || sum(columns.map((j, i) => scores[i][j])) !== bestTotal(scores))
      wrong.push(scores);
  }
  t.same(wrong, []);
});
