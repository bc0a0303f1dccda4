import { runTests } from "./testing.js";

// The command line's tests start processes anyway, and snapshots go by the name of a process's file.
await runTests(/^(soak|commands)\/(?!cli\/|figures\.)/);
