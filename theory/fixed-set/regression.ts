import { clamp } from "../../lib/arrays.js";

/** The weight that earlier steps keep in the regression on the control. */
const RETAINED = 0.5;

/** The multiple of a control that takes most noise out of a mean. It comes from earlier steps, so it adds no bias. */
export class Regression {
  private mixed = 0;
  private control = 0;

  constructor(private readonly power: number) {}

  get slope(): number {
    return this.control > 0 ? clamp(this.mixed / this.control, 0, 1) ** this.power : 1;
  }

  add(mixed: number, control: number): void {
    this.mixed = RETAINED * this.mixed + mixed;
    this.control = RETAINED * this.control + control;
  }
}
