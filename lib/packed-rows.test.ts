import t from "tap";
import { tabulate } from "./arrays.js";
import { eachRow, packRows, withPackedRows } from "./packed-rows.js";

t.test("packed rows read as they were, and can be replaced", async (t) => {
  const rows = tabulate(1000, (time) => ({ time, epsilon: 1 / (1 + time) }));
  const table = () =>
    withPackedRows(
      {},
      packRows(rows, (row) => row),
    );
  t.equal(JSON.stringify(table()), JSON.stringify({ rows }));
  const changed = table();
  changed.rows = rows.slice(0, 2);
  t.same([...eachRow(changed)], rows.slice(0, 2));
});
