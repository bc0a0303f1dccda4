#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { InputError, isUserError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { restartIfCapped } from "./address-cap.js";
import { addOutputFlags } from "./output.js";
import { checkOutputs } from "./overwrite.js";
import { SUBCOMMANDS } from "./subcommands.js";

await restartIfCapped();
// A command is too short to earn back the compiling of deeply inlined code, which each of its threads repeats.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");

// The writer of the data reports its own failure. Notes and progress that nobody reads are no fault.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const program = new Command("committee")
  .description("The theory of learning in two-layer teacher–student networks.")
  .version(version)
  .addHelpText("after", "\nExample:\n  committee plateau -K 5\n\nEach command has a --help of its own.")
  .exitOverride();
// The flags of all commands take long to declare, and only the general help needs them.
const named = SUBCOMMANDS.find(({ name }) => name === process.argv[2]);
for (const { name, summary, examples, declare } of named ? [named] : SUBCOMMANDS) {
  const command = program.command(name).description(summary);
  declare(command);
  addOutputFlags(command, examples);
  // Hooks run in order, and this one must see a command's arguments as its own hooks leave them.
  command.hook("preAction", checkOutputs);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (isUserError(error)) {
    console.error(`Error: ${error.message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else throw error;
}
