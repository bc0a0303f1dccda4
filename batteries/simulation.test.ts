import { runTests } from "./testing.js";

await runTests(/^verification\/(?!derivations\/)/);
