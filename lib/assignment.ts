import { type Matrix, tabulate } from "./arrays.js";

/**
 * The column of each row, no column used twice, with the largest total score: the Hungarian method, in O(n³).
 * There must be at least as many columns as rows.
 */
export function bestAssignment(scores: Matrix): number[] {
  const columns = scores[0].length;
  const rowPrice = scores.map(() => 0);
  const columnPrice = tabulate(columns + 1, () => 0);
  // The extra last column holds the row that is being placed.
  const owner = tabulate(columns + 1, () => -1);
  for (let placed = 0; placed < scores.length; placed++) {
    const slack = tabulate(columns, () => Number.POSITIVE_INFINITY);
    const previous = tabulate(columns, () => columns);
    const reached = new Set<number>();
    let column = columns;
    owner[column] = placed;
    while (owner[column] >= 0) {
      reached.add(column);
      const row = owner[column];
      let nearest = -1;
      for (let j = 0; j < columns; j++) {
        if (reached.has(j)) continue;
        const cost = -scores[row][j] - rowPrice[row] - columnPrice[j];
        if (cost < slack[j]) [slack[j], previous[j]] = [cost, column];
        if (nearest < 0 || slack[j] < slack[nearest]) nearest = j;
      }
      const change = slack[nearest];
      for (const j of reached) {
        rowPrice[owner[j]] += change;
        columnPrice[j] -= change;
      }
      for (let j = 0; j < columns; j++) slack[j] -= change;
      column = nearest;
    }
    for (; column !== columns; column = previous[column]) owner[column] = owner[previous[column]];
  }
  return scores.map((_, row) => owner.indexOf(row));
}
