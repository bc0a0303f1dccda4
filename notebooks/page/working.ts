import { html } from "./html.js";

export interface Working {
  element: HTMLElement;
  start(): void;
  advance(fraction: number): void;
  stop(): void;
}

/** The sign that an exhibit is busy: the seconds so far, and a bar if the computation says how far it is. */
export function working(): Working {
  const words = html`<span>`;
  const bar = html<HTMLProgressElement>`<progress aria-label="Share of the computation that is done" hidden>`;
  let begin = 0;
  let clock: ReturnType<typeof setInterval> | undefined;
  function write(): void {
    const seconds = Math.round((performance.now() - begin) / 1000);
    const parts = [!bar.hidden && `${Math.floor(100 * bar.value)}%`, seconds > 0 && `${seconds} s`];
    words.textContent = `Computing… ${parts.filter(Boolean).join(", ")}`;
  }
  function stop(): void {
    clearInterval(clock);
    bar.hidden = true;
    bar.value = 0;
  }
  return {
    element: html`<div class="working">${words}${bar}</div>`,
    start() {
      stop();
      begin = performance.now();
      clock = setInterval(write, 1000);
      write();
    },
    advance(fraction) {
      bar.hidden = false;
      bar.value = fraction;
      write();
    },
    stop,
  };
}
