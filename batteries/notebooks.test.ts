import { runTests } from "./testing.js";

await runTests(/^notebooks\//);
