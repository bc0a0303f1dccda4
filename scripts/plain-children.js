// Loaded before each test. tap adds its loaders to every process that a test starts, which triples a command's time
// and is not how users run it.
import processOnSpawn from "process-on-spawn";

processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
