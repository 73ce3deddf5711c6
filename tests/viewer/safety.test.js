// The token, the read-only mode, a service that goes away, and names that look like markup.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { orefield, scratchFolder, serve } from "./service.js";
import { closeUp, eventually, open, richestTile, rowOf } from "./viewer.js";

const ZONE = "<img src=x onerror=alert(1)>";
const MATERIAL = "<b id=pwned>ore</b>&amp;";
const WAYPOINT = `"><script>alert(1)</script>${"W".repeat(60)}`;

/** A store of one small zone, whose names are markup. */
function makeStore() {
  const folder = scratchFolder();
  const tables = {
    zones: `id,name,width,height,terraformable,zonetype,terrain\n1,"${ZONE}",256,256,0,2,flat`,
    minerals: `idx,name,amount,extractionType,enablereffectrequired\n1,"${MATERIAL}",1500,0,0`,
    mineralconfigs:
      "zoneid,materialtype,maxnodes,maxtilespernode,totalamountpernode,minthreshold\n1,1,3,100,1000000,0.5",
  };
  for (const [name, rows] of Object.entries(tables)) writeFileSync(join(folder, `${name}.csv`), `${rows}\n`);
  orefield("generate", folder, "--no-heatmaps", "--out", join(folder, "store"));
  return join(folder, "store");
}

async function start(t, options) {
  const service = await serve(options);
  t.after(service.stop);
  return service;
}

/** Returns the system that it is in. */
async function placeWaypoint(service, name) {
  const { systems, races } = await service.get("/logistics");
  await service.post("/logistics/waypoints", { race: races[0].id, system: systems[0].id, x: 4e8, y: 4e8, name });
  return systems[0];
}

function emptyNode(service, node) {
  const drills = node.amounts.map((_, index) => ({
    material: node.material,
    x: node.x + (index % node.width),
    y: node.y + Math.floor(index / node.width),
    modifier: 1e6,
  }));
  return service.post("/zones/1/extract/batch", drills);
}

test("the token is asked for until it is right, used everywhere, and kept out of the address", async (t) => {
  const token = "a-token-for-the-viewer-test";
  const service = await start(t, { args: [makeStore(), "--live"], token });
  const viewer = await open(t, service, "#zone=1&tab=events", { expected: /status of 401/, wait: false });
  const addresses = [];
  viewer.page.on("request", (request) => addresses.push(request.url()));
  await viewer.shows("#token-dialog", "needs its token");
  await viewer.page.locator("#token").fill("a-wrong-token");
  await viewer.press("Enter");
  await viewer.shows("#token-error", "refused");
  await viewer.screenshot("token");
  await viewer.page.locator("#token").fill(token);
  await viewer.press("Enter");
  await viewer.settled();
  await viewer.shows("#events-state", "Listening");

  await viewer.page.reload();
  await viewer.shows("#events-state", "Listening");
  assert.ok(addresses.some((address) => address.endsWith("terrain.png")));
  assert.ok(![viewer.page.url(), ...addresses].join().includes(token));
  assert.deepEqual(await viewer.page.context().storageState(), { cookies: [], origins: [] });
});

test("a read-only service offers no changes, but still previews", async (t) => {
  const store = makeStore();
  const live = await start(t, { args: [store, "--live"] });
  const { id } = await placeWaypoint(live, "Lookout");
  await live.stop();
  const service = await start(t, { args: [store] });
  const viewer = await open(t, service);
  await viewer.shows("#mode", "Read-only");
  await viewer.page.locator("#nodes tbody tr").first().click();
  await viewer.shows("#tile-ore", "units");
  await viewer.hides("#drills");
  await viewer.tab("Preview");
  await viewer.button("Next seed").click();
  await viewer.shows("#previewing", "Preview of seed 1");

  await viewer.page.getByLabel("Zone or system").selectOption(`system=${id}`);
  await viewer.button("Lookout").click();
  await viewer.shows("#chosen-title", "Lookout");
  await viewer.hides("#waypoint-actions");
  for (const name of ["Place a waypoint", "Play", "+1 day", "Load scenario…"])
    assert.ok(await viewer.button(name).isDisabled(), name);
});

test("a lost service is reported, and events resume when it is back", async (t) => {
  const args = [makeStore(), "--live"];
  const first = await start(t, { args });
  const viewer = await open(t, first, "#zone=1&tab=events", { expected: /net::ERR_|status of (404|503)/ });
  const nodes = await first.get("/zones/1/nodes?amounts=true");
  await viewer.shows("#events-state", "Listening");
  await emptyNode(first, nodes[0]);
  await viewer.shows("#events", `Node ${nodes[0].id} of`);
  await first.stop();
  await viewer.shows("#notice", "does not answer");

  // On another port, so that the page cannot hear of this as it happens.
  const elsewhere = await start(t, { args });
  await emptyNode(elsewhere, nodes[1]);
  await elsewhere.stop();
  const again = await start(t, { args, port: new URL(first.url).port });
  await viewer.shows("#events", `Node ${nodes[1].id} of ${MATERIAL} was mined out.`);
  await viewer.hides("#notice");
  await eventually(async () =>
    assert.deepEqual(await viewer.rows("nodes"), (await again.get("/zones/1/nodes")).map(rowOf)),
  );
});

test("names that look like markup stay text", async (t) => {
  const service = await start(t, { args: [makeStore(), "--live"] });
  const [node] = await service.get("/zones/1/nodes?amounts=true");
  const tile = richestTile(node);
  const viewer = await open(t, service, `${closeUp(1, tile, 200)}&tile=${tile.x},${tile.y}`);
  const assertNoMarkup = async () =>
    assert.equal(await viewer.page.locator("#pwned, body script, img[src=x]").count(), 0);

  assert.equal(await viewer.page.title(), `${ZONE} · Orefield`);
  await viewer.shows("#place", ZONE);
  await viewer.map.hover();
  for (const selector of ["#materials", "#nodes", "#tile-ore", "#readout"]) await viewer.shows(selector, MATERIAL);
  await viewer.button("Drill once").click();
  await viewer.shows("#notice", MATERIAL);
  await viewer.tab("Preview");
  await viewer.page.locator("#maxnodes").fill("4");
  await viewer.shows("#changes", MATERIAL);
  await viewer.tab("Sweep");
  await viewer.page.getByLabel("Seeds", { exact: true }).fill("5");
  await viewer.button("Run").click();
  await viewer.shows("#sweep-state", MATERIAL);
  await viewer.screenshot("names-zone");
  await assertNoMarkup();
  const [download] = await Promise.all([viewer.page.waitForEvent("download"), viewer.button("Save PNG").click()]);
  assert.match(download.suggestedFilename(), /^[a-z0-9-]+\.png$/);

  const { id } = await placeWaypoint(service, WAYPOINT);
  await viewer.page.getByLabel("Zone or system").selectOption(`system=${id}`);
  await viewer.button(WAYPOINT).click();
  await viewer.shows("#chosen-title", WAYPOINT);
  await viewer.screenshot("names-system");
  await assertNoMarkup();
  assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), 1280);
});
