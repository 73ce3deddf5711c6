// Requests to the service: the token, its error messages, and seeds too large for a JavaScript number.

import { askForToken, token } from "./token.js";

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} options @returns {Promise<Response>} */
export async function request(path, options = {}) {
  const [headers, sent] = [new Headers(options.headers), token()];
  if (sent) headers.set("Authorization", `Bearer ${sent}`);
  const response = await fetch(`/v1${path}`, { ...options, headers }).catch(() => {
    options.signal?.throwIfAborted();
    throw new Error("The service does not answer. Is orefield serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token() === sent) await askForToken();
    return request(path, options);
  }
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail || problem.title || `The service answered ${response.status}.`);
}

/** Seeds have 64 bits, so they are read as strings. @param {string} text */
const decode = (text) => (text ? JSON.parse(text.replace(/([{,]\s*"seed":\s*)(\d+)/g, '$1"$2"')) : null);

/** A `bigint` seed is written as a bare number. @param {unknown} body */
function encode(body) {
  const text = JSON.stringify(body, (_, value) => (typeof value === "bigint" ? String(value) : value));
  return text.replace(/([{,]"seed":)"(\d+)"/, "$1$2");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(method, path, body, signal) {
  const content = body === undefined ? {} : { body: encode(body), headers: { "Content-Type": "application/json" } };
  const text = await (await request(path, { method, signal, ...content })).text();
  signal?.throwIfAborted();
  return decode(text);
}

/** @param {string} path @param {AbortSignal} [signal] */
export const get = (path, signal) => send("GET", path, undefined, signal);

/** An `img` could not send the token. @param {string} path @param {AbortSignal} signal */
export async function getImage(path, signal) {
  return createImageBitmap(await (await request(path, { signal })).blob());
}
