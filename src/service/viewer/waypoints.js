// Placing, moving and deleting waypoints.

import { send } from "./api.js";
import { field, setChoices } from "./dom.js";
import { WAYPOINT_TYPES } from "./marks.js";
import { notify, report } from "./notice.js";
import { on } from "./tasks.js";

const PATH = "/logistics/waypoints";

/** @param {import("./system.js").System} system @param {Visit} visit @returns {Pick<Scene, "grab" | "remove">} */
export function openWaypoints(system, { stage, world, signal }) {
  /** A waypoint that is put on a body follows it. @param {Point} point */
  function spotAt(point) {
    const host = system.near(point, stage.camera.scale, (mark) => mark.body !== undefined);
    const { x, y } = host ?? point;
    return { x, y, body: host?.body };
  }

  /** @param {Point} point */
  async function place(point) {
    const kind = { race: Number(field("waypoint-race").value), type: field("waypoint-type").value };
    const name = field("waypoint-name").value.trim() || undefined;
    /** @type {Waypoint} */
    const placed = await send("POST", PATH, { system: system.id, ...kind, name, ...spotAt(point) }, signal);
    field("waypoint-name").value = "";
    await system.refresh();
    system.choose(`waypoint-${placed.id}`);
  }

  /** @param {Mark} waypoint @returns {Drag} */
  function carry({ id, key }) {
    const show = (/** @type {Point | null} */ point) => {
      system.carried = point && { key, x: point.x, y: point.y };
    };
    const cancel = () => {
      show(null);
      stage.changed();
    };
    return {
      move: (point) => show(spotAt(point)),
      cancel,
      drop(point) {
        show(spotAt(point));
        system.choose(key);
        send("PATCH", `${PATH}/${id}`, spotAt(point), signal).then(system.refresh).catch(report).finally(cancel);
      },
    };
  }

  /** Takes the next click on the map. @param {Tool} tool */
  function once(tool) {
    const use = (/** @type {Point} */ point) => {
      stage.take(null);
      tool.use(point);
    };
    stage.take({ ...tool, use });
  }

  function move() {
    const { chosen } = system;
    if (!chosen) return;
    const drag = carry(chosen);
    once({ hint: "Pick the waypoint's new place", aim: drag.move, use: drag.drop, end: drag.cancel });
  }

  async function remove() {
    const { chosen } = system;
    if (chosen?.kind !== "waypoint") return;
    await send("DELETE", `${PATH}/${chosen.id}`, undefined, signal);
    // The button that had the focus is about to go.
    stage.canvas.focus();
    stage.take(null);
    notify(`Deleted ${chosen.name}.`);
    await system.refresh();
  }

  setChoices("waypoint-type", [...WAYPOINT_TYPES]);
  setChoices(
    "waypoint-race",
    system.races.map(({ id, name }) => [id, name]),
  );
  field("waypoint-fields").disabled = !world.live;
  on(
    "waypoint-form",
    "submit",
    () => once({ hint: "Pick the waypoint's place", use: (point) => place(point).catch(report) }),
    signal,
  );
  on("waypoint-move", "click", move, signal);
  on("waypoint-delete", "click", remove, signal);
  return {
    grab(point) {
      const waypoint = system.near(point, stage.camera.scale, ({ kind }) => kind === "waypoint");
      return waypoint ? carry(waypoint) : null;
    },
    remove: () => remove().catch(report),
  };
}
