// Loaded before each test. tap's module hooks serve coverage and mocks, which the tests do not use. They cost half a
// second in each test, and again in each command that it starts, which is not how users run one.
const modules = require("node:module");
const processOnSpawn = require("process-on-spawn");

const { register } = modules;
modules.register = (hooks, ...rest) => String(hooks).includes("@tapjs") || register(hooks, ...rest);
modules.syncBuiltinESMExports();
processOnSpawn.addListener = () => {};
delete process.env.NODE_OPTIONS;
