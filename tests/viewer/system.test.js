// The system map, its packets and its waypoints.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "./service.js";
import { assertNear, eventually, open } from "./viewer.js";

const service = await serve();
after(service.stop);
const { id } = (await service.get("/logistics")).systems[0];
const system = () => service.get(`/logistics/systems/${id}`);
const waypoint = async (name) => (await system()).waypoints.find((found) => found.display_name === name);
/** A pixel of this view is about 1.3 million km. */
const SOL = `#system=${id}&view=0,0,1e9`;

function assertAt(name, { x, y }) {
  return eventually(async () => {
    const found = await waypoint(name);
    assertNear(found.x, x, 3e6);
    assertNear(found.y, y, 3e6);
    return found;
  });
}

test("advancing the time shows packets in flight", async (t) => {
  const viewer = await open(t, service);
  await viewer.viewAfter(async () => {
    await viewer.button("Star systems").click();
    await viewer.shows("#system-time", "day 0,");
    await viewer.settled();
  });
  await viewer.button("+5 days").click();
  await viewer.shows("#system-time", "day 5,");
  await viewer.button("+1 day").click();
  await viewer.shows("#system-time", "day 6,");
  const { packets, colonies } = await system();
  await viewer.tab("Packets");
  assert.deepEqual(
    (await viewer.rows("packets")).map((row) => row[0]),
    packets.map((packet) => `Packet ${packet.id}`),
  );
  assert.equal((await viewer.rows("colonies")).length, colonies.length);

  const farthest = packets.toSorted((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))[0];
  await viewer.click(farthest);
  await viewer.shows("#chosen-facts", farthest.label);
  await eventually(async () => assert.deepEqual(await viewer.color(farthest), [86, 180, 233]));
  await viewer.screenshot("system");

  await viewer.tab("Log");
  await viewer.shows("#log", /day 5, 00:00Mercury sent packet \d+ to Earth/);
  await viewer.button("Play").click();
  await eventually(async () => assert.ok((await system()).time >= 7 * 86_400));
});

test("a waypoint is placed, dragged, put on a body and deleted with the mouse", async (t) => {
  const viewer = await open(t, service, SOL);
  const [first, second] = [
    { x: -300e6, y: 350e6 },
    { x: 380e6, y: 300e6 },
  ];
  await viewer.page.getByLabel("Name", { exact: true }).fill("Lookout");
  await viewer.page.locator("#waypoint-type").selectOption("rendezvous");
  await viewer.button("Place a waypoint").click();
  await viewer.click(first);
  assert.equal((await assertAt("Lookout", first)).type, "rendezvous");
  await viewer.shows("#chosen-title", "Lookout");
  await viewer.screenshot("waypoint");

  await viewer.drag(await viewer.pixel(first), await viewer.pixel(second));
  await assertAt("Lookout", second);

  const earth = (await system()).bodies.find((body) => body.name === "Earth");
  await viewer.button("Move").click();
  await viewer.click({ x: earth.x + 6e6, y: earth.y });
  assert.equal((await assertAt("Lookout", earth)).body, earth.id);
  await viewer.shows("#chosen-facts", "follows Earth");

  await viewer.button("Delete").click();
  await viewer.shows("#chosen-title", "Nothing chosen");
  assert.equal(await waypoint("Lookout"), undefined);
});

test("a waypoint is placed, moved and deleted with the keyboard", async (t) => {
  const viewer = await open(t, service, `#system=${id}&view=-400e6,100e6,1e8`);
  await viewer.page.getByLabel("Name", { exact: true }).pressSequentially("Beacon");
  await viewer.press("Enter", "Enter");
  await assertAt("Beacon", { x: -400e6, y: 100e6 });
  await viewer.button("Move").press("Enter");
  const view = await viewer.viewAfter(() => viewer.press("ArrowDown"));
  await viewer.press("Enter");
  await assertAt("Beacon", view);
  await viewer.press("Delete");
  await eventually(async () => assert.equal(await waypoint("Beacon"), undefined));
});

test("a scenario is loaded from a file, and a bad one is refused with the reason", async (t) => {
  const viewer = await open(t, service, SOL, { expected: /status of 4(00|22)/ });
  viewer.page.on("dialog", (dialog) => dialog.accept());
  const load = async (file) => {
    const [chooser] = await Promise.all([
      viewer.page.waitForEvent("filechooser"),
      viewer.button("Load scenario…").click(),
    ]);
    await chooser.setFiles(file);
  };
  await load({ name: "bad.toml", mimeType: "text/plain", buffer: Buffer.from("version = 1\nnonsense = 3\n") });
  await viewer.shows("#notice", "nonsense");
  await viewer.shows("#scenario", "The inner system");
  await load(fileURLToPath(new URL("../../examples/border-patrol.toml", import.meta.url)));
  await viewer.shows("#scenario", /border/i);
  await viewer.shows("#scenario", (await service.get("/logistics")).title);
});
