export interface Token {
  /**
   * A `derivative` is `dR/dalpha` in any notation, with the text "R/alpha"; `d²/dx²` has the text "/x/x". A
   * `differential` is the "dx" or "Dz" of an integral.
   */
  kind: "number" | "name" | "function" | "derivative" | "differential" | "symbol" | "end";
  text: string;
  column: number;
  /** Whether a space comes before it. */
  spaced: boolean;
}
