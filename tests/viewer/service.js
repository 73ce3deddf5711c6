// Runs the real binary for a test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const BINARY = process.env.OREFIELD;
assert.ok(BINARY, "set OREFIELD to the path of the orefield binary");

/** Runs a command to its end. */
export const orefield = (...args) => execFileSync(BINARY, args, { stdio: "pipe" });

/** A folder that goes when the tests end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "orefield-viewer-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts `orefield serve`, on a free port unless one is given. */
export async function serve({ args = [], token, port = 0 } = {}) {
  const options = ["--bind", `127.0.0.1:${port}`, ...(token ? ["--token", token] : [])];
  const env = { ...process.env, OREFIELD_TOKEN: undefined };
  const child = spawn(BINARY, ["serve", ...args, ...options], { env, stdio: ["ignore", "pipe", "pipe"] });
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const closed = once(child, "close");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  assert.match(`${url}`, /^http:/, `the service did not start: ${complaints}`);

  /** Asks the service directly, which is where the tests' expected values come from. */
  async function ask(method, path, body) {
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const text = await (
      await fetch(`${url}v1${path}`, { method, headers, body: typeof body === "string" ? body : JSON.stringify(body) })
    ).text();
    return text && JSON.parse(text);
  }

  return {
    url,
    get: (path) => ask("GET", path),
    post: (path, body) => ask("POST", path, body),
    async stop() {
      child.kill();
      await closed;
    },
  };
}
