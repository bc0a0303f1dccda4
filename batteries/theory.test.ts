import { runTests } from "./testing.js";

await runTests(/^(lib|theory)\//);
