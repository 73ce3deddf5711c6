// Work that waits or repeats, and ends when its signal aborts.

import { byId } from "./dom.js";
import { dismiss, report } from "./notice.js";

/**
 * Listens to an element, and shows what the handler throws.
 * @template {keyof HTMLElementEventMap} Type
 * @param {string} id
 * @param {Type} type
 * @param {(event: HTMLElementEventMap[Type]) => unknown} handler
 * @param {AbortSignal} [signal]
 */
export function on(id, type, handler, signal) {
  const listener = async (/** @type {HTMLElementEventMap[Type]} */ event) => {
    if (type === "submit") event.preventDefault();
    try {
      await handler(event);
    } catch (error) {
      report(error);
    }
  };
  byId(id).addEventListener(type, listener, { signal });
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once the page can be seen. */
export async function visible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/**
 * Repeats a task while the page can be seen. A failure is shown until the task works again.
 * @param {() => Promise<void>} task
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function poll(task, ms, signal) {
  for (let failed = false; ;) {
    await pause(ms);
    await visible();
    if (signal.aborted) return;
    try {
      await task();
      if (failed) dismiss();
      failed = false;
    } catch (error) {
      if (!failed) report(error);
      failed = true;
    }
  }
}

/**
 * Lets one run of a task go at a time, so that answers cannot overtake each other. All calls made during a run share
 * one further run.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let waiting = null;
  const start = () => {
    waiting = null;
    return task();
  };
  return () => (waiting ??= running = running.then(start, start));
}
