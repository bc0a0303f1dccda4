import t from "tap";
import { shortMean } from "./short-mean.js";
import { near } from "./testing.js";

t.test("the mean of a polynomial of degree 7 is exact", async (t) => {
  const mean = shortMean((x) => 8 * x ** 7 - 3 * x ** 2, 1, 3);
  near(t, mean, (3 ** 8 - 1 - (3 ** 3 - 1)) / 2, { relative: 1e-14 });
});
