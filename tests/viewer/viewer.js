// Drives the viewer in headless Chromium, as a user would: it reads only the page, its pixels and its address.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const SCREENSHOTS = fileURLToPath(new URL("../../target/viewer-screenshots/", import.meta.url));
const PATIENCE_MS = 20_000;
const POLICY = "default-src 'self'; img-src 'self' blob: data:";

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert.ok(executablePath, "chromium is not on PATH");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

export const grouped = (number) => number.toLocaleString("en-US");

/** Retries assertions until they hold. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(30)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** With VIEWER_DIR, the viewer's files come from that folder, so a change needs no new binary. */
function serveFromDisk(context, folder) {
  return context.route(
    ({ pathname }) => pathname === "/" || pathname.startsWith("/viewer/"),
    (route) => {
      const name = new URL(route.request().url()).pathname.split("/").at(-1) || "index.html";
      return route.fulfill({ path: join(folder, name), headers: { "Content-Security-Policy": POLICY } });
    },
  );
}

/**
 * Opens the viewer in a fresh profile. The test fails on any console error that `expected` does not match, and on any
 * request to another origin. Other options are those of a Playwright context.
 */
export async function open(t, service, fragment = "", { expected, wait = true, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  if (process.env.VIEWER_DIR) await serveFromDisk(context, process.env.VIEWER_DIR);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on(
    "console",
    (message) => message.type() === "error" && !expected?.test(message.text()) && errors.push(message.text()),
  );
  page.on("request", (request) => !request.url().includes(service.url) && errors.push(`a request to ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(service.url + fragment);
  const viewer = new Viewer(page);
  if (wait) await viewer.settled();
  return viewer;
}

class Viewer {
  constructor(page) {
    this.page = page;
    this.map = page.locator("#map");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("radio", { name, exact: true }).check();
  }

  /** Waits until an element is visible and has this text in it. */
  shows(selector, text) {
    return eventually(async () => {
      const element = this.page.locator(selector);
      assert.ok(await element.isVisible(), `${selector} is not visible`);
      const found = await element.textContent();
      assert.ok(
        typeof text === "string" ? found.includes(text) : text.test(found),
        `${selector} has "${found}", not "${text}"`,
      );
    });
  }

  hides(selector) {
    return this.page.locator(selector).waitFor({ state: "hidden" });
  }

  /** A list's rows, with each cell's exact value. */
  rows(id) {
    return this.page
      .locator(`#${id} tbody tr`)
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.title)));
  }

  async settled() {
    await this.page.locator("#map[aria-busy=false]").waitFor();
    await eventually(() => assert.ok(this.link.has("view")));
  }

  get link() {
    return new URLSearchParams(new URL(this.page.url()).hash.slice(1));
  }

  get view() {
    const [x, y, span] = this.link.get("view").split(",").map(Number);
    return { x, y, span };
  }

  /** Does something, and returns the view that it leads to. */
  async viewAfter(action) {
    const before = this.link.get("view");
    await action();
    await eventually(() => assert.notEqual(this.link.get("view"), before));
    await this.settled();
    return this.view;
  }

  /** Where a point of the map is in the window, by the rule that the manual gives for `view`. */
  async pixel({ x, y }) {
    const [box, view] = [await this.map.boundingBox(), this.view];
    const scale = Math.min(box.width, box.height) / view.span;
    return [box.x + box.width / 2 + (x - view.x) * scale, box.y + box.height / 2 + (y - view.y) * scale];
  }

  async click(point) {
    await this.page.mouse.click(...(await this.pixel(point)));
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 3 });
    await mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The red, green and blue that are drawn at a point of the map. */
  async color(point) {
    return this.map.evaluate(
      (canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        const [left, top] = [x - box.x, y - box.y].map((pixels) => pixels * devicePixelRatio);
        return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data.slice(0, 3)];
      },
      await this.pixel(point),
    );
  }

  screenshot(name) {
    return this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  }
}

/** Titan is orange, and no terrain is. */
export const isTitan = ([red, , blue]) => red > blue + 70;

export const middleOf = ({ x, y }) => ({ x: x + 0.5, y: y + 0.5 });

/** A node's richest tile, with its amount. */
export function richestTile(node) {
  const index = node.amounts.indexOf(node.richest);
  return { x: node.x + (index % node.width), y: node.y + Math.floor(index / node.width), amount: node.richest };
}

/** The row that the node list should have for a node. */
export const rowOf = (node) => [
  node.material + (node.short ? " ⚠" : ""),
  `${node.x}, ${node.y}`,
  ...[node.tiles, node.total, node.richest].map(grouped),
];

/** The nodes of a material whose boxes touch no other node's. */
export async function loneNodes(service, zone, material) {
  const nodes = await service.get(`/zones/${zone}/nodes?amounts=true`);
  const touch = (a, b) =>
    a !== b && a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
  return nodes.filter((node) => node.material === material && !nodes.some((other) => touch(node, other)));
}

/** A link to a tile, close up. */
export const closeUp = (zone, { x, y }, span = 40) => `#zone=${zone}&view=${x + 0.5},${y + 0.5},${span}`;
