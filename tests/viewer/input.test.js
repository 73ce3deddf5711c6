// Without a mouse, and in a narrow window.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "./service.js";
import { assertNear, closeUp, eventually, grouped, loneNodes, middleOf, open, richestTile } from "./viewer.js";

const service = await serve();
after(service.stop);
const tile = richestTile((await loneNodes(service, 2, "titan"))[0]);
const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Presses Tab until an element has the focus. */
async function tabTo(viewer, selector) {
  for (let presses = 0; presses < 40; presses++) {
    await viewer.press("Tab");
    if (await viewer.page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

test("keys pan, zoom, read a tile and measure", async (t) => {
  const viewer = await open(t, service, closeUp(2, { x: tile.x - 2, y: tile.y + 1 }));
  await tabTo(viewer, "#map");
  await viewer.press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowUp", "Enter");
  await viewer.shows("#tile-title", `Tile ${tile.x}, ${tile.y}`);
  await viewer.shows("#readout", `titan ${grouped(tile.amount)}`);

  await viewer.press("m", "Enter", ...Array(3).fill("Shift+ArrowLeft"), ...Array(4).fill("Shift+ArrowDown"), "Enter");
  await viewer.shows("#readout", "Distance: 5 tiles");
  await viewer.screenshot("keyboard");
  for (const [key, span] of [
    ["+", 20],
    ["-", 40],
  ]) {
    await viewer.press(key);
    await eventually(() => assert.equal(viewer.view.span, span));
  }
  await viewer.press("0");
  await eventually(() => assert.equal(viewer.view.x, 1024));
  assert.ok((await viewer.viewAfter(() => viewer.press("ArrowLeft"))).x < 900);
  await viewer.press("?");
  await viewer.shows("#help", "Measure a distance");
  await viewer.screenshot("help");
});

test("keys reach the materials, the node list and the preview", async (t) => {
  const viewer = await open(t, service);
  const others = (await service.get("/zones/2/nodes")).filter((node) => node.material !== "titan");
  await tabTo(viewer, "#materials input");
  await viewer.press("Space");
  await tabTo(viewer, "#nodes tbody button");
  await viewer.press("ArrowDown", "ArrowDown");
  await viewer.shows("#tile-ore", `Node ${others[2].id} `);
  await viewer.press("End");
  await viewer.shows("#tile-ore", `Node ${others.at(-1).id} `);

  await tabTo(viewer, "[name=zone-tab]");
  await viewer.press("ArrowRight", "Tab", "9");
  await viewer.shows("#previewing", "Preview of seed 9");
});

test("on a phone every tab fits the width, and the map keeps its room", async (t) => {
  const { id } = (await service.get("/logistics")).systems[0];
  const places = {
    "zone=2&seed=3": ["Nodes", "Preview", "Sweep", "Events"],
    [`system=${id}`]: ["Waypoints", "Packets", "Colonies", "Log"],
  };
  for (const [place, tabs] of Object.entries(places)) {
    const viewer = await open(t, service, `#${place}`, PHONE);
    for (const tab of tabs) {
      await viewer.tab(tab);
      const outside = await viewer.page
        .locator("button, input, select, table")
        .evaluateAll((controls) =>
          controls
            .filter((control) => control.getBoundingClientRect().right > 360.5)
            .map((control) => control.outerHTML),
        );
      assert.deepEqual(outside, []);
      const map = await viewer.map.boundingBox();
      assert.ok(map.width === 360 && map.height > 300 && map.y >= 0);
      if (tab === tabs[0]) await viewer.screenshot(`narrow-${tab.toLowerCase()}`);
    }
  }
});

test("a tap picks a tile, and a pinch zooms by the spread of the fingers", async (t) => {
  const viewer = await open(t, service, closeUp(2, tile, 20), PHONE);
  const [x, y] = await viewer.pixel(middleOf(tile));
  await viewer.page.touchscreen.tap(x, y);
  await viewer.shows("#tile-ore", `${grouped(tile.amount)} units`);

  const session = await viewer.page.context().newCDPSession(viewer.page);
  const touch = (type, reach) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: reach ? [-1, 1].map((side) => ({ x: x + side * reach, y })) : [],
    });
  await touch("touchStart", 40);
  await touch("touchMove", 60);
  await touch("touchMove", 80);
  await touch("touchEnd");
  await eventually(() => assertNear(viewer.view.span, 10, 0.1));
  assertNear(viewer.view.x, tile.x + 0.5, 0.2);
  await viewer.screenshot("narrow-tiles");
});
