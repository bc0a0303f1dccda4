import type { Figure, Row } from "../../entry/index.js";

/** What a job's command takes. */
export type Input = Record<string, unknown>;

export interface Request {
  job: string;
  input: Input;
}

/** A result, or one stage of a simulation. */
export interface Frame {
  result: { notes: string[] };
  rows: Row[];
  figure?: Figure;
  /** The share of a simulation that is done. Below 1, the message "more" asks for the next frame. */
  progress: number;
}

export interface Failure {
  error: string;
  /** Set if the input is not at fault, so that a fresh worker may do better. */
  isBroken?: boolean;
}

/** The worker answers each message once. */
export type Answer = Frame | Failure;

/** Until then it may report the share of the work that is done. */
export type Report = Answer | { fraction: number };

/** A figure for the painter, and the pixels that it may take. Without a width it is laid out for paper. */
export interface Order {
  id: number;
  figure: Figure;
  width?: number;
}

export type Drawing = { id: number } & ({ svg: string } | Failure);

export const NOT_LOADED = "A part of this page could not be loaded. Check the network, and then reload the page.";
