import t from "tap";
import { keep, keepData, recall, recallData } from "./storage.js";

t.test("a storage that throws at once, as a blocked one does, is as good as empty", async (t) => {
  t.same([keep("a", "b"), await keepData("a", () => "b")], [false, false]);
  t.same([recall("a"), await recallData("a")], [undefined, undefined]);
});
