// A term is written for constant rates, which it reads from its model at each call. Under a schedule it gets a copy of
// the model, whose rates are set to those of the state's time before the call.
import type { ScheduledKey } from "../experiment/rule-keys.js";
import type { Model } from "../model/model.js";
import type { Schedule } from "../model/schedule.js";
import type { Term } from "./term.js";

type Form = { addRate?(state: never, rate: never): void };

function following<Made extends Form>(make: (model: Model) => Made): (model: Model) => Made {
  return (model) => {
    const now = { ...model };
    const schedules = Object.entries(model.schedules ?? {}) as [ScheduledKey, Schedule][];
    const form = make(now);
    return {
      ...form,
      addRate(state: { time: number }, rate: never) {
        for (const [key, schedule] of schedules) now[key] = schedule.at(state.time);
        form.addRate?.(state as never, rate);
      },
    };
  };
}

/** The term under the model's schedules. Its rounding is estimated at the rates of the latest call. */
export function scheduled(term: Term): Term {
  return {
    ...term,
    dependsOnTime: () => true,
    general: following(term.general),
    symmetric: term.symmetric && following(term.symmetric),
  };
}
