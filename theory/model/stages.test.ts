import t from "tap";
import { parseExperiment } from "../experiment/schema.js";
import { buildModel } from "./model.js";
import { modelAt } from "./stages.js";

t.test("a model without schedules is itself at every time, so that what is cached for it is kept", async (t) => {
  const model = buildModel(parseExperiment({ K: 2, eta: 0.5 }));
  t.equal(modelAt(model, 3), model);
});
