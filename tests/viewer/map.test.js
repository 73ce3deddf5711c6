// Looking at a zone: moving about, reading, measuring, saving and sharing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { serve } from "./service.js";
import {
  assertNear,
  closeUp,
  eventually,
  grouped,
  isTitan,
  loneNodes,
  middleOf,
  open,
  richestTile,
  rowOf,
} from "./viewer.js";

const service = await serve();
after(service.stop);
const nodes = await service.get("/zones/2/nodes");
const [titan] = await loneNodes(service, 2, "titan");
const tile = richestTile(titan);

test("it opens on the whole first zone, with every node listed", async (t) => {
  const viewer = await open(t, service);
  assert.equal(await viewer.page.title(), "Daoden · Orefield");
  await viewer.shows("#mode", "Live");
  assert.deepEqual(await viewer.rows("nodes"), nodes.map(rowOf));
  assert.deepEqual([viewer.view.x, viewer.view.y], [1024, 1024]);
  assertNear(viewer.view.span, 2100, 52);
  await viewer.screenshot("zone");

  // From this far, a click beside a node's ore still means the node.
  await viewer.click({ x: titan.x, y: titan.y });
  await viewer.shows("#tile-ore", `Node ${titan.id} `);
});

test("the wheel glides from the whole zone to single tiles, about the pointer", async (t) => {
  const viewer = await open(t, service, "#zone=2", { reducedMotion: "no-preference" });
  await viewer.page.mouse.move(300, 300);
  await viewer.shows("#readout", /^\d+, \d+/);
  const place = async () => (await viewer.page.locator("#readout").textContent()).match(/^\d+, \d+/)[0];
  const before = await place();

  const busy = viewer.page.locator("#map[aria-busy=true]").waitFor();
  for (let notch = 0; notch < 8; notch++) await viewer.page.mouse.wheel(0, -300);
  await busy;
  await eventually(() => assert.equal(viewer.view.span, 4));
  await viewer.settled();
  assert.equal(await place(), before);
  assert.ok((await viewer.viewAfter(() => viewer.button("Fit").click())).span >= 2048);
});

test("dragging keeps the ground under the pointer, and picks nothing", async (t) => {
  const viewer = await open(t, service, "#zone=2&view=1000,1000,200");
  const [from, to] = [await viewer.pixel({ x: 1000, y: 1000 }), await viewer.pixel({ x: 1050, y: 970 })];
  await viewer.drag(from, to);
  await eventually(() => {
    assertNear(viewer.view.x, 950, 0.5);
    assertNear(viewer.view.y, 1030, 0.5);
  });
  assert.ok(!viewer.link.has("tile"));
});

test("pointing at a tile and picking it give the service's exact amount", async (t) => {
  const viewer = await open(t, service, closeUp(2, { x: tile.x + 2, y: tile.y - 1 }, 10));
  const { amount } = (await service.get(`/zones/2/tile?x=${tile.x}&y=${tile.y}`)).ore[0];
  await viewer.click(middleOf(tile));
  await viewer.shows("#readout", `${tile.x}, ${tile.y} · titan ${grouped(amount)}`);
  await viewer.shows("#tile-title", `Tile ${tile.x}, ${tile.y}`);
  await viewer.shows("#tile-ore", `${grouped(amount)} units`);
  await viewer.screenshot("tiles");
});

test("ore is drawn on its own tiles, until its material is switched off", async (t) => {
  const viewer = await open(t, service, closeUp(2, { x: titan.x + titan.width / 2, y: tile.y }, 80));
  const row = Array.from({ length: titan.width + 2 }, (_, column) => ({ x: titan.x - 1 + column, y: tile.y }));
  const drawn = await Promise.all(row.map(async (at) => isTitan(await viewer.color(middleOf(at)))));
  const start = (tile.y - titan.y) * titan.width;
  assert.deepEqual(drawn, [
    false,
    ...titan.amounts.slice(start, start + titan.width).map((amount) => amount > 0),
    false,
  ]);

  await viewer.page.getByRole("checkbox", { name: "titan" }).uncheck();
  await eventually(async () => assert.ok(!isTitan(await viewer.color(middleOf(tile)))));
  assert.deepEqual(await viewer.rows("nodes"), nodes.filter((node) => node.material !== "titan").map(rowOf));
  await viewer.button("None").click();
  await viewer.shows("#nodes", "No nodes to show.");
  await viewer.button("All").click();
  await eventually(async () => assert.ok(isTitan(await viewer.color(middleOf(tile)))));
});

test("the node list sorts both ways, and a row leads to its node", async (t) => {
  const viewer = await open(t, service);
  const richest = async () => (await viewer.rows("nodes")).map((row) => row[4]);
  const ascending = nodes.toSorted((a, b) => a.richest - b.richest);
  await viewer.button("Richest").click();
  assert.deepEqual(await richest(), ascending.map((node) => grouped(node.richest)).reverse());
  await viewer.button("Richest").click();
  assert.deepEqual(
    await richest(),
    ascending.map((node) => grouped(node.richest)),
  );

  const node = ascending.at(-1);
  const view = await viewer.viewAfter(() => viewer.page.locator("#nodes tbody tr").last().click());
  assert.deepEqual([view.x, view.y], [node.x + node.width / 2, node.y + node.height / 2]);
  await viewer.shows("#tile-ore", `Node ${node.id} · ${grouped(node.total)} units`);
  await viewer.screenshot("node");
});

test("the ruler measures between the middles of two tiles", async (t) => {
  const viewer = await open(t, service, "#zone=2&view=1000,1000,100");
  await viewer.button("Measure").click();
  await viewer.click({ x: 980.3, y: 980.7 });
  await viewer.click({ x: 1010.7, y: 1020.3 });
  await viewer.shows("#readout", "Distance: 50 tiles");
  await viewer.press("Escape");
  await viewer.shows("#readout", /^1010, 1020/);
});

test("the saved PNG is the view, under a caption", async (t) => {
  const viewer = await open(t, service, closeUp(2, tile, 60));
  const [download] = await Promise.all([viewer.page.waitForEvent("download"), viewer.button("Save PNG").click()]);
  assert.match(download.suggestedFilename(), /^daoden-zone-2.*\.png$/);
  const bytes = readFileSync(await download.path());
  assert.equal(bytes.toString("latin1", 1, 4), "PNG");
  const box = await viewer.map.boundingBox();
  const saved = await viewer.page.evaluate(
    async ([base64, mapHeight]) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      pen.drawImage(picture, 0, 0);
      const middle = pen.getImageData(picture.width / 2, picture.height - mapHeight / 2, 1, 1).data;
      return { width: picture.width, middle: [...middle] };
    },
    [bytes.toString("base64"), box.height],
  );
  assert.equal(saved.width, box.width);
  assert.ok(isTitan(saved.middle));
});

test("a copied link gives another browser the same view", async (t) => {
  const first = await open(t, service, "#zone=20&view=500,500,100", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await first.page.getByRole("checkbox", { name: "crude" }).uncheck();
  await first.tab("Preview");
  await first.page.getByLabel("Seed", { exact: true }).fill("7");
  await first.page.locator("#maxnodes").fill("3");
  await first.shows("#previewing", "seed 7 · 1 change");
  await first.click({ x: 510.5, y: 490.5 });
  await first.button("Measure").click();
  await first.click({ x: 480.5, y: 500.5 });
  await first.click({ x: 492.5, y: 505.5 });
  await first.button("Zoom out").click();
  await first.button("Copy link").click();
  await first.shows("#notice", "Copied");

  const link = new URL(await first.page.evaluate(() => navigator.clipboard.readText()));
  const second = await open(t, service, link.hash);
  await second.shows("#previewing", "seed 7 · 1 change");
  await second.shows("#changes", "titan.maxnodes=3");
  await second.shows("#tile-title", "Tile 510, 490");
  await second.shows("#readout", "Distance: 13 tiles");
  assert.deepEqual(await second.rows("nodes"), await first.rows("nodes"));
  const drawing = (viewer) => viewer.map.evaluate((canvas) => canvas.toDataURL());
  await eventually(async () => assert.ok((await drawing(first)) === (await drawing(second)), "the maps differ"));
});

test("the menu and the Back button go between zones, and gravel is shown", async (t) => {
  const viewer = await open(t, service, closeUp(2, tile));
  await viewer.page.getByLabel("Zone or system").selectOption("zone=45");
  await viewer.shows("#materials", "gravel");
  assert.deepEqual(await viewer.rows("nodes"), (await service.get("/zones/45/nodes")).map(rowOf));
  await viewer.settled();
  await viewer.screenshot("gravel");
  await viewer.page.goBack();
  await viewer.shows("#materials", "titan");
  await eventually(async () => assert.ok(isTitan(await viewer.color(middleOf(tile)))));
  assert.equal(viewer.view.span, 40);
});

test("a damaged link falls back to the whole zone", async (t) => {
  const viewer = await open(t, service, "#zone=20&view=1,NaN,-3&tile=-5,1e99&hide=x&ruler=1&tab=none");
  await eventually(() => assert.match(viewer.page.url(), /#zone=20&view=512,512,[\d.]+$/));
  await viewer.page.goto(`${service.url}#zone=999`);
  await viewer.shows("#notice", "does not have");
  await viewer.shows("#zone-facts", "2048 × 2048");
});
