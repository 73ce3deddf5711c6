// The one message at the foot of the window.

import { byId, setText } from "./dom.js";

const NOTICE_MS = 4000;
let timer = 0;

export function dismiss() {
  byId("notice").hidden = true;
}

/** An error stays until it is dismissed. @param {string} text */
export function notify(text, isError = false) {
  clearTimeout(timer);
  Object.assign(byId("notice"), { hidden: false, className: isError ? "error" : "" });
  setText(byId("notice-text"), text);
  if (!isError) timer = setTimeout(dismiss, NOTICE_MS);
}

/**
 * Shows an error, as a notice or in the element given. Work that the user left is no error.
 * @param {unknown} error
 * @param {string} [id]
 */
export function report(error, id) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const text = error instanceof Error ? error.message : String(error);
  if (id) setText(byId(id), text);
  else notify(text, true);
}

/** What `read` gives, or nothing once its error has been shown. @template T @param {() => T} read */
export function attempt(read) {
  try {
    return read();
  } catch (error) {
    report(error);
  }
}

byId("notice-close").onclick = dismiss;
