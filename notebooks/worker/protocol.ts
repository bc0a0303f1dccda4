import type { Figure, Row } from "../../entry/index.js";

/** What a job's command takes. */
export type Input = Record<string, unknown>;

export interface Request {
  job: string;
  input: Input;
  /** The pixels that the figure may take. */
  width: number;
}

/** A result, or one stage of a simulation. */
export interface Frame {
  result: { notes: string[] };
  rows: Row[];
  figure?: Figure;
  /** The share of a simulation that is done. Below 1, the message "more" asks for the next frame. */
  progress: number;
}

/** The worker answers each message once. `svg` is the figure at the requested width. */
export type Answer = (Frame & { svg?: string }) | { error: string };
