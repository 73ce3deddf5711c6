// Previews and sweeps.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "./service.js";
import { assertNear, eventually, isTitan, middleOf, open, richestTile, rowOf } from "./viewer.js";

const service = await serve();
after(service.stop);

async function assertPreviews(viewer, request) {
  const { nodes } = await service.post("/zones/20/preview", request);
  await eventually(async () => assert.deepEqual(await viewer.rows("nodes"), nodes.map(rowOf)));
  return nodes;
}

test("typing a seed or a setting previews it, and leaves the stored ore alone", async (t) => {
  const stored = await service.get("/zones/20/nodes");
  const viewer = await open(t, service, "#zone=20&tab=preview");
  await viewer.page.locator("#seed").fill("");
  await viewer.page.locator("#seed").pressSequentially("4321");
  await assertPreviews(viewer, { seed: 4321 });
  await viewer.button("Next seed").click();
  await viewer.page.locator("#preview-material").selectOption("crude");
  await viewer.page.locator("#maxnodes").fill("16");
  await viewer.page.locator("#keepout").fill("90");
  const nodes = await assertPreviews(viewer, { seed: 4322, set: ["2.maxnodes=16", "2.keepout=90"] });
  await viewer.shows("#materials", "crude16 nodes");
  await viewer.screenshot("preview");

  await viewer.button("crude.keepout=90 ×").click();
  await assertPreviews(viewer, { seed: 4322, set: ["2.maxnodes=16"] });
  await viewer.tab("Nodes");
  await viewer.viewAfter(() => viewer.page.locator("#nodes tbody tr").first().click());
  const tile = richestTile(nodes[0]);
  assert.ok(isTitan(await viewer.color({ x: tile.x + 0.4, y: middleOf(tile).y })));
  await viewer.hides("#drills");

  await viewer.button("Show stored ore").click();
  assert.deepEqual(await viewer.rows("nodes"), stored.map(rowOf));
  assert.deepEqual(await service.get("/zones/20/nodes"), stored);
});

test("a link names materials as the command line does, and a mistake in it is told", async (t) => {
  const viewer = await open(t, service, "#zone=20&set=20.Titan.maxnodes=3&hide=crude");
  const { nodes } = await service.post("/zones/20/preview", { set: ["titan.maxnodes=3"] });
  const shown = nodes.filter((node) => node.material !== "crude");
  await eventually(async () => assert.deepEqual(await viewer.rows("nodes"), shown.map(rowOf)));
  await (await open(t, service, "#zone=20&set=2.titan.maxnodes=3")).shows("#notice", "another zone");
  await (await open(t, service, "#zone=20&hide=gold")).shows("#notice", "no such material");
});

test("a seed keeps all 64 bits", async (t) => {
  const viewer = await open(t, service, "#zone=20&seed=18446744073709551557");
  await assertPreviews(viewer, '{"seed":18446744073709551557}');
});

test("a refused setting and a preview's findings are shown in the service's words", async (t) => {
  const viewer = await open(t, service, "#zone=20&tab=preview", { expected: /status of 4(00|22)/ });
  await viewer.page.locator("#seed").fill("seven");
  await viewer.shows("#preview-error", "expected a whole number");
  await viewer.page.locator("#seed").fill("1");
  await viewer.page.locator("#minthreshold").fill("7");
  await viewer.shows("#preview-error", (await service.post("/zones/20/preview", { set: ["1.minthreshold=7"] })).detail);
  await viewer.hides("#previewing");
  await viewer.page.locator("#minthreshold").fill("0.5");
  await viewer.hides("#preview-error");

  await viewer.page.locator("#keepout").fill("2000");
  const { findings } = await service.post("/zones/20/preview", { seed: 1, set: ["1.keepout=2000"] });
  await viewer.shows("#findings", findings[0]);
});

test("a sweep lays its chance map over the terrain, and leads to its best seed", async (t) => {
  const viewer = await open(t, service, "#zone=20&tab=sweep&set=2.keepout=120");
  await viewer.page.locator("#sweep-material").selectOption("crude");
  await viewer.page.getByLabel("Seeds", { exact: true }).fill("300");
  await viewer.button("Run").click();
  await viewer.shows("#report", "Ore in the layer");
  await eventually(() => assert.ok(viewer.link.has("sweep")));
  const path = `/sweeps/${viewer.link.get("sweep")}`;
  const [{ report }, chance] = [await service.get(path), await service.get(`${path}/chance`)];
  assert.deepEqual([report.material, report.seeds, report.keepout], ["crude", 300, 120]);
  await viewer.screenshot("sweep");

  await viewer.page.getByRole("group", { name: "Best seeds" }).getByRole("button").first().click();
  await viewer.shows("#previewing", `Preview of seed ${report.best[0].seed} · 1 change`);

  const most = chance.values.reduce((a, b) => Math.max(a, b));
  const bin = chance.values.indexOf(most);
  const at = middleOf({
    x: (bin % chance.columns) * chance.bin_tiles,
    y: Math.floor(bin / chance.columns) * chance.bin_tiles,
  });
  const linked = await open(
    t,
    service,
    `#zone=20&tab=sweep&hide=1,2,5,13&sweep=${viewer.link.get("sweep")}&view=${at.x},${at.y},60`,
  );
  await linked.page.mouse.move(...(await linked.pixel(at)));
  await linked.shows("#readout", "chance of crude");
  assertNear(Number((await linked.page.locator("#readout").textContent()).match(/([\d.]+)%/)[1]), most * 100, most);
  await linked.shows("#sweep-state", "300 seeds of crude · keepout=120");
  const isYellow = ([red, green, blue]) => Math.min(red, green) > blue + 100;
  assert.ok(isYellow(await linked.color(at)));
  await linked.page.getByLabel("Chance map").fill("0");
  await eventually(async () => assert.ok(!isYellow(await linked.color(at))));
  await linked.page.getByRole("group", { name: "Best seeds" }).getByRole("button").first().click();
  await linked.shows("#previewing", `Preview of seed ${report.best[0].seed} · 1 change`);
});

test("a long sweep shows its progress, outlasts an overload and can be cancelled", async (t) => {
  const viewer = await open(t, service, "#zone=20&tab=sweep", { expected: /status of 503/ });
  await viewer.page.getByLabel("Seeds", { exact: true }).fill("100000000");
  await viewer.button("Run").click();
  await viewer.shows("#sweep-state", /^[1-9][\d,]* of 100,000,000 seeds/);
  await eventually(() => assert.ok(viewer.link.has("sweep")));
  const path = `/sweeps/${viewer.link.get("sweep")}`;
  await viewer.page.route("**/v1/sweeps/*", (route) => route.fulfill({ status: 503, json: { detail: "too busy" } }));
  await viewer.shows("#sweep-error", "too busy");
  await viewer.page.unroute("**/v1/sweeps/*");
  await viewer.hides("#sweep-error");
  await viewer.page.locator("#place").selectOption("zone=2");
  await viewer.shows("#materials", "stermonit");
  await viewer.tab("Sweep");
  await viewer.button("Run").click();
  await viewer.shows("#sweep-state", "Waiting for the sweep of titan in zone 20");
  await viewer.button("Cancel").click();
  await viewer.shows("#sweep-state", "Cancelled");
  await viewer.page.locator("#place").selectOption("zone=20");
  await viewer.shows("#materials", "gammaterial");
  await viewer.tab("Sweep");
  await viewer.button("Cancel").click();
  await viewer.shows("#sweep-state", "Cancelled");
  assert.equal((await service.get(path)).state, "cancelled");
});
