// The log of what happens to the zone's nodes.

import { byId, log, make } from "./dom.js";
import { counted } from "./format.js";
import { flyToBox } from "./node-list.js";
import { follow } from "./stream.js";

/** @type {Record<string, ((units: string) => string) | undefined>} */
const WORDING = {
  grown: (units) => `grew with ${units}`,
  emptied: () => "was mined out",
  expired: (units) => `expired with ${units}`,
  culled: (units) => `was culled with ${units}`,
  flux_decreased: (units) => `lost ${units}`,
  flux_removed: () => "is gone",
};

/** @param {import("./ore.js").Ore} ore @param {Visit} visit */
export function openEvents(ore, { stage, world, signal }) {
  const state = byId("events-state");
  byId("events").replaceChildren();
  state.textContent = world.live ? "Connecting…" : "Nothing happens while the service is read-only.";
  if (!world.live) return;

  /** @param {string} kind @param {NodeEvent} event */
  function add(kind, event) {
    const time = new Date().toLocaleTimeString("en-GB");
    if (kind === "gap") return log("events", time, "Some events were missed.");
    if (kind === "started") return log("events", time, "The zone started.");
    const node = make("button", { className: "link", onclick: () => flyToBox(stage, event) }, `Node ${event.node}`);
    log("events", time, node, ` of ${event.material} ${WORDING[kind]?.(counted(event.units, "unit")) ?? kind}.`);
  }

  follow(`/events?zone=${ore.zone.id}`, signal, add, (problem) => {
    state.textContent = problem ? `Reconnecting. ${problem}` : "Listening for nodes that grow, run out or expire.";
  });
}
