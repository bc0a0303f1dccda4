#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, isUserError, MemoryError } from "../../lib/errors.js";
import { systemReason } from "../../lib/files.js";
import { version } from "../../lib/version.js";
import { registerCheck } from "../check.js";
import { COMMANDS } from "../registry.js";
import { registerReproduce } from "../reproduce.js";
import { registerSweep } from "../sweep.js";
import { registerCommand } from "./register.js";

/** Clusters often cap the address space. Kernels then run only with this flag, which slows them and must be set at start. */
const LEAN_ADDRESSES = "--disable-wasm-trap-handler";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that stops early, such as head, is no fault, and a figure may still be on its way.
  if (error.code === "EPIPE") return;
  console.error(`Error: Cannot write the output: ${systemReason(error)}.`);
  process.exitCode = 1;
});

const program = new Command("committee")
  .description("The theory of learning in two-layer teacher–student networks.")
  .version(version)
  .addHelpText("after", "\nExample:\n  committee plateau -K 5\n\nEach command has a --help of its own.")
  .exitOverride();
for (const command of COMMANDS) registerCommand(program, command);
for (const register of [registerSweep, registerReproduce, registerCheck]) register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof MemoryError && !process.execArgv.includes(LEAN_ADDRESSES)) {
    const { spawnSync } = await import("node:child_process");
    const again = [...process.execArgv, LEAN_ADDRESSES, ...process.argv.slice(1)];
    process.exitCode = spawnSync(process.execPath, again, { stdio: "inherit" }).status ?? 1;
  } else if (isUserError(error)) {
    console.error(`Error: ${error.message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else throw error;
}
