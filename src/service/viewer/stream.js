// Reads server-sent events. EventSource would do it, but cannot send the token.

import { request } from "./api.js";
import { pause, visible } from "./tasks.js";

const RETRY_MS = 2000;

/**
 * Follows a stream until `signal` aborts, resuming it after a break.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(kind: string, data: any) => void} onEvent
 * @param {(problem: string | null) => void} onState
 */
export async function follow(path, signal, onEvent, onState) {
  let lastId = "";

  /** @param {string} block */
  function dispatch(block) {
    const values = (/** @type {string} */ name) =>
      block
        .split("\n")
        .filter((line) => line.startsWith(`${name}:`))
        .map((line) => line.slice(name.length + 1).trim());
    lastId = values("id")[0] ?? lastId;
    const data = values("data").join("\n");
    if (data) onEvent(values("event")[0], JSON.parse(data));
  }

  while (!signal.aborted) {
    await visible();
    // A browser has six connections to a server for all its tabs, so a hidden tab gives its own back.
    const connection = new AbortController();
    document.addEventListener("visibilitychange", () => connection.abort(), { signal: connection.signal });
    const either = AbortSignal.any([signal, connection.signal]);
    try {
      const response = await request(path, { signal: either, headers: lastId ? { "Last-Event-ID": lastId } : {} });
      onState(null);
      const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
        const blocks = (rest + chunk.value).split("\n\n");
        rest = blocks.pop() ?? "";
        blocks.forEach(dispatch);
      }
      onState("The service closed the stream.");
    } catch (error) {
      if (either.aborted) continue;
      onState(error instanceof Error ? error.message : String(error));
    } finally {
      connection.abort();
    }
    await pause(RETRY_MS);
  }
}
