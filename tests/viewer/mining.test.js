// Watching and doing the mining of a live world.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "./service.js";
import { closeUp, eventually, grouped, isTitan, loneNodes, middleOf, open, richestTile } from "./viewer.js";

const service = await serve();
after(service.stop);
const titans = await loneNodes(service, 2, "titan");
const picked = (tile) => `${closeUp(2, tile, 60)}&tile=${tile.x},${tile.y}`;
const isStored = async (node) => (await service.get("/zones/2/nodes")).some(({ id }) => id === node.id);

test("another client's mining drains the node on the map and in the figures", async (t) => {
  const [node, tile] = [titans[0], richestTile(titans[0])];
  const viewer = await open(t, service, picked(tile));
  const drill = { material: "titan", x: tile.x, y: tile.y };
  const { amount } = await service.post("/zones/2/extract", drill);
  await viewer.shows("#tile-ore", `${grouped(tile.amount - amount)} units`);
  await viewer.shows("#tile-ore", `${grouped(amount)} mined while you watched`);
  assert.ok(isTitan(await viewer.color(middleOf(tile))));

  await service.post("/zones/2/extract", { ...drill, modifier: 1e6 });
  await viewer.shows("#tile-ore", `${grouped(node.total - tile.amount)} units on ${node.tiles - 1} tiles`);
  await eventually(async () => assert.ok(!isTitan(await viewer.color(middleOf(tile)))));
});

test("one drill cycle takes the game's 1,500 units of titan", async (t) => {
  const tile = richestTile(titans[1]);
  const viewer = await open(t, service, picked(tile));
  await viewer.button("Drill once").click();
  await viewer.shows("#notice", "Mined 1,500 units of titan.");
  assert.equal((await service.get(`/zones/2/tile?x=${tile.x}&y=${tile.y}`)).ore[0].amount, tile.amount - 1500);
});

for (const [material, place] of [
  ["titan", 2],
  ["crude", 0],
]) {
  test(`mining out a node of ${material} asks first, can be stopped, and ends in an event`, async (t) => {
    const node = (await loneNodes(service, 2, material))[place];
    // The last tiles may go between a poll's list and its fetch of the node.
    const viewer = await open(t, service, `${picked(richestTile(node))}&tab=events`, { expected: /status of 404/ });
    await viewer.shows("#events-state", "Listening");
    const start = (answer) => {
      viewer.page.once("dialog", (dialog) => dialog[answer]());
      return viewer.button("Mine out the node").click();
    };
    await start("dismiss");
    assert.equal((await service.get(`/zones/2/nodes/${node.id}`)).total, node.total);

    await start("accept");
    await viewer.shows("#tile-ore", /\d\d,\d{3},\d{3} mined while you watched/);
    await viewer.button("Stop mining").click();
    await viewer.screenshot(`mining-${material}`);
    assert.ok(await isStored(node));

    await start("accept");
    await viewer.shows("#events", `Node ${node.id} of ${material} was mined out.`);
    await viewer.shows("#notice", `Node ${node.id} is mined out.`);
    assert.ok(!(await isStored(node)));
    assert.ok(!(await viewer.rows("nodes")).some((row) => row[1] === `${node.x}, ${node.y}`));
  });
}
