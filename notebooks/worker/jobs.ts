/** The command that a job runs, and the switch that chooses another figure of it, or a quicker one. */
export interface Job {
  command: string;
  flag?: string;
}

const VIEWS: Record<string, Job> = {
  fluctuations: { command: "fluctuations", flag: "quick" },
  heatMap: { command: "compare", flag: "heatMap" },
  landscape: { command: "equilibrium", flag: "landscape" },
  replicaPhases: { command: "replica" },
};

/** weightDecay as weight-decay. Files are named after their job in this way. */
export const dashed = (name: string): string => name.replace(/(?<=.)[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A job is one of the views above, or else a command by its name in camel case. */
export const jobOf = (name: string): Job => VIEWS[name] ?? { command: dashed(name) };
