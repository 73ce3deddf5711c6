// Turns a star system into marks: the things that are drawn, listed and picked.

import { distance } from "./camera.js";
import { dotted, grouped, km } from "./format.js";
import { FAINT, INK, WARNING } from "./palette.js";

const STAR = "#ffe082";
const JUMP = "#b39ddb";
const FLYING = "#56b4e9";
const RACES = ["#00be8a", "#f07c3c", "#cc79a7", "#f0e442", "#99ddff", "#bbcc33"];

/** The types that a player may place, with their labels. */
export const WAYPOINT_TYPES = new Map([
  ["normal", "Normal"],
  ["poi", "Point of interest"],
  ["urgent_poi", "Urgent POI"],
  ["rendezvous", "Rendezvous"],
  ["temporary", "Temporary"],
]);

/**
 * In the order in which they win a click and room for a label.
 * @param {StarSystem} system
 * @param {Named[]} races
 * @returns {Mark[]}
 */
export function marksOf(system, races) {
  const bodies = new Map(system.bodies.map((body) => [body.id, body]));
  const colonies = new Map(system.colonies.map((colony) => [colony.id, colony]));
  const settled = new Set(system.colonies.map((colony) => colony.body));
  const owner = (/** @type {number} */ race) => races.find(({ id }) => id === race)?.name ?? `Race ${race}`;
  const colorOf = (/** @type {number} */ race) => RACES[races.findIndex(({ id }) => id === race) % RACES.length] ?? INK;

  /**
   * @param {Mark["kind"]} kind
   * @param {number} id
   * @param {Point} at
   * @param {string} name
   * @param {string} color
   * @param {Partial<Mark>} more
   * @returns {Mark}
   */
  const mark = (kind, id, { x, y }, name, color, more) => ({
    key: `${kind}-${id}`,
    kind,
    id,
    x,
    y,
    name,
    color,
    facts: "",
    cells: [],
    ...more,
  });

  const waypoints = system.waypoints.map((waypoint) => {
    const type = WAYPOINT_TYPES.get(waypoint.type) ?? waypoint.type.replaceAll("_", " ");
    const body = bodies.get(waypoint.body ?? NaN);
    const facts = dotted(type, owner(waypoint.race), body && `follows ${body.name}`);
    return mark("waypoint", waypoint.id, waypoint, waypoint.display_name, colorOf(waypoint.race), {
      facts,
      cells: [type, owner(waypoint.race)],
    });
  });

  const settlements = system.colonies.flatMap((colony) => {
    const [body, to] = [bodies.get(colony.body), colonies.get(colony.destination ?? NaN)?.name];
    const stock = Object.entries(colony.stock).filter(([, tons]) => Number(tons) > 0);
    const total = stock.reduce((sum, [, tons]) => sum + Number(tons), 0);
    const facts = dotted(
      `Colony of ${owner(colony.race)}`,
      to && `sends to ${to}`,
      ...stock.map(([mineral, tons]) => `${mineral} ${grouped(Number(tons))} t`),
    );
    return body
      ? [
          mark("colony", colony.id, body, colony.name, colorOf(colony.race), {
            facts,
            cells: [to ?? "", total],
            body: body.id,
          }),
        ]
      : [];
  });

  const packets = system.packets.map((packet) => {
    const colony = colonies.get(packet.destination);
    const target = bodies.get(colony?.body ?? NaN);
    const left = target ? distance(packet, target) : 0;
    const facts = dotted(
      packet.label,
      owner(packet.race),
      packet.stalled && "stalled",
      colony && `${km(left)} from ${colony.name}`,
    );
    const cells = [colony?.name ?? "", Number(packet.size), Math.round(left)];
    return mark("packet", packet.id, packet, `Packet ${packet.id}`, packet.stalled ? WARNING : FLYING, {
      facts,
      cells,
      target,
    });
  });

  return [
    ...waypoints,
    ...settlements,
    ...system.fleets.map((fleet) =>
      mark("fleet", fleet.id, fleet, fleet.name, colorOf(fleet.race), { facts: `Fleet of ${owner(fleet.race)}` }),
    ),
    ...system.bodies
      .filter(({ id }) => !settled.has(id))
      .map((body) => mark("body", body.id, body, body.name, FAINT, { facts: "No colony", body: body.id })),
    ...system.jump_points.map((point) =>
      mark("jump", point.id, point, point.to ? `To ${point.to.name}` : "Jump point", JUMP, { facts: "Jump point" }),
    ),
    ...system.stars.map((star, place) => mark("star", place, star, system.name, STAR, { facts: "Star" })),
    ...packets,
  ];
}
