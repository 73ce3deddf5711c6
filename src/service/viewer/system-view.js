// Opens a star system: loads it, starts its panels, and gives the stage its scene.

import { byId, setText } from "./dom.js";
import { AU_KM, day, dotted, km, short } from "./format.js";
import { openScenario } from "./scenario.js";
import { drawSystem } from "./system-map.js";
import { System } from "./system.js";
import { Table } from "./table.js";
import { openTabs } from "./tabs.js";
import { poll } from "./tasks.js";
import { openWaypoints } from "./waypoints.js";

/** Other clients may change the system too. */
const POLL_MS = 2000;
const LISTS = [
  { kind: "waypoint", id: "waypoints", titles: ["Waypoint", "Type", "Race"], empty: "No waypoints in this system." },
  { kind: "packet", id: "packets", titles: ["Packet", "To", "Tons", "km to go"], empty: "No packets in flight." },
  {
    kind: "colony",
    id: "colonies",
    titles: ["Colony", "Sends to", "Stock, tons"],
    empty: "No colonies in this system.",
  },
];

/**
 * @param {number} id
 * @param {Logistics} logistics
 * @param {Visit} visit
 * @param {() => Promise<void>} onLoaded
 * @returns {Promise<Scene>}
 */
export async function openSystem(id, logistics, visit, onLoaded) {
  const { stage, world, link, signal } = visit;
  const system = new System(id, logistics.races, signal);
  await system.refresh();
  const near = (/** @type {Point} */ point) => system.near(point, stage.camera.scale);

  /** @param {string} key */
  function goTo(key) {
    system.choose(key);
    const { chosen } = system;
    if (chosen) stage.flyTo({ x: chosen.x, y: chosen.y, span: stage.camera.goal.span });
  }

  const tab = openTabs("system-tab", visit);
  const tables = LISTS.map((list) => ({ kind: list.kind, table: new Table(list.id, list.titles, list.empty, goTo) }));
  const waypoints = openWaypoints(system, visit);
  openScenario(system, visit, onLoaded);
  byId("scenario").textContent = logistics.title;
  system.onChange = () => {
    const { chosen, marks } = system;
    setText(byId("system-time"), day(system.time));
    setText(byId("chosen-title"), chosen?.name ?? "Nothing chosen");
    const advice = `Pick anything on the map or in a list. ${world.live ? "Drag a waypoint to move it." : "The service is read-only, so nothing can be changed."}`;
    setText(byId("chosen-facts"), chosen ? dotted(chosen.facts, `at ${km(chosen.x)}, ${km(chosen.y)}`) : advice);
    byId("waypoint-actions").hidden = !world.live || chosen?.kind !== "waypoint";
    for (const { kind, table } of tables) {
      const rows = marks
        .filter((mark) => mark.kind === kind)
        .map(({ key, color, name, cells }) => ({ key, color, cells: [name, ...cells] }));
      table.show(rows, chosen?.key);
    }
    stage.changed();
  };
  system.choose(link.get("chosen"));
  if (world.live) poll(system.refresh, POLL_MS, signal);

  return {
    get home() {
      return system.home;
    },
    leastSpan: 1000,
    caption: () => dotted(`${system.name} (system ${id})`, day(system.time)),
    draw(pen, camera) {
      const { marks, carried } = system;
      drawSystem(
        pen,
        camera,
        marks.map((mark) => (mark.key === carried?.key ? { ...mark, ...carried } : mark)),
        system.chosenKey,
      );
      return false;
    },
    length: (distance) => dotted(km(distance), distance >= AU_KM / 10 && `${short(distance / AU_KM)} AU`),
    snap: (point) => near(point) ?? point,
    describe: (point) => dotted(near(point)?.name, `${km(point.x)}, ${km(point.y)}`),
    pick: (point) => system.choose((point && near(point)?.key) ?? null),
    ...(world.live ? waypoints : {}),
    address: () => ({ system: id, tab: tab(), chosen: system.chosen?.key }),
  };
}
