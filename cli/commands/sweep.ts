import type { Command } from "commander";

export function registerSweep(_program: Command): void {}
