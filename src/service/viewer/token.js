// The service's token. It is kept for this tab alone, and never goes into a link.

import { byId, dialog, field } from "./dom.js";

const KEY = "orefield-token";
/** @type {Promise<void> | null} */
let asking = null;

export const token = () => sessionStorage.getItem(KEY);

/** Resolves when the user has typed one. Requests that were refused together share the prompt. */
export function askForToken() {
  return (asking ??= new Promise((resolve) => {
    const [prompt, input] = [dialog("token-dialog"), field("token")];
    byId("token-error").textContent = token() ? "The service refused that token." : "";
    prompt.onclose = () => {
      // Nothing works without a token, so Esc cannot dismiss the prompt.
      if (!input.validity.valid) return prompt.showModal();
      sessionStorage.setItem(KEY, input.value.trim());
      input.value = "";
      asking = null;
      resolve();
    };
    prompt.showModal();
  }));
}
